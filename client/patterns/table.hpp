#pragma once

// A table without its margins: titles, a header row, a size line, an index and columns of text.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/patterns/columns.hpp"
#include "client/patterns/readers.hpp"

namespace client::patterns {

/// A ledger's usual side, and so the likeliest number of row integers.
inline constexpr std::size_t usual_row_count = 32;
/// More values than any ledger has rows may be a whole board on one line.
inline constexpr std::size_t largest_unfolded_row = 256;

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

}  // namespace client::patterns
