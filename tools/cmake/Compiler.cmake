# Language level, warnings and the shape that all targets share.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Designated initialisers that leave fields at their defaults are this project's style.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -fstack-protector-strong)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports std::string concatenation as overlapping copies (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(LIFELEDGER_WERROR)
  add_compile_options(-Werror)
endif()

# SSSE3 would be one more copy for hardly any machine, and a struct cannot hold a vector of unknown size.
# The scalar target is compiled too, even where the compiler may assume a better one.
set(kernel_definitions "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)"
                       HWY_COMPILE_ALL_ATTAINABLE)
if(CMAKE_BUILD_TYPE STREQUAL "Sanitized")
  # These checks pin every vector to memory, and a kernel then takes minutes to compile. ASan still sees it.
  set(kernel_options -fno-sanitize=null,alignment,pointer-overflow,object-size,fuzzer-no-link)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Otherwise GCC passes structs of vectors through memory, which makes the AVX2 kernels four times slower.
  set(kernel_options --param=sra-max-scalarization-size-Ospeed=2048)
endif()

# add_component(NAME FOLDERS ... [APART ...] [KERNELS ...] LINKS ...): a library of every source in the folders
# but main.cpp. Most of a small source's compile time goes on its headers, so each folder is one translation
# unit, but for the sources named APART, and the KERNELS, which Highway compiles for each instruction set.
function(add_component name)
  cmake_parse_arguments(PARSE_ARGV 1 component "" "" "FOLDERS;APART;KERNELS;LINKS")
  add_library(${name} STATIC)
  foreach(folder IN LISTS component_FOLDERS)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${folder}/*.cpp")
    list(FILTER sources EXCLUDE REGEX "(^|/)main\\.cpp$")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    target_sources(${name} PRIVATE ${sources})
  endforeach()
  set_property(SOURCE ${component_APART} ${component_KERNELS} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  set_property(SOURCE ${component_KERNELS} PROPERTY COMPILE_DEFINITIONS ${kernel_definitions})
  set_property(SOURCE ${component_KERNELS} PROPERTY COMPILE_OPTIONS ${kernel_options})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${LIFELEDGER_UNITY} UNITY_BUILD_MODE GROUP)
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PUBLIC ${component_LINKS})
endfunction()
