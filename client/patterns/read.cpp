#include "client/patterns/read.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "client/api/gzip.hpp"
#include "client/patterns/columns.hpp"
#include "client/patterns/marks.hpp"
#include "client/patterns/readers.hpp"
#include "client/patterns/rules.hpp"
#include "ledger/base/errors.hpp"

namespace client::patterns {
namespace {

using ledger::BadInput;

/// Finds a field such as `Pos=-16,-16`.
std::optional<Point> position_in(const FileLine& line) {
  std::string_view text = line.text();
  text.remove_prefix(std::min(text.find("Pos"), text.size()));
  if (!take_prefix(text, "pos")) return std::nullopt;
  const auto x = to_integer(take_word(text, "=, \t"));
  const auto y = to_integer(take_word(text, "=, \t"));
  if (!x || !y) line.fail("the position should be two whole numbers, as in Pos=-16,-16");
  return Point{*x, *y};
}

void read_comment(const FileLine& line, Reading& reading) {
  std::string_view text = line.text();
  if (text.starts_with("#CXRLE")) {
    reading.pattern.origin = position_in(line);
  } else if (text.starts_with("#r ") || (text.starts_with("#R ") && has_any_of(text, "/"))) {
    // Without a slash, #R is RLE's old mark for a position.
    reading.set_rule(line, text.substr(3));
  } else if (take_prefix(text, "!rule:") && has_any_of(text, "/,")) {
    reading.set_rule(line, take_word(text));
  } else if (take_prefix(text, "# ") && reading.layout == Layout::unknown) {
    // The header that numpy writes.
    const std::vector names{lowercase(take_word(text, ",; \t")), lowercase(take_word(text, ",; \t"))};
    const std::optional<Axes> axes = text.empty() ? axes_named(names) : std::nullopt;
    if (axes) reading.layout = axes->x == 0 ? Layout::xy : Layout::yx;
  }
}

/// Stops early at binary data, since a device such as /dev/zero never ends.
std::string read_bytes(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      path == "-" ? nullptr : std::fopen(path.c_str(), "rbe"), std::fclose);
  std::FILE* const file = path == "-" ? stdin : opened.get();
  std::error_code no_size;
  const std::uintmax_t size = opened ? std::filesystem::file_size(path, no_size) : 0;

  std::string bytes;
  std::array<char, 65536> piece{};
  while (file != nullptr && std::ferror(file) == 0) {
    const bool starts_as_binary =
        bytes.size() == piece.size() && !is_gzip(bytes) && !ledger::decode_text(bytes);
    if (std::feof(file) != 0 || starts_as_binary) return bytes;
    if (std::max<std::uintmax_t>(no_size ? 0 : size, bytes.size()) > max_file_bytes) {
      throw BadInput("{} is larger than the limit of {} MiB", source_name(path), max_file_bytes >> 20);
    }
    bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file));
  }
  const std::string cause = std::generic_category().message(errno);
  throw ledger::IoError("cannot read {}: {}", source_name(path), cause);
}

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

void Reading::set_rule(const FileLine& line, std::string_view text) try {
  const RuleText parsed = parse_rule(text);
  pattern.rule = parsed.rule;
  if (parsed.torus) pattern.torus = parsed.torus;
  history = parsed.history;
} catch (const BadInput& error) {
  line.fail(error.what());
}

Pattern read_pattern(std::string bytes, std::string_view name, Layout layout) try {
  const std::string text = decode(std::move(bytes));
  const Opening start = find_opening(FileLine(text));
  Reading reading{.layout = layout, .hash_is_alive = start.hash_is_alive};
  for (FileLine line(text); line.number() < start.line.number(); line.advance()) read_comment(line, reading);
  start.read(start.line, reading);
  return std::move(reading.pattern);
} catch (const BadInput& error) {
  throw BadInput("{}: {}", name, error.what());
}

Pattern load_pattern(const std::string& path, Layout layout) {
  std::error_code ignored;
  const bool is_literal = is_apgcode(path) && !std::filesystem::exists(path, ignored);
  return read_pattern(is_literal ? path : read_bytes(path), source_name(path), layout);
}

std::string source_name(const std::string& path) { return path == "-" ? "standard input" : path; }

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
