add_component(client FOLDERS api patterns lab KERNELS lab/kernels.cpp lab/stack.cpp
         LINKS ledger ZLIB::ZLIB PNG::PNG GIF::GIF PkgConfig::re2)
target_link_libraries(client PRIVATE CURL::libcurl)

file(STRINGS "${LIFELEDGER_WORD_LIST}" words)
list(JOIN words "\",\n\"" words)
file(CONFIGURE OUTPUT generated/bip39_english.inc CONTENT "\"${words}\"\n")
target_include_directories(client SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

add_component(cli FOLDERS cli/lab cli/play LINKS client console)

add_executable(lifeledger cli/main.cpp)
target_link_libraries(lifeledger PRIVATE cli)
