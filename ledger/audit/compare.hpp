#pragma once

#include <optional>
#include <string>

#include "ledger/store/sqlite.hpp"

namespace ledger {

/// Describes the first difference between a store's derived tables and a replay's, if there is one.
[[nodiscard]] std::optional<std::string> compare_tables(Database& stored, Database& replayed);

/// Describes damage that comparing rows cannot find: a changed schema, or an index that disagrees with its
/// table.
[[nodiscard]] std::optional<std::string> check_structure(Database& stored);

}  // namespace ledger
