#pragma once

// A table, questions about its rows and columns, and the steps that read it.

#include <bit>
#include <functional>
#include <span>

#include "client/patterns/field.hpp"
#include "client/patterns/readers.hpp"

namespace client::patterns {

/// A ledger's usual side, and so the likeliest number of row integers.
inline constexpr std::size_t usual_side = 32;
/// More values than any ledger has rows may be a whole board on one line.
inline constexpr std::size_t most_unfolded = 256;
/// Room for the widest grid, with margins.
inline constexpr std::size_t most_fields = std::size_t{3} * life::max_side;

using Fields = std::vector<std::reference_wrapper<const Field>>;
using Columns = std::vector<std::size_t>;

struct Row {
  FileLine line{""};
  /// The number of the line on which it ends.
  std::size_t last = 0;
  Fields fields;
  /// How many rows of empty fields are directly above it.
  std::size_t empties = 0;

  /// An empty one past the row's end.
  [[nodiscard]] const Field& at(std::size_t column) const;
  /// The fields that are not empty, and how many there are.
  [[nodiscard]] Fields values() const;
  [[nodiscard]] std::size_t width() const { return std::ranges::count_if(fields, &Field::is_filled); }
  [[nodiscard]] FileLine line_of(const Field& field) const {
    return field.line > 0 ? FileLine("", field.line) : line;
  }
};

using Rows = std::span<const Row>;

/// This and the next two look only at the fields that are not empty.
[[nodiscard]] bool any(Rows rows, auto test) {
  const auto passes = [&](const Field& field) { return field.is_filled() && std::invoke(test, field); };
  return std::ranges::any_of(rows, [&](const Row& row) { return std::ranges::any_of(row.fields, passes); });
}
[[nodiscard]] bool all(Rows rows, auto test) { return !any(rows, std::not_fn(test)); }
[[nodiscard]] Fields values_of(Rows rows, std::size_t most = npos);

template <typename Test = decltype(&Field::is_filled)>
[[nodiscard]] Columns columns_with(Rows rows, Test test = &Field::is_filled) {
  std::vector<char> has;
  for (const Row& row : rows) {
    has.resize(std::max(has.size(), row.fields.size()));
    for (std::size_t n = 0; n < row.fields.size(); ++n) has[n] = has[n] || std::invoke(test, row.fields[n]);
  }
  Columns columns;
  for (std::size_t n = 0; n < has.size(); ++n) {
    if (has[n] != 0) columns.push_back(n);
  }
  return columns;
}

[[nodiscard]] Fields column_of(Rows rows, std::size_t column);
/// The step by which numbers go up, if it is always the same. A single number counts up.
[[nodiscard]] std::optional<std::int64_t> step_of(const Fields& fields);
/// How many cells are in each field, if each is a whole row such as `0110` or `.XX.`. Otherwise 0.
[[nodiscard]] std::size_t packed_width(Rows rows);
/// The side of a square of that many cells, or 0.
[[nodiscard]] std::size_t side_of(std::size_t cells);

struct Table {
  /// A space stands for any run of blanks. An array has no separator.
  char separator = 0;
  /// Those that are not empty in the file.
  std::vector<Row> rows;
  std::size_t empties_below = 0;
  /// The header's, in lower case.
  std::vector<std::string> names;
  /// The index column's first number.
  std::optional<std::int64_t> first_index;
  /// What was left out, in words.
  std::vector<std::string> margins;

  void add(Row row);
  void drop_rows(std::size_t count) {
    rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(count));
  }
  void drop_column(std::size_t column);
  [[nodiscard]] Rows from(std::size_t row) const { return Rows(rows).subspan(std::min(row, rows.size())); }
  /// The lines to skip to leave out the rows up to this one. An array's cannot be skipped.
  [[nodiscard]] std::size_t skip_to(std::size_t row) const { return separator != 0 ? rows[row].last : 0; }
  /// The lines to skip if a fault in this row may be due to a heading: it is the first or just below it. Or
  /// 0.
  [[nodiscard]] std::size_t heading_at(const Row& row) const;
  /// Fails at a word or a bad field.
  void require_value(const Row& row, const Field& field) const;
  /// Rejoins a number that was split at its thousands separators, such as 1,024.
  [[nodiscard]] Field joined(const Row& row) const;
  /// How many rows are above the first gap between two. 0 if there is none, or all are spaced like that.
  [[nodiscard]] std::size_t rows_above_gap() const;
  /// Warns of a gap, or refuses it if there are as many rows above it as a board has.
  void check_gap(Pattern& pattern, std::size_t height = 0) const;
  /// Adds the margins, as in "a 5x5 grid with a header row and an index column".
  [[nodiscard]] std::string describe(const std::string& what, const std::string& trait = {}) const;
};

/// Removes a trailing comment that starts with `#` or `//`.
[[nodiscard]] std::string_view without_remark(std::string_view line);
/// Whether a line is mostly values. A bad one in such a line is reported, and not skipped as part of a title.
[[nodiscard]] bool looks_like_values(std::string_view line);
[[nodiscard]] bool is_array(FileLine line);
/// The text and the pool must outlive the table.
[[nodiscard]] Table split_records(const FileLine& start, char separator, FieldPool& pool);

/// The columns that a header names as x and y, or none.
[[nodiscard]] Columns axes_named(const std::vector<std::string>& names);
void take_margins(Table& table, const FileLine& start, Layout layout);
/// How many of the first pairs may be a size or a count, and not cells.
[[nodiscard]] std::size_t count_size_lines(Rows rows);
/// Refuses numbers above the table, such as a size that does not match it or a number of generations.
void refuse_numbers_above(const Table& table, bool pairs_are_cells = false);
/// A grid, rows, a column, or xy. Fails, and says how to choose, where it could be more than one.
[[nodiscard]] Layout layout_of(const Table& table, std::string_view above);

/// Removes the margins, and calls one of the readers below.
void interpret(Table table, const FileLine& start, Reading& reading);
void read_grid(const Table& table, Reading& reading);
void read_row_integers(const Table& table, bool is_column, Reading& reading);
void read_coordinates(const Table& table, std::size_t across, std::size_t down, Reading& reading);

}  // namespace client::patterns
