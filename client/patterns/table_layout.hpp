#pragma once

// Decides what a table is. docs/patterns.md has the rules, and the web app follows the same.

#include <optional>

#include "client/patterns/table.hpp"

namespace client::patterns {

/// A grid, rows, a column, or xy. Fails, and says how to choose, where it could be more than one.
[[nodiscard]] Layout layout_of(const Table& table);

/// Whether each field is a whole row, such as `0110`.
[[nodiscard]] bool is_packed(const Table& table);

/// Rejoins a number that was split at its thousands separators, such as 1,024.
[[nodiscard]] Field joined(const Table& table, const Record& row);

/// Fails at a field that is no value.
void require_value(const FileLine& line, const Field& field);

}  // namespace client::patterns
