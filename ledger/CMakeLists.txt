add_room(ledger FOLDERS base log format state replay store audit APART base/json.cpp
         LINKS contract PkgConfig::sodium SQLite::SQLite3 nlohmann_json::nlohmann_json Threads::Threads)
# Its parser is flattened, which would take in every library that it calls at link time, and never end.
set_property(SOURCE base/json.cpp PROPERTY COMPILE_OPTIONS -fno-lto)

add_room(console FOLDERS console APART console/command.cpp LINKS ledger CLI11::CLI11)
target_compile_definitions(console PRIVATE LIFELEDGER_VERSION="${PROJECT_VERSION}")
