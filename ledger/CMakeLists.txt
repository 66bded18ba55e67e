add_room(ledger FOLDERS . log store audit
         LINKS contract PkgConfig::sodium SQLite::SQLite3 nlohmann_json::nlohmann_json Threads::Threads)
