#pragma once

// Questions about the columns of a table.

#include <algorithm>
#include <array>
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
[[nodiscard]] inline const Field& field_at(const Record& row, std::size_t column) {
  static const Field nothing("");
  return column < row.fields.size() ? row.fields[column] : nothing;
}

[[nodiscard]] inline std::vector<Field> filled_fields(const Record& row) {
  std::vector<Field> fields = row.fields;
  std::erase_if(fields, std::mem_fn(&Field::is_empty));
  return fields;
}

[[nodiscard]] inline bool column_has(Rows rows, std::size_t column, const FieldTest& test) {
  return std::ranges::any_of(rows, [&](const Record& row) { return test(field_at(row, column)); });
}

/// The columns that have a field for which `test` holds.
[[nodiscard]] inline std::vector<std::size_t> columns_with(Rows rows, const FieldTest& test) {
  std::vector<bool> has;
  for (const Record& row : rows) {
    has.resize(std::max(has.size(), row.fields.size()));
    for (std::size_t i = 0; i < row.fields.size(); ++i) has[i] = has[i] || test(row.fields[i]);
  }
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < has.size(); ++i) {
    if (has[i]) columns.push_back(i);
  }
  return columns;
}

[[nodiscard]] inline bool holds_only_cells(Rows rows, std::optional<std::size_t> but = std::nullopt) {
  const auto others = columns_with(rows, [](const Field& field) { return !field.is_cell(); });
  return others.empty() || (others.size() == 1 && others[0] == but);
}

/// The step by which the numbers in a column go up, if it is always the same. None for fewer than two rows.
[[nodiscard]] inline std::optional<std::int64_t> step_of(Rows rows, std::size_t column) {
  if (rows.size() < 2 || column_has(rows, column, std::not_fn(&Field::is_number))) return std::nullopt;
  const std::int64_t step = rows[1].fields[column].value - rows[0].fields[column].value;
  const auto differs = [&](const Record& above, const Record& below) {
    return below.fields[column].value - above.fields[column].value != step;
  };
  return std::ranges::adjacent_find(rows, differs) == rows.end() ? std::optional(step) : std::nullopt;
}

/// The first or the last column, if it counts up by one.
[[nodiscard]] inline std::optional<std::size_t> counting_column(Rows rows) {
  const std::vector<std::size_t> used = columns_with(rows, std::not_fn(&Field::is_empty));
  if (used.empty()) return std::nullopt;
  for (const std::size_t column : {used.front(), used.back()}) {
    if (step_of(rows, column) == 1) return column;
  }
  return std::nullopt;
}

/// The columns that a header names as a cell's coordinates.
struct Axes {
  std::size_t x = 0;
  std::size_t y = 1;
};

inline constexpr auto axis_names = std::to_array<std::array<std::string_view, 2>>(
    {{"x", "y"}, {"col", "row"}, {"column", "row"}, {"c", "r"}, {"j", "i"}});

/// Requires names in lower case.
[[nodiscard]] inline std::optional<Axes> axes_named(const std::vector<std::string>& names) {
  // Column letters of a wide grid are not coordinate names.
  if (names.size() > 4) return std::nullopt;
  for (const auto& [across, down] : axis_names) {
    const auto x = static_cast<std::size_t>(std::ranges::find(names, across) - names.begin());
    const auto y = static_cast<std::size_t>(std::ranges::find(names, down) - names.begin());
    if (std::max(x, y) < names.size()) return Axes{x, y};
  }
  return std::nullopt;
}

}  // namespace client::patterns
