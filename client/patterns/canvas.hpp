#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>

#include "client/patterns/pattern.hpp"
#include "client/patterns/scanning.hpp"

namespace client::patterns {

/// Returns `nullopt` if no board can have that size.
[[nodiscard]] inline std::optional<life::Size> board_size(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > life::max_side) return std::nullopt;
  return life::Size{static_cast<int>(width), static_cast<int>(height)};
}

/// A bounding box that grows. Both corners are inside it.
struct Box {
  Point first;
  Point last;

  /// Fails at `line` if the box outgrows the largest board.
  static void extend(std::optional<Box>& box, const Box& more, const FileLine& line) {
    const Box old = box.value_or(more);
    box = {{std::min(old.first.x, more.first.x), std::min(old.first.y, more.first.y)},
           {std::max(old.last.x, more.last.x), std::max(old.last.y, more.last.y)}};
    const std::int64_t width = box->last.x - box->first.x + 1;
    const std::int64_t height = box->last.y - box->first.y + 1;
    if (board_size(width, height)) return;
    line.fail("the pattern is too large: it spans at least {0}x{1}, and the limit is {2}x{2}", width, height,
              life::max_side);
  }

  [[nodiscard]] life::Size size() const {
    return {static_cast<int>(last.x - first.x + 1), static_cast<int>(last.y - first.y + 1)};
  }
};

/// Where a reader puts live cells.
class Canvas {
 public:
  /// Runs `draw` twice: first to measure the pattern, and then, if it is within the size limit, to store its
  /// cells. So no input takes more memory than its board.
  static void fill(Pattern& pattern, const std::function<void(Canvas&)>& draw) {
    Canvas canvas;
    draw(canvas);
    if (!canvas.box_) return;
    pattern.corner = canvas.box_->first;
    canvas.cells_ = &pattern.cells.emplace(canvas.box_->size());
    draw(canvas);
  }

  /// Makes `length` cells alive, from `start` rightward. Requires a length of at least 1.
  void add(const FileLine& line, Point start, std::int64_t length = 1) {
    if (cells_ == nullptr) return Box::extend(box_, {start, {start.x + length - 1, start.y}}, line);
    const life::Cell first{static_cast<int>(start.x - box_->first.x),
                           static_cast<int>(start.y - box_->first.y)};
    for (int i = 0; i < length; ++i) cells_->set({first.x + i, first.y});
  }

 private:
  std::optional<Box> box_;
  life::Board* cells_ = nullptr;
};

[[noreturn]] inline void refuse_as_too_large(const FileLine& line) {
  line.fail("the board is too large: the limit is {0}x{0}", life::max_side);
}

/// Sets the frame and the torus, or fails at `line`.
inline void set_shape(const FileLine& line, Pattern& pattern, std::size_t width, std::size_t height) {
  pattern.frame = pattern.torus =
      board_size(static_cast<std::int64_t>(width), static_cast<std::int64_t>(height));
  if (!pattern.frame) refuse_as_too_large(line);
}

}  // namespace client::patterns
