set(web "$<BOOL:${LIFELEDGER_WEB}>")
set(install "${CMAKE_CURRENT_SOURCE_DIR}/install.sh")

add_test(NAME package/prefix COMMAND "${install}" prefix "${PROJECT_BINARY_DIR}" ${web})
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  add_test(NAME package/deb COMMAND "${install}" deb "${PROJECT_BINARY_DIR}" ${web})
endif()

# Both programs once more, against the system's older cpp-httplib. These objects stand in for the libraries' own.
pkg_check_modules(packaged_httplib QUIET IMPORTED_TARGET cpp-httplib)
if(packaged_httplib_FOUND)
  add_library(packaged_http OBJECT "${PROJECT_SOURCE_DIR}/client/api/http.cpp")
  add_executable(packaged_http_client "${PROJECT_SOURCE_DIR}/client/cli/main.cpp")
  add_executable(packaged_http_node "${PROJECT_SOURCE_DIR}/node/main.cpp" "${PROJECT_SOURCE_DIR}/node/http/server.cpp")
  target_link_libraries(packaged_http PUBLIC cli PkgConfig::packaged_httplib)
  # The library comes first, or the linker would look for its functions in the objects that these replace.
  target_link_libraries(packaged_http_client PRIVATE packaged_http PkgConfig::packaged_httplib cli)
  target_link_libraries(packaged_http_node PRIVATE packaged_http PkgConfig::packaged_httplib node)
  set_target_properties(packaged_http packaged_http_client packaged_http_node PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME package/system_httplib COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/play.sh"
           $<TARGET_FILE:packaged_http_client> $<TARGET_FILE:packaged_http_node> ${web})
endif()

get_directory_property(tests TESTS)
# Installing writes a manifest in the build folder.
set_tests_properties(${tests} PROPERTIES TIMEOUT 600 RESOURCE_LOCK install)
