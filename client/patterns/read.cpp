#include "client/patterns/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "client/patterns/decode.hpp"
#include "client/patterns/readers.hpp"
#include "client/patterns/rules.hpp"
#include "ledger/base/errors.hpp"

namespace client::patterns {
namespace {

using ledger::BadInput;
using FormatReader = void (*)(FileLine, Reading&);

constexpr std::string_view formats =
    "RLE, plaintext, Life 1.05 or 1.06, macrocell, an apgcode, a numeric grid or row integers";

/// The format that this line announces outright.
FormatReader announced_format(std::string_view line) {
  if (is_rle_header(line)) return read_rle;
  if (take_prefix(line, "[m2]")) return read_macrocell;
  if (!take_prefix(line, "#life")) return nullptr;
  if (trim(line).starts_with("1.05")) return read_life_105;
  return trim(line).starts_with("1.06") ? read_life_106 : nullptr;
}

bool looks_like_rle(std::string_view line) {
  const std::string_view body = line.substr(0, line.find('!'));
  if (has_any_of(body, "$")) return !has_any_of(body, blanks) || made_of(body, "0123456789bo.A$ \t");
  if (!made_of(body, "0123456789bo") || !has_any_of(body, "bo")) return false;
  return body != line || (has_any_of(body, "o") && !made_of(body, "o"));
}

/// A line that is mostly numbers counts, so that its one bad value is named and the line not taken for a
/// title.
bool looks_like_numbers(std::string_view line) {
  int numbers = 0;
  int others = 0;
  for (std::string_view word; !(word = take_word(line, number_separators)).empty();) {
    take_while(word, "+-");
    const bool is_number =
        has_any_of(word.substr(0, 1), decimal_digits) && made_of(word, "0123456789abcdefABCDEFxX.+-");
    ++(is_number ? numbers : others);
  }
  return others == 0 || (numbers >= 2 && numbers >= others);
}

/// The format that this line, being no comment, could start.
FormatReader apparent_format(std::string_view line) {
  if (line.starts_with('{')) return read_json_object;
  if (is_apgcode(line)) return read_apgcode;
  if (looks_like_rle(line)) return read_rle;
  if (line.starts_with('.') || made_of(line, ".Oo* \t")) return read_plaintext;
  return looks_like_numbers(line) ? read_numbers : nullptr;
}

/// Whether a line is surely words, such as a title, and not a row of cells with a mistake in it.
bool is_prose(std::string_view line) {
  const auto could_be_in_a_word = [](char c) { return is_letter(c) && !has_any_of({&c, 1}, "bOoXx"); };
  return std::ranges::count_if(line, could_be_in_a_word) >= 3 && !has_any_of(line.substr(0, 1), ".*");
}

struct Opening {
  FormatReader read;
  FileLine line;
};

/// Anything may come before a header, since it leaves no doubt where the pattern starts.
std::optional<Opening> find_header(FileLine line) {
  for (int other_lines = 0; !line.done() && other_lines < 1000; line.advance()) {
    if (const FormatReader read = announced_format(line.text())) return Opening{read, line};
    if (line.text().empty() || is_comment(line.text())) continue;
    if (looks_like_rle(line.text())) break;
    ++other_lines;
  }
  return std::nullopt;
}

Opening find_start(FileLine line) {
  if (const auto header = find_header(line)) return *header;
  std::optional<FileLine> first_block;
  std::optional<FileLine> first_prose;
  for (; !line.done(); line.advance()) {
    const std::string_view text = line.text();
    if (text.starts_with("#P") && !first_block) first_block = line;
    if (text.empty() || is_comment(text) || made_of(text, ",; \t")) continue;
    const FormatReader read = apparent_format(text);
    if (read == read_plaintext && first_block) return {read_life_105, *first_block};
    if (read != nullptr) return {read, line};
    if (!is_prose(text)) line.fail(fmt::format("{} is not a pattern; expected {}", excerpt(text), formats));
    if (!first_prose) first_prose = line;
  }
  if (!first_prose) line.fail("there is no pattern: the file is empty, or holds only comments");
  first_prose->fail(fmt::format("{} is not a pattern; expected {}", excerpt(first_prose->text()), formats));
}

/// `Pos=-16,-16`, among other fields.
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
  }
}

/// Stops early at binary data, of which a device has no end.
std::string read_bytes(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      path == "-" ? nullptr : std::fopen(path.c_str(), "rbe"), std::fclose);
  std::FILE* const file = path == "-" ? stdin : opened.get();
  std::error_code no_size;
  const std::uintmax_t size = opened ? std::filesystem::file_size(path, no_size) : 0;

  std::string bytes;
  std::array<char, 65536> piece{};
  while (file != nullptr && std::ferror(file) == 0) {
    if (std::feof(file) != 0 || !could_hold_text(std::string_view(bytes).substr(0, piece.size())))
      return bytes;
    if (std::max<std::uintmax_t>(no_size ? 0 : size, bytes.size()) > max_file_bytes) {
      throw BadInput(
          fmt::format("{} is larger than the limit of {} MiB", source_name(path), max_file_bytes >> 20));
    }
    bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file));
  }
  const std::string cause = std::generic_category().message(errno);
  throw ledger::IoError(fmt::format("cannot read {}: {}", source_name(path), cause));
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

bool is_comment(std::string_view line) {
  if (!line.starts_with('#')) return line.starts_with('!');
  constexpr std::array spreadsheet_errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::none_of(spreadsheet_errors, [&](const char* error) { return line.starts_with(error); });
}

Pattern read_pattern(std::string bytes, std::string_view name) try {
  const std::string text = decode(std::move(bytes));
  const Opening start = find_start(FileLine(text));
  Reading reading;
  for (FileLine line(text); line.number() < start.line.number(); line.advance()) read_comment(line, reading);
  start.read(start.line, reading);
  return std::move(reading.pattern);
} catch (const BadInput& error) {
  throw BadInput(fmt::format("{}: {}", name, error.what()));
}

Pattern load_pattern(const std::string& path) {
  std::error_code ignored;
  const bool is_literal = is_apgcode(path) && !std::filesystem::exists(path, ignored);
  return read_pattern(is_literal ? path : read_bytes(path), source_name(path));
}

std::string source_name(const std::string& path) { return path == "-" ? "standard input" : path; }

}  // namespace client::patterns
