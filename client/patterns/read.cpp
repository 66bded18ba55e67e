#include "client/patterns/read.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "client/api/gzip.hpp"
#include "client/patterns/readers.hpp"
#include "client/patterns/rules.hpp"
#include "ledger/base/errors.hpp"

namespace client::patterns {
namespace {

using ledger::BadInput;

void read_comment(const FileLine& line, Reading& reading) {
  const Match position = R"(^#CXRLE.*Pos\s*=\s*(-?\d{1,15})\s*,\s*(-?\d{1,15})\b)"_re.find(line.text());
  if (position) reading.pattern.origin = {*to_integer(position[1]), *to_integer(position[2])};
  if (!position && "^#CXRLE.*Pos"_re.test(line.text()))
    line.fail("the position should be two whole numbers, as in Pos=-16,-16");
  // Without a slash, #R is RLE's old mark for a position.
  const Match rule = R"(^#r (.+)|^#R (.*/.*)|^(?i:!rule:)\s*([^\s/,]*[/,]\S*))"_re.find(line.text());
  if (rule) reading.set_rule(line, fmt::format("{}{}{}", rule[1], rule[2], rule[3]));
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
  return is_rle_header(line) || line.starts_with("[M2]") || starts_drawing(line) ||
         made_of(line, "0123456789bo$");
}

}  // namespace

void Reading::set_rule(const FileLine& line, std::string_view text) try {
  const RuleText parsed = parse_rule(text);
  pattern.rule = parsed.rule;
  if (parsed.torus) pattern.torus = parsed.torus;
  states = parsed.states;
} catch (const BadInput& error) {
  if (!has_own_rule) line.fail("{}. To use the cells anyway, give --rule", error.what());
  // The rule is not used, but its torus still counts.
  if (const Match torus = R"((?i):\s*T[1-9]\d*(,\s*[1-9]\d*)?\s*$)"_re.find(text))
    pattern.torus = parse_rule(fmt::format("Life{}", torus[0])).torus;
}

Pattern read_pattern(std::string bytes, std::string_view name, const Choices& choices) try {
  const std::string plain = plain_text(std::move(bytes));
  FileLine text(plain);
  while (!text.done() && text.number() <= choices.skip_lines) text.advance();
  if (choices.skip_lines > 0 && made_of(text.onward(), blanks))
    throw BadInput("nothing is left after the first {} lines", choices.skip_lines);
  const FileLine file = code_in(text);
  refuse_other_formats(file.onward());
  const Opening opening = find_opening(file);
  Reading reading{choices, file, opening.hash_is_alive};
  for (FileLine line = file; line.number() < opening.line.number(); line.advance())
    read_comment(line, reading);
  const FileLine start = up_to_next_header(opening.line);
  for (FileLine line = start; !line.done(); line.advance()) reading.last_line = line.number();
  opening.read(start, reading);
  warn_of_others(text, start.number(), reading.last_line, reading.pattern);
  if (opening.has_note) reading.pattern.read_as += ", above a note";
  return std::move(reading.pattern);
} catch (const BadInput& error) {
  throw BadInput("{}: {}", name, error.what());
}

Pattern load_pattern(const std::string& path, const Choices& choices) {
  std::error_code ignored;
  const bool is_literal = match_apgcode(path) && !std::filesystem::exists(path, ignored);
  return read_pattern(is_literal ? path : read_bytes(path), source_name(path), choices);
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
