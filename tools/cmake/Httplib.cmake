# Defines the interface target `httplib`, which the node serves HTTP with. Version 0.43.2 is preferred.
# The system's version is the fallback, so that apt alone is enough.

set(LIFELEDGER_HTTPLIB_DIR "" CACHE PATH "A folder that holds httplib.h")
option(LIFELEDGER_SYSTEM_HTTPLIB "Use the system's cpp-httplib and download nothing" OFF)

set(httplib_version 0.43.2)
set(httplib_sha256 659313d571e952d63ad57a406868df7321fe0668593c43fc601427391a82bd78)
set(httplib_prefix "${PROJECT_BINARY_DIR}/httplib")
set(httplib_header "${httplib_prefix}/include/httplib.h")

function(keep_httplib_if_hash_matches source)
  if(EXISTS "${httplib_header}")
    file(SHA256 "${httplib_header}" found)
  endif()
  if(found STREQUAL httplib_sha256)
    set(httplib_source "${httplib_version} from ${source}" CACHE INTERNAL "")
  else()
    file(REMOVE_RECURSE "${httplib_prefix}")
  endif()
endfunction()

function(fetch_httplib)
  find_program(conda NAMES micromamba mamba conda NO_CACHE)
  if(conda)
    file(REMOVE_RECURSE "${httplib_prefix}")
    execute_process(
      COMMAND "${conda}" create -y -p "${httplib_prefix}" -c conda-forge --no-deps cpp-httplib=${httplib_version}
      TIMEOUT 180 OUTPUT_QUIET ERROR_QUIET)
    keep_httplib_if_hash_matches(conda-forge)
  endif()
  if(NOT EXISTS "${httplib_header}")
    file(DOWNLOAD "https://raw.githubusercontent.com/yhirose/cpp-httplib/v${httplib_version}/httplib.h"
         "${httplib_header}" TIMEOUT 15 STATUS ignored)
    keep_httplib_if_hash_matches("the upstream release")
  endif()
endfunction()

# The header marks where its definitions begin and end, so that they can be compiled once, as Debian does.
function(compile_httplib)
  set(border "// ----------------------------------------------------------------------------\n")
  set(folder "${httplib_prefix}/split")
  if(NOT EXISTS "${folder}/httplib.cpp")
    file(READ "${httplib_header}" whole)
    string(FIND "${whole}" "${border}" begin)
    string(FIND "${whole}" "${border}" end REVERSE)
    math(EXPR length "${end} - ${begin}")
    string(SUBSTRING "${whole}" ${begin} ${length} definitions)
    string(REPLACE "${definitions}" "" declarations "${whole}")
    string(REPLACE "inline " "" definitions "${definitions}")
    file(WRITE "${folder}/httplib.h" "${declarations}")
    file(WRITE "${folder}/httplib.cpp" "#include <httplib.h>\nnamespace httplib {\n${definitions}}\n")
  endif()
  add_library(httplib_compiled STATIC "${folder}/httplib.cpp")
  target_include_directories(httplib_compiled SYSTEM PUBLIC "${folder}")
  target_compile_options(httplib_compiled PRIVATE -w)
  target_link_libraries(httplib INTERFACE httplib_compiled)
endfunction()

add_library(httplib INTERFACE)
target_link_libraries(httplib INTERFACE Threads::Threads)

if(NOT LIFELEDGER_HTTPLIB_DIR AND NOT LIFELEDGER_SYSTEM_HTTPLIB AND NOT EXISTS "${httplib_header}")
  fetch_httplib()
endif()

if(LIFELEDGER_HTTPLIB_DIR)
  find_path(httplib_include httplib.h PATHS "${LIFELEDGER_HTTPLIB_DIR}" PATH_SUFFIXES include
            NO_DEFAULT_PATH NO_CACHE REQUIRED)
  target_include_directories(httplib SYSTEM INTERFACE "${httplib_include}")
  message(STATUS "cpp-httplib: from ${httplib_include}")
elseif(NOT LIFELEDGER_SYSTEM_HTTPLIB AND EXISTS "${httplib_header}")
  compile_httplib()
  message(STATUS "cpp-httplib: ${httplib_source}")
else()
  pkg_check_modules(system_httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  target_link_libraries(httplib INTERFACE PkgConfig::system_httplib)
  message(STATUS "cpp-httplib: ${system_httplib_VERSION} from the system")
endif()
