#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "client/patterns/write.hpp"

namespace client::patterns {
namespace {

enum class Style { plain, faint, alive, marked };

/// Builds text, with an escape sequence only where the style changes.
class ColouredText {
 public:
  explicit ColouredText(bool colour) : colour_(colour) {}

  void put(Style style, std::string_view text) {
    constexpr std::array escapes{"\x1b[0m", "\x1b[0;2m", "\x1b[0;32m", "\x1b[0;1;33m"};
    if (colour_ && style != style_) text_ += escapes[static_cast<std::size_t>(style)];
    style_ = style;
    text_ += text;
  }
  void end_line() { put(Style::plain, "\n"); }
  [[nodiscard]] std::string take() { return std::move(text_); }

 private:
  bool colour_;
  Style style_ = Style::plain;
  std::string text_;
};

int divide_up(int dividend, int divisor) { return (dividend + divisor - 1) / divisor; }

constexpr int label_width = 4;

/// Two characters to a cell, which makes it about square.
void draw_large(ColouredText& out, const life::Board& board, const std::vector<life::Cell>& marked) {
  constexpr int label_spacing = 4;
  out.put(Style::faint, fmt::format("{:{}}0", "", label_width));
  for (int x = label_spacing; x < board.width(); x += label_spacing) {
    const int gap = 2 * label_spacing - static_cast<int>(std::to_string(x - label_spacing).size());
    out.put(Style::faint, fmt::format("{:{}}{}", "", gap, x));
  }
  out.end_line();
  for (int y = 0; y < board.height(); ++y) {
    out.put(Style::faint, fmt::format("{:{}} ", y, label_width - 1));
    for (int x = 0; x < board.width(); ++x) {
      if (std::ranges::count(marked, life::Cell{x, y}) != 0) {
        out.put(Style::marked, "<>");
      } else if (board.alive({x, y})) {
        out.put(Style::alive, "██");
      } else {
        out.put(Style::faint, x + 1 < board.width() ? "· " : "·");
      }
    }
    out.end_line();
  }
}

/// How a character divides into dots, and which character shows each set of them.
struct Font {
  life::Size dots;
  unsigned (*bit)(int x, int y);
  std::string (*glyph)(unsigned bits);
};

constexpr Font half_blocks{
    {1, 2},
    [](int, int y) { return 1U << y; },
    [](unsigned bits) { return std::string(std::array{" ", "▀", "▄", "█"}[bits]); },
};

constexpr Font braille{
    {2, 4},
    [](int x, int y) { return y < 3 ? 1U << (3 * x + y) : 0x40U << x; },
    [](unsigned bits) {  // U+2800 + bits, in UTF-8.
      return std::string{'\xe2', static_cast<char>(0xa0 | bits >> 6),
                         static_cast<char>(0x80 | (bits & 0x3f))};
    },
};

/// A dot stands for `zoom` by `zoom` cells, and shows if any of them is alive.
void draw_small(ColouredText& out, const life::Board& board, const std::vector<life::Cell>& marked,
                const Font& font, int zoom) {
  const int columns = divide_up(board.width(), font.dots.width * zoom);
  const int lines = divide_up(board.height(), font.dots.height * zoom);
  constexpr unsigned mark = 0x100;
  std::vector<std::vector<unsigned>> glyphs(lines, std::vector<unsigned>(columns));
  const auto glyph_at = [&](life::Cell cell) -> unsigned& {
    return glyphs.at(cell.y / zoom / font.dots.height).at(cell.x / zoom / font.dots.width);
  };
  life::for_each_live_cell(board, [&](life::Cell cell) {
    glyph_at(cell) |= font.bit(cell.x / zoom % font.dots.width, cell.y / zoom % font.dots.height);
  });
  for (const life::Cell cell : marked) glyph_at(cell) = mark;

  const auto draw_edge = [&](std::string_view left, std::string_view right) {
    for (int x = -1; x <= columns; ++x) out.put(Style::faint, x < 0 ? left : x < columns ? "─" : right);
    out.end_line();
  };
  draw_edge("┌", "┐");
  for (const auto& line : glyphs) {
    out.put(Style::faint, "│");
    for (const unsigned bits : line)
      out.put(bits == mark ? Style::marked : Style::alive, bits == mark ? "◆" : font.glyph(bits));
    out.put(Style::faint, "│");
    out.end_line();
  }
  draw_edge("└", "┘");
}

}  // namespace

std::string draw(const life::Board& board, const DrawOptions& options) {
  const auto zoom_for = [&](const Font& font) {
    constexpr int border = 2;
    return std::max(divide_up(board.width(), font.dots.width * std::max(1, options.columns - border)),
                    divide_up(board.height(), font.dots.height * std::max(1, options.lines - border)));
  };
  ColouredText out(options.colour);
  if (label_width + 2 * board.width() <= options.columns && board.height() < options.lines) {
    draw_large(out, board, options.marked);
  } else {
    const Font& font = zoom_for(half_blocks) == 1 ? half_blocks : braille;
    draw_small(out, board, options.marked, font, zoom_for(font));
  }
  return out.take();
}

}  // namespace client::patterns
