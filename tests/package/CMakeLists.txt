set(web "$<BOOL:${LIFELEDGER_WEB}>")
set(install "${CMAKE_CURRENT_SOURCE_DIR}/install.sh")

add_test(NAME package/prefix COMMAND "${install}" prefix "${PROJECT_BINARY_DIR}" ${web})
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  add_test(NAME package/deb COMMAND "${install}" deb "${PROJECT_BINARY_DIR}" ${web})
endif()

# Both programs once more, against the system's older cpp-httplib. Only two sources need compiling again.
pkg_check_modules(packaged_httplib QUIET IMPORTED_TARGET cpp-httplib)
if(packaged_httplib_FOUND)
  set(again client/api/http.cpp node/http/server.cpp)
  list(TRANSFORM again PREPEND "${PROJECT_SOURCE_DIR}/")
  set(objects "$<TARGET_OBJECTS:client>$<SEMICOLON>$<TARGET_OBJECTS:cli>$<SEMICOLON>$<TARGET_OBJECTS:node>")
  add_library(packaged_http STATIC ${again} "$<FILTER:${objects},EXCLUDE,/(api/http|http/server)\\.cpp>")
  target_link_libraries(packaged_http PUBLIC console PkgConfig::packaged_httplib
                        PRIVATE web_assets spdlog::spdlog OpenSSL::SSL ZLIB::ZLIB PNG::PNG GIF::GIF "${csv_library}")
  add_dependencies(packaged_http client cli node)
  add_executable(packaged_http_client "${PROJECT_SOURCE_DIR}/client/cli/main.cpp")
  add_executable(packaged_http_node "${PROJECT_SOURCE_DIR}/node/main.cpp")
  target_link_libraries(packaged_http_client PRIVATE packaged_http)
  target_link_libraries(packaged_http_node PRIVATE packaged_http)
  set_target_properties(packaged_http packaged_http_client packaged_http_node PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  set(programs "${CMAKE_CURRENT_BINARY_DIR}/bin")
  set_target_properties(packaged_http_client PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${programs}" OUTPUT_NAME lifeledger)
  set_target_properties(packaged_http_node PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${programs}" OUTPUT_NAME lifeledgerd)
  add_test(NAME package/system_httplib_etcd COMMAND cluster_test --gtest_filter=EtcdRefusals.*)
  add_test(NAME package/system_httplib_clients COMMAND e2e_test --gtest_filter=Network.*)
  add_test(NAME package/system_httplib_requests COMMAND limits_test --gtest_filter=Request.*:Pieces.*)
  set_tests_properties(package/system_httplib_etcd package/system_httplib_clients package/system_httplib_requests
                       PROPERTIES ENVIRONMENT "LIFELEDGER_PROGRAMS=${programs}")
  add_test(NAME package/system_httplib COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/play.sh"
           $<TARGET_FILE:packaged_http_client> $<TARGET_FILE:packaged_http_node> ${web})
endif()

get_directory_property(tests TESTS)
# Installing writes a manifest in the build folder.
set_tests_properties(${tests} PROPERTIES TIMEOUT 600 RESOURCE_LOCK install)

add_test(NAME package/layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/layers.sh" "${CMAKE_COMMAND}" "${PROJECT_SOURCE_DIR}")
