add_component(node FOLDERS core guard admission http write seal score names routes web folder replica cluster .
         APART core/logging.cpp http/server.cpp LINKS client console)
target_link_libraries(node PRIVATE httplib spdlog::spdlog)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS routes/openapi.json)
file(READ routes/openapi.json openapi_text)
string(CONFIGURE "${openapi_text}" openapi_text @ONLY)  # Fills in the version.
configure_file(routes/openapi.cpp.in openapi.cpp @ONLY)
target_sources(node PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/openapi.cpp")

add_executable(lifeledgerd main.cpp)
target_link_libraries(lifeledgerd PRIVATE node)
