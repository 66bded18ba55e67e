add_component(ledger FOLDERS base log format state replay store audit
         LINKS contract PkgConfig::sodium OpenSSL::Crypto ICU::uc ICU::i18n SQLite::SQLite3
               nlohmann_json::nlohmann_json Threads::Threads)

add_component(console FOLDERS console APART console/command.cpp LINKS ledger CLI11::CLI11)
target_compile_definitions(console PRIVATE LIFELEDGER_VERSION="${PROJECT_VERSION}")
