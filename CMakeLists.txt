cmake_minimum_required(VERSION 3.25)
project(lifeledger VERSION 2.0.0 LANGUAGES CXX
        DESCRIPTION "Conway's Game of Life on a signed, append-only ledger")

option(LIFELEDGER_WEB "Build the web app into the node (needs npm)" ON)
option(LIFELEDGER_TESTS "Define the tests and benchmarks" ON)
option(LIFELEDGER_UNITY "Compile each folder as one translation unit" ON)
option(LIFELEDGER_WERROR "Treat warnings as errors" OFF)

include(tools/cmake/Compiler.cmake)
include(tools/cmake/Dependencies.cmake)

# Each component may use only those above it in this list.
add_subdirectory(contract)
add_subdirectory(ledger)
add_subdirectory(client)
add_subdirectory(node)

add_custom_target(layers COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
                  -P "${PROJECT_SOURCE_DIR}/tools/cmake/CheckLayers.cmake" COMMENT "Checking the layers" VERBATIM)
add_dependencies(lifeledger layers)
add_dependencies(lifeledgerd layers)

include(tools/cmake/Install.cmake)

if(LIFELEDGER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(tools/cmake/Web.cmake)
