#include "client/patterns/field.hpp"

#include "contract/life/board.hpp"

namespace client::patterns {
namespace {

/// Leaves the digits empty if the text is not a whole number. The suffixes are those of C and JavaScript.
void read_number(std::string_view text, Field& field) {
  field.digits = R"((?i)^(0x[\da-f]+|0b[01]+|\d+)[uln]*$)"_re.find(text)[1];
  const Match parts = R"((?i)^(\d+)(?:\.(\d*)|,(\d+))?(?:e([+-]?[0-2]?\d?\d))?$)"_re.find(text);
  if (field.digits.empty() && parts) {
    std::string all = fmt::format("{}{}{}", parts[1], parts[2], parts[3]);
    const auto length =
        static_cast<std::size_t>(std::max(std::ssize(parts[1]) + to_integer(parts[4]).value_or(0), 0L));
    field.floating = all.find_first_not_of('0', length) == npos;
    all.resize(std::max<std::size_t>(length, 1), '0');
    if (field.floating) field.digits = all;
  }
  field.plain = !field.digits.empty() && !"^0[^.,eE]"_re.test(text);
  const Match groups =
      R"(^([1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:[' _]\d{3})+))(?:[.,]00?)?$)"_re.find(text);
  field.grouped = field.digits.empty() && groups;
  if (field.grouped) field.digits = R"(\D)"_re.replace(std::string(groups[1]));
}

/// Whether text was meant as a value, unlike a word, a date or a size such as 5x5.
bool is_bad_value(std::string_view text) {
  return R"((?i)^[+-]*(nan|n/?a|<na>|null|none|nil|undefined|inf|infinity|\?|[０-９].*|0x.*|[o01]+|)"
         R"(\.?\d([\da-f]*|[^a-z]*([a-z][^a-z]*)?))$)"_re.test(text) &&
         !R"(^[1-9]\d* ?x ?\d+$|\d[-/:]\d+[-/:])"_re.test(text);
}

}  // namespace

Field::Field(std::string_view written, std::size_t in_line) : line(in_line) {
  const std::string unquoted =
      R"re((?s)^"(.*)"$|^'(.*?)'?$)re"_re.replace(std::string(trim(written)), R"(\1\2)");
  text = trim(unquoted);
  quoted = text != trim(written);
  if (text.empty()) return;
  if (text.size() <= life::max_side + 2)
    read_number(std::string_view(text).substr(starts_with_any(text, "+-") ? 1 : 0), *this);
  const bool is_drawing =
      digits.empty() && R"(^([oxOX]|[^\pL\pN=])+$)"_re.test(text) && are_marks(" "_re.replace(text));
  if (!digits.empty()) {
    kind = Kind::number;
    const std::vector<std::uint64_t> words = parse_row_integer(digits);
    value = words.size() > 1 ? most_exact
            : words.empty()  ? 0
                             : static_cast<std::int64_t>(std::min<std::uint64_t>(words[0], most_exact));
    if (text[0] == '-') value = -value;
  } else if (is_drawing && has_any_of(unquoted, " ")) {
    // Blanks in a row of marks may be dead cells.
    kind = Kind::bad;
    text = unquoted;
  } else if (is_dead_mark(text) || "(?i)^(f|no|dead|false|falsch|faux|falso|onwaar)$"_re.test(text)) {
    kind = Kind::mark;
  } else if (is_drawing && !"^.$"_re.test(text)) {
    kind = Kind::drawing;
  } else if (is_drawing || "(?i)^(t|yes|alive|true|wahr|vrai|vero|verdadei?ro|waar)$"_re.test(text)) {
    kind = Kind::mark;
    value = 1;
  } else {
    kind = is_spreadsheet_error(text) || is_bad_value(text) ? Kind::bad : Kind::word;
  }
}

const Field& FieldPool::make(std::string_view written, std::size_t line) {
  if (known_.size() > life::max_side) known_.clear();
  const Field*& field = known_[written];
  if (field == nullptr || field->line != line) field = &fields_.emplace_back(written, line);
  return *field;
}

std::vector<std::uint64_t> parse_row_integer(std::string_view digits) {
  const int base = take_prefix(digits, "0x") ? 16 : take_prefix(digits, "0b") ? 2 : 10;
  std::vector<std::uint64_t> words;
  while (!digits.empty()) {
    const std::string_view piece = take(digits, 15);  // They fit a word in any of the bases.
    std::uint64_t value = 0;
    std::from_chars(piece.data(), piece.data() + piece.size(), value, base);
    std::uint64_t scale = 1;
    for (std::size_t i = 0; i < piece.size(); ++i) scale *= static_cast<std::uint64_t>(base);
    __uint128_t carry = value;
    for (std::uint64_t& word : words) {
      carry += __uint128_t{word} * scale;
      word = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
    if (carry != 0) words.push_back(static_cast<std::uint64_t>(carry));
  }
  return words;
}

}  // namespace client::patterns
