#include "client/patterns/stream.hpp"

#include "client/patterns/readers.hpp"
#include "ledger/base/errors.hpp"

namespace client::patterns {
namespace {

constexpr std::size_t most_streamed_bytes = 16 * ledger::limits::mib;

/// Appends a line, with its end. False if there is none.
bool append_line(std::istream& stream, std::string& text) {
  const std::size_t before = text.size();
  for (char c = 0; c != '\n' && stream.get(c); text += c) {
    if (text.size() == most_streamed_bytes)
      throw ledger::BadInput("a pattern in a stream has at most 16 MiB");
  }
  return text.size() > before;
}

bool is_one_liner(std::string_view line) {
  if (is_apgcode(line) || line.starts_with('{')) return true;
  const bool starts_with_number = has_any_of(take_word(line, number_separators).substr(0, 1), decimal_digits);
  return starts_with_number && !take_word(line, number_separators).empty() && !has_any_of(line, "$o");
}

}  // namespace

std::optional<std::string> take_pattern(std::istream& stream) {
  std::string text;
  bool has_begun = false;
  bool has_rle_header = false;
  for (std::size_t start = 0; append_line(stream, text); start = text.size()) {
    std::string_view line = std::string_view(text).substr(start);
    take_prefix(line, "\xef\xbb\xbf");
    line = trim(line);
    if (is_comment(line) && !(has_rle_header && line.starts_with('!'))) continue;
    if (line.empty()) {
      if (has_begun && !has_rle_header) break;
      continue;
    }
    if (has_any_of(line, "!") || (!has_begun && is_one_liner(line))) return text;
    has_begun = true;
    has_rle_header = has_rle_header || is_rle_header(line);
  }
  return has_begun ? std::optional(text) : std::nullopt;
}

}  // namespace client::patterns
