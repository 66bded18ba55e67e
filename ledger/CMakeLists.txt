add_room(ledger FOLDERS . log store audit
         LINKS contract SQLite::SQLite3 nlohmann_json::nlohmann_json Threads::Threads)
