#include "client/patterns/stream.hpp"

#include "client/patterns/marks.hpp"
#include "client/patterns/readers.hpp"
#include "ledger/base/errors.hpp"

namespace client::patterns {
namespace {

constexpr std::size_t max_streamed_bytes = 16 * ledger::limits::mib;

/// Appends a line, with its end. False if there is none.
bool append_line(std::istream& stream, std::string& text) {
  const std::size_t before = text.size();
  for (char c = 0; c != '\n' && stream.get(c); text += c) {
    if (text.size() == max_streamed_bytes) throw ledger::BadInput("a pattern in a stream has at most 16 MiB");
  }
  return text.size() > before;
}

/// Whether a pattern that starts with this line can have more lines. Any other line is read as a whole
/// pattern.
bool may_continue(std::string_view line) {
  return is_rle_header(line) || line.starts_with("[M2]") || count_marks(line, blanks) > 0 ||
         made_of(line, "0123456789bo$");
}

}  // namespace

std::optional<std::string> take_pattern(std::istream& stream) {
  std::string text;
  bool has_begun = false;
  bool has_rle_header = false;
  for (std::size_t start = 0; append_line(stream, text); start = text.size()) {
    // If the line is not text, `read_pattern` reports that later.
    const std::string decoded = ledger::decode_text(text.substr(start)).value_or(text.substr(start));
    const std::string_view line = trim(decoded);
    has_begun = has_begun || line.starts_with("#Life");
    if (is_comment(line) && !(has_rle_header && line.starts_with('!'))) continue;
    if (line.empty()) {
      if (has_begun && !has_rle_header) break;
      continue;
    }
    if (has_any_of(line, "!") || (!has_begun && !may_continue(line))) return text;
    has_begun = true;
    has_rle_header = has_rle_header || is_rle_header(line);
  }
  return has_begun ? std::optional(text) : std::nullopt;
}

}  // namespace client::patterns
