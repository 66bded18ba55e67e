find_package(GTest REQUIRED)
include(GoogleTest)

# Test code is large and rarely hot, so it is built for a short wait.
set(CMAKE_CXX_FLAGS_RELEASE "-O0")
set(CMAKE_CXX_FLAGS_SANITIZED "-O0 -gline-tables-only")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_component(test_support FOLDERS support LINKS client GTest::gtest GTest::gmock)
set_target_properties(test_support PROPERTIES EXCLUDE_FROM_ALL ON)
target_compile_definitions(test_support PRIVATE
  LIFELEDGER_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LIFELEDGER_BINARY_DIR="${PROJECT_BINARY_DIR}")

add_library(odd_system MODULE EXCLUDE_FROM_ALL preload/odd_system.cpp)
# It is also preloaded into Tinyproxy, which has no sanitizer runtime.
target_compile_options(odd_system PRIVATE -fno-sanitize=all)
target_link_options(odd_system PRIVATE -fno-sanitize=all)
target_compile_definitions(test_support PUBLIC ODD_SYSTEM_LIBRARY="$<TARGET_FILE:odd_system>")
add_dependencies(test_support odd_system)

# add_tests(FOLDER LINKS...): one test program, <folder>_test, from every source in the folder.
function(add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  string(REPLACE "/" "_" name "${folder}_test")
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${LIFELEDGER_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${name} PRIVATE test_support GTest::gtest_main ${ARGN})
  gtest_discover_tests(${name} TEST_PREFIX "${folder}/" DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 600)
endfunction()

add_tests(contract)
add_tests(cluster node)
add_dependencies(cluster_test lifeledger lifeledgerd)
add_tests(life)
add_tests(ledger)
target_compile_definitions(ledger_test PRIVATE LIFELEDGER_WEB=$<BOOL:${LIFELEDGER_WEB}>)
add_tests(lab)
add_dependencies(lab_test lifeledger lifeledgerd)
add_subdirectory(bench)
add_subdirectory(package)
add_tests(node node)
add_dependencies(node_test lifeledgerd)
add_tests(e2e)
add_dependencies(e2e_test lifeledger lifeledgerd)
target_compile_definitions(e2e_test PRIVATE LIFELEDGER_WEB=$<BOOL:${LIFELEDGER_WEB}>)
add_tests(faults node)
add_dependencies(faults_test lifeledger lifeledgerd)
add_tests(limits node)
add_dependencies(limits_test lifeledger lifeledgerd)
set_source_files_properties(limits/probe.cpp PROPERTIES COMPILE_DEFINITIONS LIFELEDGER_CXX_FLAGS="${CMAKE_CXX_FLAGS}")
add_subdirectory(fuzz)

add_executable(collection_test EXCLUDE_FROM_ALL collection/collection_test.cpp)
target_link_libraries(collection_test PRIVATE test_support GTest::gtest_main)
