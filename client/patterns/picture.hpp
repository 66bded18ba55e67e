#pragma once

// Boards as SVG, PNG and animated GIF. A picture is the board and nothing else: a whole number of pixels to
// a cell, with no border.

#include <memory>
#include <string>
#include <vector>

#include "contract/life/board.hpp"

namespace client::patterns {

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

}  // namespace client::patterns
