#pragma once

// Tables, the choice of their layout, and one reader for each layout.

#include <fmt/core.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/patterns/columns.hpp"
#include "client/patterns/readers.hpp"

namespace client::patterns {

/// A ledger's usual side, and so the likeliest number of row integers.
inline constexpr std::size_t usual_row_count = 32;
/// More values than any ledger has rows may be a whole board on one line.
inline constexpr std::size_t largest_unfolded_row = 256;

/// A table without its margins: titles, a header row, a size line, an index and columns of text.
class Table {
 public:
  Table(const FileLine& start, const Reading& reading);

  /// The rows that are not empty. Of a table too large for any ledger's row integers, only the first ones.
  [[nodiscard]] const std::vector<Record>& rows() const { return rows_; }
  /// Every row, and empty ones too. Fails where the index stops counting.
  void for_each_row(const std::function<void(Record&)>& visit) const;

  /// The header's, in lower case. Empty without one.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::optional<Axes> axes() const;
  /// The last line of words above the rows, unless an index from 0 shows where they start.
  [[nodiscard]] const std::optional<FileLine>& line_above() const { return line_above_; }
  [[nodiscard]] bool starts_empty() const { return ends_[0] > skipped_records_ + 1; }
  /// The index column's first number.
  [[nodiscard]] std::optional<std::int64_t> first_index() const { return first_index_; }
  /// What was left out, in words.
  [[nodiscard]] const std::vector<std::string>& margins() const { return margins_; }
  [[nodiscard]] const Records& records() const { return records_; }

 private:
  void take_headings(const FileLine& start);
  void take_header(Rows headings);
  void take_text_columns();
  bool take_size_of_list();
  bool take_size_of_grid();
  void take_numbered_header();
  void take_index(Layout layout);
  void take_label_of_only_row();

  void drop_rows(std::size_t count);
  void drop_column(std::size_t column);

  Records records_;
  std::vector<Record> rows_;
  /// For each of `rows_`, how many records the file has up to its end.
  std::vector<std::size_t> ends_;
  std::size_t skipped_records_ = 0;
  /// Each is counted without those before it. An index comes last.
  std::vector<std::size_t> dropped_columns_;

  std::vector<std::string> names_;
  std::optional<FileLine> line_above_;
  std::optional<std::int64_t> first_index_;
  std::vector<std::string> margins_;
};

/// A grid, rows, a column, or xy. Fails, and says how to choose, where it could be more than one.
[[nodiscard]] Layout layout_of(const Table& table);

/// Whether each field is a whole row, such as `0110`.
[[nodiscard]] bool is_packed(const Table& table);

/// Rejoins a number that was split at its thousands separators, such as 1,024.
[[nodiscard]] Field joined(const Table& table, const Record& row);

/// Fails at a field that is no value.
void require_value(const FileLine& line, const Field& field);

void read_grid(const Table& table, Reading& reading);
/// `rows` or `column`.
void read_row_integers(const Table& table, Layout layout, Reading& reading);

/// Adds the margins, as in "a 5x5 grid with a header row and an index column".
[[nodiscard]] std::string described(std::string what, const Table& table, const std::string& trait = {});

/// Sets the frame and the torus, or fails at `line`.
void set_shape(const FileLine& line, Pattern& pattern, std::size_t width, std::size_t height);

/// Warns of the first empty row that is left out from between others.
class GapWatch {
 public:
  explicit GapWatch(Pattern& pattern) : pattern_(pattern) {}

  void see(const Record& row) {
    if (row.is_empty()) {
      if (has_begun_ && gap_ == 0) gap_ = row.line.number();
      return;
    }
    has_begun_ = true;
    if (gap_ != 0 && !std::exchange(has_warned_, true))
      pattern_.warnings.push_back(fmt::format("line {} is an empty row, and was left out", gap_));
  }

 private:
  Pattern& pattern_;
  std::size_t gap_ = 0;
  bool has_begun_ = false;
  bool has_warned_ = false;
};

}  // namespace client::patterns
