#pragma once

// Questions about the columns of a table.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/patterns/records.hpp"

namespace client::patterns {

using Rows = std::span<const Record>;
using FieldTest = std::function<bool(const Field&)>;

/// An empty one past the row's end.
[[nodiscard]] const Field& field_at(const Record& row, std::size_t column);
[[nodiscard]] std::vector<Field> filled_fields(const Record& row);

[[nodiscard]] bool column_has(Rows rows, std::size_t column, const FieldTest& test);
/// The columns that have a field for which `test` holds.
[[nodiscard]] std::vector<std::size_t> columns_with(Rows rows, const FieldTest& test);
[[nodiscard]] bool holds_only_cells(Rows rows, std::optional<std::size_t> but = std::nullopt);

/// The step by which the numbers in a column go up, if it is always the same. None for fewer than two rows.
[[nodiscard]] std::optional<std::int64_t> step_of(Rows rows, std::size_t column);
/// The first or the last column, if it counts up by one.
[[nodiscard]] std::optional<std::size_t> counting_column(Rows rows);

/// The columns that a header names as a cell's coordinates.
struct Axes {
  std::size_t x = 0;
  std::size_t y = 1;
};

/// Requires names in lower case.
[[nodiscard]] std::optional<Axes> axes_named(const std::vector<std::string>& names);

}  // namespace client::patterns
