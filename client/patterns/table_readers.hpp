#pragma once

// One reader for each layout of a table, and what they share.

#include <string>

#include "client/patterns/table.hpp"

namespace client::patterns {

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
  void see(const Record& row);

 private:
  Pattern& pattern_;
  std::size_t gap_ = 0;
  bool has_begun_ = false;
  bool has_warned_ = false;
};

}  // namespace client::patterns
