#include "client/patterns/field.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "client/patterns/scanning.hpp"
#include "contract/life/board.hpp"

namespace client::patterns {
namespace {

constexpr std::int64_t largest_value = 1'000'000'000'000'000'000;

/// Spreadsheets write true and false in their user's language.
constexpr auto cell_words = std::to_array<Mark>({
    {"true", true},
    {"false", false},
    {"wahr", true},
    {"falsch", false},
    {"vrai", true},
    {"faux", false},
    {"verdadero", true},
    {"falso", false},
    {"vero", true},
    {"verdadeiro", true},
    {"waar", true},
    {"onwaar", false},
    {"t", true},
    {"f", false},
    {"yes", true},
    {"no", false},
    {"alive", true},
    {"dead", false},
});

constexpr auto missing_values = std::to_array<std::string_view>(
    {"nan", "na", "n/a", "<na>", "null", "none", "nil", "undefined", "inf", "infinity", "?"});

const Mark* find_cell_word(std::string_view text) {
  const auto* const found = std::ranges::find(cell_words, lowercase(text), &Mark::name);
  return found == cell_words.end() ? nullptr : found;
}

/// Moves groups of three digits from `text` to the number, if that is all the rest of its whole part.
void take_thousands(std::string_view& text, Whole& whole) {
  if (whole.digits.size() > 3 || whole.digits[0] == '0' || !starts_with_any(text, ",.' _")) return;
  const char separator = text[0];
  std::string_view rest = text;
  std::string groups;
  for (; rest.size() >= 4 && rest[0] == separator && made_of(rest.substr(1, 3), decimal_digits);
       rest.remove_prefix(4)) {
    groups += rest.substr(1, 3);
  }
  if (groups.empty() || (!rest.empty() && (rest[0] == separator || !starts_with_any(rest, ".,")))) return;
  whole.may_be_thousands = text == ".000" || text == ",000";
  if (whole.may_be_thousands) return;
  whole.digits += groups;
  whole.grouped = true;
  text = rest;
}

/// Applies a fraction and an exponent. False unless that is all of `text`, and the number stays whole.
bool apply_floating_part(std::string_view text, Whole& whole) {
  auto point = static_cast<std::int64_t>(whole.digits.size());
  if (text != "," && (take_prefix(text, ".") || take_prefix(text, ",")))
    whole.digits += take_while(text, decimal_digits);
  if (take_prefix(text, "e")) {
    const std::optional<std::int64_t> exponent = to_integer(text);
    if (!exponent || std::abs(*exponent) > 308) return false;
    point += *exponent;
    whole.precision = whole.digits.size();
  } else if (!text.empty()) {
    return false;
  }
  const auto length = static_cast<std::size_t>(std::max<std::int64_t>(point, 0));
  if (whole.digits.find_first_not_of('0', length) != npos) return false;
  whole.digits.resize(length, '0');
  return whole.floating = true;
}

/// Whether text that is not a number was meant as a value, unlike a word, a date or a size such as 5x5.
bool is_bad_value(std::string_view text) {
  if (is_spreadsheet_error(text)) return true;
  take_while(text, "+-");
  if (std::ranges::count(missing_values, lowercase(text)) > 0) return true;
  if (text.substr(0, 3) >= "０" && text.substr(0, 3) <= "９") return true;
  take_prefix(text, ".");
  if (!starts_with_any(text, decimal_digits)) return false;
  if (lowercase(text).starts_with("0x") || made_of(lowercase(text), "0123456789abcdef")) return true;
  const bool is_size = text.find('x') != npos && is_digit(text.back());
  const bool is_date = std::ranges::count_if(text, [](char c) { return has_any_of({&c, 1}, "-/:"); }) >= 2;
  return !is_size && !is_date && std::ranges::count_if(text, is_letter) < 2;
}

std::int64_t value_of(const Whole& whole) {
  const auto words = whole.digits.size() <= 66 ? parse_row_integer(whole.digits) : std::nullopt;
  if (words && words->empty()) return 0;
  const bool fits = words && words->size() == 1 && words->front() < largest_value;
  return (fits ? static_cast<std::int64_t>(words->front()) : largest_value) * (whole.negative ? -1 : 1);
}

}  // namespace

std::optional<Whole> to_whole(std::string_view text) {
  Whole whole{.negative = text.starts_with('-')};
  if (starts_with_any(text, "+-")) text.remove_prefix(1);
  // The suffixes of C and JavaScript.
  const std::string_view bare = text.substr(0, text.find_last_not_of("uUlLn") + 1);
  if (made_of(bare, decimal_digits) || bare.starts_with("0x")) text = bare;
  if (text.starts_with('0') && starts_with_any(text.substr(1), "xXbB")) {
    whole.digits = text;
    return parse_row_integer(text) ? std::optional(whole) : std::nullopt;
  }
  whole.digits = take_while(text, decimal_digits);
  if (whole.digits.empty()) return std::nullopt;
  take_thousands(text, whole);
  if (!text.empty() && !apply_floating_part(text, whole)) return std::nullopt;
  whole.digits.erase(0, whole.digits.find_first_not_of('0'));
  if (whole.digits.empty()) whole.digits = "0";
  return whole;
}

Field::Field(std::string_view written) : text(written) {
  if (text.empty()) return;
  kind = Kind::number;
  if (text.size() == 1 && is_digit(text[0])) {
    plain = true;
    value = text[0] - '0';
  } else if (const std::optional<Whole> whole = to_whole(text)) {
    plain = !whole->grouped && (text[0] != '0' || starts_with_any(text.substr(1), ".,eE"));
    value = value_of(*whole);
  } else if (const std::size_t marks = count_marks(text); marks > 0 || find_cell_word(text) != nullptr) {
    kind = marks > 1 ? Kind::drawing : Kind::mark;
  } else {
    kind = is_bad_value(text) ? Kind::bad : Kind::word;
  }
}

std::size_t Field::packed_width() const { return made_of(text, "01") ? text.size() : count_marks(text); }

Mark Field::mark() const {
  std::string_view rest = text;
  const std::optional<Mark> sign = take_mark(rest);
  return sign && rest.empty() ? *sign : *find_cell_word(text);
}

bool is_spreadsheet_error(std::string_view text) {
  std::string_view name = text.substr(0, text.find_first_of(",;| \t"));
  if (name == "#N/A" || name == "#NV" || name == "#N/D") return true;
  if (!take_prefix(name, "#") || name.size() < 4 || !has_any_of(name.substr(name.size() - 1), "!?"))
    return false;
  return std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
}

std::optional<std::vector<std::uint64_t>> parse_row_integer(std::string_view text) {
  using Wide = __uint128_t;
  const int base = take_prefix(text, "0x") ? 16 : take_prefix(text, "0b") ? 2 : 10;
  if (text.empty() || text.size() > life::max_side) return std::nullopt;

  std::vector<std::uint64_t> words;
  while (!text.empty()) {
    const std::string_view digits = text.substr(0, 15);  // They fit a word in any of the bases.
    text.remove_prefix(digits.size());
    std::uint64_t value = 0;
    const char* const stop = std::from_chars(digits.data(), digits.data() + digits.size(), value, base).ptr;
    if (stop != digits.data() + digits.size()) return std::nullopt;

    std::uint64_t scale = 1;
    for (std::size_t i = 0; i < digits.size(); ++i) scale *= static_cast<std::uint64_t>(base);
    Wide carry = value;
    for (std::uint64_t& word : words) {
      carry += Wide{word} * scale;
      word = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
    if (carry != 0) words.push_back(static_cast<std::uint64_t>(carry));
  }
  return words;
}

}  // namespace client::patterns
