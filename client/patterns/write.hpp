#pragma once

// A board in each output format. The text formats read back as the same board.

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"

namespace client::patterns {

// Boards as SVG, PNG and animated GIF. A picture is the board and nothing else: a whole number of pixels to
// a cell, with no border.

struct PictureOptions {
  /// Pixels along a cell's side. 0 makes the picture about 600 pixels across.
  int scale = 0;
  /// Cells in a colour of their own, such as revived ones.
  std::vector<life::Cell> marked;
  /// What a screen reader says for an SVG.
  std::string title;
  int frames_per_second = 10;
};

/// These throw `BadInput` if the scale makes the picture too large.
[[nodiscard]] std::string to_svg(const life::Board& board, const PictureOptions& options = {});
[[nodiscard]] std::string to_png(const life::Board& board, const PictureOptions& options = {});

/// A GIF that loops, built a frame at a time.
class Animation {
 public:
  Animation(life::Size board, const PictureOptions& options);
  Animation(const Animation&) = delete;
  Animation& operator=(const Animation&) = delete;
  ~Animation();

  /// How many frames of this size can be encoded in about a minute.
  [[nodiscard]] std::uint64_t max_frames() const;

  /// Requires a board of the animation's size.
  void add(const life::Board& board, const std::vector<life::Cell>& marks = {});
  /// Call once, after at least one frame.
  [[nodiscard]] std::string finish();

 private:
  struct Encoder;
  std::unique_ptr<Encoder> encoder_;
};

/// A GIF is an `Animation`.
enum class Format { rle, cells, life106, grid, sheet, rows, svg, png };

/// Accepts a format's name or a common file extension, in upper or lower case.
[[nodiscard]] std::optional<Format> format_named(std::string_view name);

[[nodiscard]] std::string write(Format format, const life::Board& board, const life::Rule& rule,
                                const PictureOptions& picture = {});

struct DrawOptions {
  bool colour = false;
  /// Cells to highlight, such as revived ones. They get their own symbol, so colour is not needed.
  std::vector<life::Cell> marked;
  /// The available space, in characters. A larger board is drawn with smaller dots, and then scaled down.
  int columns = 160;
  int lines = 200;
};

/// The board as lines of UTF-8 for a terminal, with row and column numbers where there is room.
/// With `colour` it holds escape sequences.
[[nodiscard]] std::string draw(const life::Board& board, const DrawOptions& options = {});

}  // namespace client::patterns
