#pragma once

// A board in each output format. The text formats read back as the same board.

#include <optional>
#include <string>
#include <string_view>

#include "client/patterns/picture.hpp"
#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::patterns {

/// A GIF is an `Animation`.
enum class Format { rle, cells, life106, grid, sheet, rows, svg, png };

/// Accepts a format's name or a common file extension, in upper or lower case.
[[nodiscard]] std::optional<Format> format_named(std::string_view name);

[[nodiscard]] std::string write(Format format, const life::Board& board, const life::Rule& rule,
                                const PictureOptions& picture = {});

}  // namespace client::patterns
