#include "client/patterns/place.hpp"

#include <algorithm>

#include "client/patterns/canvas.hpp"
#include "client/patterns/scanning.hpp"
#include "ledger/base/errors.hpp"

namespace client::patterns {
namespace {

using ledger::BadInput;

constexpr int margin = 32;

bool fits(life::Size inner, life::Size outer, Point corner = {}) {
  return corner.x >= 0 && corner.y >= 0 && corner.x + inner.width <= outer.width &&
         corner.y + inner.height <= outer.height;
}

Point centred(life::Size inner, life::Size outer) {
  return {outer.width / 2 - inner.width / 2, outer.height / 2 - inner.height / 2};
}

life::Size default_size(const Pattern& pattern) {
  if (pattern.torus) return *pattern.torus;
  const life::Size size = pattern.size();
  if (fits(size, usual_size)) return usual_size;
  return {std::min(size.width + 2 * margin, life::max_side),
          std::min(size.height + 2 * margin, life::max_side)};
}

/// If the file fixes the pattern's position on a board of this size, makes the whole board its frame.
void resolve_frame(Pattern& pattern, life::Size board) {
  if (pattern.origin && pattern.torus == board) {
    pattern.corner.x += board.width / 2 + pattern.origin->x;
    pattern.corner.y += board.height / 2 + pattern.origin->y;
    pattern.frame = board;
    if (fits(pattern.size(), board, pattern.corner) || !fits(pattern.size(), board)) return;
    throw BadInput("at the position that the file gives, the {}x{} pattern does not fit the {}x{} board",
                   pattern.size().width, pattern.size().height, board.width, board.height);
  }
  if (pattern.widest_row_line && pattern.frame->height == board.height) {
    pattern.corner.x += board.width - pattern.frame->width;
    pattern.frame = board;
    if (pattern.corner.x >= 0) return;
    FileLine("", *pattern.widest_row_line)
        .fail(
            "this row integer needs {0} columns, so the rows are {0}x{2}, but the board is {1}x{2}. If rows "
            "are missing, add them",
            board.width - pattern.corner.x, board.width, board.height);
  }
}

void mirror(Pattern& pattern) {
  life::Board mirrored(pattern.size());
  life::for_each_live_cell(*pattern.cells,
                           [&](life::Cell cell) { mirrored.set({mirrored.width() - 1 - cell.x, cell.y}); });
  if (pattern.frame) pattern.corner.x = pattern.frame->width - mirrored.width() - pattern.corner.x;
  pattern.cells = std::move(mirrored);
}

void turn_clockwise(Pattern& pattern) {
  life::Board turned(pattern.size().height, pattern.size().width);
  life::for_each_live_cell(*pattern.cells,
                           [&](life::Cell cell) { turned.set({turned.width() - 1 - cell.y, cell.x}); });
  if (pattern.frame) {
    pattern.corner = {pattern.frame->height - turned.width() - pattern.corner.y, pattern.corner.x};
    std::swap(pattern.frame->width, pattern.frame->height);
  }
  pattern.cells = std::move(turned);
}

void orient(Pattern& pattern, const Placement& placement) {
  if (placement.flip != Flip::none) mirror(pattern);
  const int turns = placement.quarter_turns + (placement.flip == Flip::top_bottom ? 2 : 0);
  for (int i = 0; i < turns % 4; ++i) turn_clockwise(pattern);
}

Point centred_corner(const Pattern& pattern, life::Size board) {
  if (!pattern.frame || !fits(*pattern.frame, board) ||
      !fits(pattern.size(), *pattern.frame, pattern.corner)) {
    return centred(pattern.size(), board);
  }
  const Point frame = centred(*pattern.frame, board);
  return {frame.x + pattern.corner.x, frame.y + pattern.corner.y};
}

}  // namespace

life::Board place(Pattern pattern, const Placement& placement) {
  life::Size size = placement.size.value_or(default_size(pattern));
  if (!pattern.cells) return life::Board(size);
  if (!placement.at) resolve_frame(pattern, size);
  orient(pattern, placement);
  size = placement.size.value_or(default_size(pattern));

  const life::Size own = pattern.size();
  if (!fits(own, size)) {
    throw BadInput("the pattern is {}x{}, which does not fit the {}x{} board", own.width, own.height,
                   size.width, size.height);
  }
  const Point corner = placement.at ? Point{placement.at->x, placement.at->y} : centred_corner(pattern, size);
  if (!fits(own, size, corner)) {
    throw BadInput("at row {}, column {}, the {}x{} pattern does not fit the {}x{} board", corner.y, corner.x,
                   own.width, own.height, size.width, size.height);
  }
  if (own == size) return std::move(*pattern.cells);

  life::Board board(size);
  life::for_each_live_cell(*pattern.cells, [&](life::Cell cell) {
    board.set({static_cast<int>(corner.x) + cell.x, static_cast<int>(corner.y) + cell.y});
  });
  return board;
}

life::Size parse_size(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX,");
  const auto width = to_integer(trim(text.substr(0, cross)));
  const auto height = cross == std::string_view::npos ? width : to_integer(trim(text.substr(cross + 1)));
  if (const auto size = board_size(width.value_or(0), height.value_or(0))) return *size;
  throw BadInput("{0} is not a size: give WxH, from 1x1 to the limit of {1}x{1}", excerpt(text),
                 life::max_side);
}

life::Cell parse_row_and_column(std::string_view text) {
  const std::size_t comma = text.find(',');
  const std::int64_t row = to_integer(trim(text.substr(0, comma))).value_or(-1);
  const std::int64_t column =
      comma == std::string_view::npos ? -1 : to_integer(trim(text.substr(comma + 1))).value_or(-1);
  if (board_size(column + 1, row + 1)) return {static_cast<int>(column), static_cast<int>(row)};
  throw BadInput("{} is not a place on a board: give ROW,COL, counted from 0", excerpt(text));
}

int parse_rotation(std::string_view text) {
  const auto degrees = to_integer(text);
  if (degrees && *degrees % 90 == 0) return static_cast<int>((*degrees / 90 % 4 + 4) % 4);
  throw BadInput("{} is not a rotation: give 90, 180 or 270 degrees, clockwise", excerpt(text));
}

Flip parse_flip(std::string_view text) {
  const std::string name = lowercase(text);
  if (name == "horizontal" || name == "h" || name == "x") return Flip::left_right;
  if (name == "vertical" || name == "v" || name == "y") return Flip::top_bottom;
  throw BadInput("{} is not a flip: give horizontal (left to right) or vertical", excerpt(text));
}

}  // namespace client::patterns
