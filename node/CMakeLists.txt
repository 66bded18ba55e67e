add_room(node FOLDERS . backup cluster replica http routes web APART http/server.cpp log.cpp LINKS client console)
target_link_libraries(node PRIVATE httplib spdlog::spdlog)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS openapi.json)
file(READ openapi.json openapi_text)
configure_file(openapi.cpp.in openapi.cpp @ONLY)
target_sources(node PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/openapi.cpp")

add_executable(lifeledgerd main.cpp)
target_link_libraries(lifeledgerd PRIVATE node)
