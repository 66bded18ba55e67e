#include "client/patterns/canvas.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace client::patterns {

void Box::extend(std::optional<Box>& box, const Box& more, const FileLine& line) {
  const Box old = box.value_or(more);
  box = {{std::min(old.first.x, more.first.x), std::min(old.first.y, more.first.y)},
         {std::max(old.last.x, more.last.x), std::max(old.last.y, more.last.y)}};
  const std::int64_t width = box->last.x - box->first.x + 1;
  const std::int64_t height = box->last.y - box->first.y + 1;
  if (board_size(width, height)) return;
  line.fail(fmt::format("the pattern is too large: it spans at least {0}x{1}, and the limit is {2}x{2}",
                        width, height, life::max_side));
}

void Canvas::fill(Pattern& pattern, const std::function<void(Canvas&)>& draw) {
  Canvas canvas;
  draw(canvas);
  if (!canvas.box_) return;
  pattern.corner = canvas.box_->first;
  canvas.cells_ = &pattern.cells.emplace(canvas.box_->size());
  draw(canvas);
}

void Canvas::add(const FileLine& line, Point start, std::int64_t length) {
  if (cells_ == nullptr) return Box::extend(box_, {start, {start.x + length - 1, start.y}}, line);
  const life::Cell first{static_cast<int>(start.x - box_->first.x),
                         static_cast<int>(start.y - box_->first.y)};
  for (int i = 0; i < length; ++i) cells_->set({first.x + i, first.y});
}

void refuse_as_too_large(const FileLine& line) {
  line.fail(fmt::format("the board is too large: the limit is {0}x{0}", life::max_side));
}

std::optional<life::Size> board_size(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > life::max_side) return std::nullopt;
  return life::Size{static_cast<int>(width), static_cast<int>(height)};
}

}  // namespace client::patterns
