add_room(contract FOLDERS base life . APART life/kernels.cpp
         LINKS PkgConfig::sodium PkgConfig::hwy fmt::fmt tl::expected)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Otherwise GCC passes structs of vectors through memory, which makes the AVX2 kernels four times slower.
  set_source_files_properties(life/kernels.cpp PROPERTIES COMPILE_OPTIONS --param=sra-max-scalarization-size-Ospeed=2048)
endif()

if(CMAKE_BUILD_TYPE STREQUAL "Sanitized")
  # These checks pin every vector to memory, and the file then takes minutes to compile. ASan still sees it.
  set_source_files_properties(life/kernels.cpp PROPERTIES COMPILE_OPTIONS
                              -fno-sanitize=null,alignment,pointer-overflow,object-size,fuzzer-no-link)
endif()
