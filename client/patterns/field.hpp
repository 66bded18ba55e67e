#pragma once

// What one field of a table says, taken alone.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/patterns/marks.hpp"

namespace client::patterns {

/// Parses decimal, `0x` or `0b` into words, least significant first. Returns `nullopt` if it is not such a
/// number, or has far more digits than the widest row. The contract's rows stop at 256 bits; these do not.
[[nodiscard]] std::optional<std::vector<std::uint64_t>> parse_row_integer(std::string_view text);

/// A whole number, however a person or a program has written it.
struct Whole {
  /// As `parse_row_integer` takes them.
  std::string digits;
  bool negative = false;
  /// 1,285,901,477, or the same with points, apostrophes or spaces.
  bool grouped = false;
  /// 4.0 or 1.4e1, which has been through floating point.
  bool floating = false;
  /// 4.000, which `digits` takes for 4.
  bool may_be_thousands = false;
  /// How many digits stand before an exponent, if there is one.
  std::size_t precision = 0;
};

[[nodiscard]] std::optional<Whole> to_whole(std::string_view text);

struct Field {
  enum class Kind : std::uint8_t {
    empty,
    number,
    mark,     ///< X, or TRUE.
    drawing,  ///< Several marks, such as `.X.`
    word,     ///< Of a title, a name or a remark.
    bad,      ///< In the place of a value: NaN, #DIV/0!, 2.5.
  };

  explicit Field(std::string_view written);

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] bool is_empty() const { return is(Kind::empty); }
  [[nodiscard]] bool is_number() const { return is(Kind::number); }
  [[nodiscard]] bool is_drawn() const { return is(Kind::mark) || is(Kind::drawing); }
  [[nodiscard]] bool is_bit() const { return plain && (value == 0 || value == 1); }
  /// Whether a grid could hold it.
  [[nodiscard]] bool is_cell() const {
    return is_empty() || is(Kind::mark) || is_bit() || (plain && value == white);
  }
  /// How many cells it holds if it is a whole row, such as `0110` or `.XX.`. Otherwise 0.
  [[nodiscard]] std::size_t packed_width() const;
  /// Requires a mark.
  [[nodiscard]] Mark mark() const;

  /// A live cell in a picture's pixels.
  static constexpr std::int64_t white = 255;

  std::string text;
  Kind kind = Kind::empty;
  /// A number in decimal, with no leading zero and no thousands separator.
  bool plain = false;
  /// A number's value, or the maximum if it is too large for this type.
  std::int64_t value = 0;
};

/// `#DIV/0!` and its like, in any language.
[[nodiscard]] bool is_spreadsheet_error(std::string_view text);

}  // namespace client::patterns
