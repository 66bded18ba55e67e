#pragma once

// Puts a pattern on a board. Nothing is ever clipped or wrapped: what does not fit is a `BadInput`.

#include <optional>
#include <string_view>

#include "client/patterns/pattern.hpp"

namespace client::patterns {

inline constexpr life::Size usual_size{32, 32};

enum class Flip { none, left_right, top_bottom };

struct Placement {
  /// The default is the file's size, or else 32x32 if the pattern fits, or else the pattern with a margin.
  std::optional<life::Size> size;
  /// Where the top left of the live cells goes, after rotation. By default the file's frame is centred.
  std::optional<life::Cell> at;
  /// Clockwise, after the flip.
  int quarter_turns = 0;
  Flip flip = Flip::none;
};

[[nodiscard]] life::Board place(Pattern pattern, const Placement& placement = {});

/// Parses `WxH`, or one number for a square. All these parsers throw `BadInput`.
[[nodiscard]] life::Size parse_size(std::string_view text);
/// `ROW,COL`.
[[nodiscard]] life::Cell parse_row_and_column(std::string_view text);
/// Converts degrees clockwise to quarter turns.
[[nodiscard]] int parse_rotation(std::string_view text);
[[nodiscard]] Flip parse_flip(std::string_view text);

}  // namespace client::patterns
