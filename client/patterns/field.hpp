#pragma once

// What one field of a table says, taken alone.

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "client/patterns/marks.hpp"

namespace client::patterns {

/// From here on, a double does not hold every integer.
inline constexpr std::int64_t most_exact = std::int64_t{1} << 53;

struct Field {
  /// A mark is X or TRUE, a drawing is `.X.`, and a bad field is an invalid value such as NaN.
  enum class Kind : std::uint8_t { empty, number, mark, drawing, word, bad };

  /// Takes the field as it is written. A spreadsheet may put an apostrophe before text.
  explicit Field(std::string_view written, std::size_t in_line = 0);

  [[nodiscard]] bool is_empty() const { return kind == Kind::empty; }
  [[nodiscard]] bool is_filled() const { return kind != Kind::empty; }
  [[nodiscard]] bool is_number() const { return kind == Kind::number; }
  [[nodiscard]] bool is_word() const { return kind == Kind::word; }
  [[nodiscard]] bool is_drawn() const { return kind == Kind::mark || kind == Kind::drawing; }
  [[nodiscard]] bool is_zero() const { return value == 0; }
  [[nodiscard]] bool is_one() const { return value == 1; }
  [[nodiscard]] bool is_bit() const { return plain && (value == 0 || value == 1); }
  [[nodiscard]] bool is_bits() const { return made_of(text, "01"); }
  /// 255 is a live cell in a picture's pixels.
  [[nodiscard]] bool is_cell() const { return is_drawn() || is_bit() || value == 255; }

  std::string text;
  Kind kind = Kind::empty;
  /// A number's, up to `most_exact`. A live mark's is 1.
  std::int64_t value = 0;
  /// A number as `parse_row_integer` takes it.
  std::string digits;
  /// A number in decimal, with no leading zero and no thousands separator.
  bool plain = false;
  /// 4.0 or 1.4e1, which has been through floating point.
  bool floating = false;
  /// 1,285,901,477, or the same with points, apostrophes or spaces.
  bool grouped = false;
  bool quoted = false;
  /// In an array, whose rows may span lines. Otherwise 0.
  std::size_t line;
};

/// Owns fields. A large grid has millions, and few different ones.
class FieldPool {
 public:
  /// The text must outlive the pool.
  const Field& make(std::string_view written, std::size_t line = 0);

 private:
  std::deque<Field> fields_;
  std::unordered_map<std::string_view, const Field*> known_;
};

/// Parses a field's digits into words, least significant first. The contract's rows stop at 256 bits.
[[nodiscard]] std::vector<std::uint64_t> parse_row_integer(std::string_view digits);

/// `#DIV/0!` and its like, in any language.
[[nodiscard]] inline bool is_spreadsheet_error(std::string_view text) {
  return R"(^#(N/[AD]|NV|[^a-z,;|\s]{3,}[!?])([,;|\s]|$))"_re.test(text);
}

}  // namespace client::patterns
