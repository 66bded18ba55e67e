add_room(client FOLDERS . api lab patterns APART api/http.cpp api/flood_gauge.cpp
         LINKS ledger ZLIB::ZLIB PNG::PNG GIF::GIF)
target_link_libraries(client PRIVATE httplib)

add_room(cli FOLDERS cli cli/lab cli/play APART cli/command.cpp LINKS client CLI11::CLI11)
target_compile_definitions(cli PRIVATE LIFELEDGER_VERSION="${PROJECT_VERSION}")

add_executable(lifeledger cli/main.cpp)
target_link_libraries(lifeledger PRIVATE cli)
