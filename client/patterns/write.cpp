#include "client/patterns/write.hpp"

#include <fmt/format.h>

#include <array>
#include <iterator>

#include "client/patterns/rules.hpp"
#include "client/patterns/scanning.hpp"
#include "contract/rows.hpp"

namespace client::patterns {
namespace {

/// Joins equal tags into runs, and runs into lines of the customary length.
class RunWriter {
 public:
  explicit RunWriter(std::string header) : text_(std::move(header)), line_start_(text_.size()) {}

  void add(char tag, int count) {
    if (count == 0) return;
    if (tag != tag_) flush();
    tag_ = tag;
    count_ += count;
  }

  [[nodiscard]] std::string finish() {
    add('!', 1);
    flush();
    return std::move(text_ += '\n');
  }

 private:
  void flush() {
    constexpr std::size_t line_length = 70;
    if (count_ == 0) return;
    const fmt::format_int digits(count_);
    const std::size_t digit_count = count_ > 1 ? digits.size() : 0;
    if (text_.size() - line_start_ + digit_count >= line_length) line_start_ = (text_ += '\n').size();
    text_.append(digits.data(), digit_count) += tag_;
    count_ = 0;
  }

  std::string text_;
  std::size_t line_start_;
  char tag_ = 0;
  int count_ = 0;
};

/// The header has both the size of the torus and the position, so that a reader that uses either one puts
/// each cell back where it was.
std::string to_rle(const life::Board& board, const life::Rule& rule) {
  RunWriter runs(fmt::format("#CXRLE Pos={},{}\nx = {}, y = {}, rule = {}\n", -(board.width() / 2),
                             -(board.height() / 2), board.width(), board.height(),
                             spell(rule, board.size())));
  life::Cell pen;
  life::for_each_live_cell(board, [&](life::Cell cell) {
    runs.add('$', cell.y - pen.y);
    runs.add('b', cell.y == pen.y ? cell.x - pen.x : cell.x);
    runs.add('o', 1);
    pen = {cell.x + 1, cell.y};
  });
  return runs.finish();
}

/// Appends a table of the board to `text`. Each cell is written as `dead`, and a live cell then gets `alive`
/// as its first character.
std::string tabulate(std::string text, const life::Board& board, std::string_view dead, char alive,
                     std::string_view separator) {
  std::string row(dead);
  for (int x = 1; x < board.width(); ++x) row.append(separator).append(dead);
  row += '\n';

  const std::size_t start = text.size();
  text.reserve(start + row.size() * board.height());
  for (int y = 0; y < board.height(); ++y) text += row;
  life::for_each_live_cell(board, [&](life::Cell cell) {
    text[start + row.size() * cell.y + (dead.size() + separator.size()) * cell.x] = alive;
  });
  return text;
}

std::string to_cells(const life::Board& board, const life::Rule& rule) {
  return tabulate(fmt::format("!Rule: {}\n", spell(rule, board.size())), board, ".", 'O', "");
}

std::string to_grid(const life::Board& board, std::string_view separator) {
  // One row or column of whole numbers would read back as row integers.
  return tabulate("", board, board.width() == 1 || board.height() == 1 ? "0.0" : "0", '1', separator);
}

std::string to_life106(const life::Board& board, const life::Rule& rule) {
  std::string text = fmt::format("#Life 1.06\n#R {}\n", spell(rule, board.size()));
  life::for_each_live_cell(board, [&](life::Cell cell) {
    fmt::format_to(std::back_inserter(text), "{} {}\n", cell.x - board.width() / 2,
                   cell.y - board.height() / 2);
  });
  return text;
}

std::string to_rows(const life::Board& board) {
  std::string text;
  for (int y = 0; y < board.height(); ++y) text.append(contract::to_decimal(board.row(y))) += ' ';
  text.back() = '\n';
  return text;
}

}  // namespace

std::optional<Format> format_named(std::string_view name) {
  constexpr auto names = std::to_array<std::pair<std::string_view, Format>>({
      {"rle", Format::rle},
      {"cells", Format::cells},
      {"plaintext", Format::cells},
      {"life106", Format::life106},
      {"life", Format::life106},
      {"lif", Format::life106},
      {"grid", Format::grid},
      {"dat", Format::grid},
      {"sheet", Format::sheet},
      {"rows", Format::rows},
      {"svg", Format::svg},
      {"png", Format::png},
  });
  for (const auto& [known, format] : names) {
    if (known == lowercase(name)) return format;
  }
  return std::nullopt;
}

std::string write(Format format, const life::Board& board, const life::Rule& rule,
                  const PictureOptions& picture) {
  switch (format) {
    case Format::rle:
      return to_rle(board, rule);
    case Format::cells:
      return to_cells(board, rule);
    case Format::life106:
      return to_life106(board, rule);
    case Format::grid:
      return to_grid(board, " ");
    case Format::sheet:
      return to_grid(board, ",");
    case Format::rows:
      return to_rows(board);
    case Format::svg:
      return to_svg(board, picture);
    case Format::png:
      break;
  }
  return to_png(board, picture);
}

}  // namespace client::patterns
