#pragma once

#include <optional>
#include <string>

#include "ledger/store/sqlite.hpp"

namespace ledger {

/// The first way in which a store's derived tables differ from a replay's, in words.
[[nodiscard]] std::optional<std::string> compare_tables(Database& stored, Database& replayed);

/// What equal tables can hide: a changed schema, or an index that disagrees with its table.
[[nodiscard]] std::optional<std::string> check_structure(Database& stored);

}  // namespace ledger
