#pragma once

// Splits the text of a table into records and fields, and says nothing of what they mean.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/patterns/field.hpp"
#include "client/patterns/scanning.hpp"
#include "contract/life/board.hpp"

namespace client::patterns {

/// ASCII's record separator.
inline constexpr char end_of_row = '\x1e';

/// The text with all but the values blanked out, so that each stays on its line. If there are inner arrays,
/// each ends in `end_of_row`. None if the text is no array.
[[nodiscard]] std::optional<std::string> without_brackets(const FileLine& start);

/// Room for the widest grid, with margins, and with a decimal comma in every field.
inline constexpr std::size_t most_fields = std::size_t{3} * life::max_side;

struct Record {
  FileLine line;
  std::vector<Field> fields;

  [[nodiscard]] std::size_t filled() const;
  [[nodiscard]] bool is_empty() const { return filled() == 0; }
};

/// Returns whether to continue. It may modify the record.
using RecordVisitor = std::function<bool(Record&)>;

struct Dialect {
  /// A space stands for any run of blanks.
  char separator = ' ';
  /// What may end a record.
  std::string_view enders = "\n";
  bool heeds_quotes = true;
  bool has_comments = true;
  /// See `is_comment`.
  bool hash_is_alive = false;
};

/// Leaves out comments and blank lines.
void split_records(FileLine line, const Dialect& dialect, const RecordVisitor& visit);

/// CSV with any separator, columns set in blanks, a Markdown table or an array. It keeps no record, since
/// the largest grid has 268 million fields: each visit splits the text again.
class Records {
 public:
  Records(const FileLine& start, bool hash_is_alive);
  Records(const Records&) = delete;
  Records& operator=(const Records&) = delete;

  void visit(const RecordVisitor& visitor) const { split_records(start_, dialect_, visitor); }

  [[nodiscard]] char separator() const { return dialect_.separator; }
  [[nodiscard]] bool has_notes_below() const { return has_notes_below_; }
  [[nodiscard]] bool is_array() const { return array_.has_value(); }

 private:
  FileLine start_;
  bool has_notes_below_;
  std::optional<std::string> array_;
  Dialect dialect_;
};

/// Whether a line is mostly values. A bad value in such a line is reported, instead of the line being skipped
/// as a title.
[[nodiscard]] bool looks_like_values(std::string_view line);

}  // namespace client::patterns
