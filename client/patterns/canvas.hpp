#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "client/patterns/pattern.hpp"
#include "client/patterns/scanning.hpp"

namespace client::patterns {

/// A bounding box that grows. Both corners are inside it.
struct Box {
  Point first;
  Point last;

  /// Fails at `line` if the box outgrows the largest board.
  static void extend(std::optional<Box>& box, const Box& more, const FileLine& line);
  [[nodiscard]] life::Size size() const {
    return {static_cast<int>(last.x - first.x + 1), static_cast<int>(last.y - first.y + 1)};
  }
};

/// Where a reader puts live cells.
class Canvas {
 public:
  /// Runs `draw` twice: first to measure the pattern, and then, if it is within the size limit, to store its
  /// cells. So no input takes more memory than its board.
  static void fill(Pattern& pattern, const std::function<void(Canvas&)>& draw);

  /// Makes `length` cells alive, from `start` rightward. Requires a length of at least 1.
  void add(const FileLine& line, Point start, std::int64_t length = 1);

 private:
  std::optional<Box> box_;
  life::Board* cells_ = nullptr;
};

[[noreturn]] void refuse_as_too_large(const FileLine& line);

/// Returns `nullopt` if no board can have that size.
[[nodiscard]] std::optional<life::Size> board_size(std::int64_t width, std::int64_t height);

}  // namespace client::patterns
