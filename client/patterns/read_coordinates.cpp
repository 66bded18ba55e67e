// A table with one live cell on each line.

#include "client/patterns/table.hpp"

namespace client::patterns {

/// The first may be if all others fit within it. Any of the first three may be if it is far from those below,
/// and is their count or exceeds them.
std::size_t count_size_lines(Rows rows) {
  std::vector<Point> pairs;
  for (const Row& row : rows) {
    const Row pair{.fields = row.values()};
    pairs.push_back({pair.at(0).value, pair.at(1).value});
  }
  for (std::size_t n = 0; n < 3 && n + 1 < pairs.size(); ++n) {
    const std::span rest = std::span(pairs).subspan(n + 1);
    const std::int64_t a = pairs[n].x;
    const std::int64_t b = pairs[n].y;
    const auto within = [&](std::int64_t wide, std::int64_t high) {
      return std::ranges::all_of(rest, [&](Point cell) { return cell.x <= wide && cell.y <= high; });
    };
    if (n == 0 && std::min(a, b) > 1 && (within(a, b) || within(b, a))) return 1;
    if (std::ranges::any_of(
            rest, [&](Point cell) { return std::abs(cell.x - a) <= 2 && std::abs(cell.y - b) <= 2; }))
      break;
    const bool is_count = a == std::ssize(rest) || b == std::ssize(rest);
    if (rest.size() > 2 && (is_count || within(std::max(a, b), std::max(a, b)))) return n + 1;
  }
  return 0;
}

/// A third column may give the cell's state. Any other may be an index or stay the same, as a generation
/// does.
void read_coordinates(const Table& table, std::size_t across, std::size_t down, Reading& reading) {
  const Columns used = columns_with(table.rows);
  std::size_t state = npos;
  Columns fixed;
  for (const std::size_t n : used) {
    if (n == across || n == down) continue;
    const bool is_state =
        n >= table.names.size() || "^(alive|live|state|status|value|cell)$"_re.test(table.names[n]);
    if (is_state && state == npos) {
      state = n;
    } else if (step_of(column_of(table.rows, n)) != 1) {
      fixed.push_back(n);
    }
  }
  Pattern& pattern = reading.pattern;
  Legend legend{reading.layout};
  Canvas::fill(pattern, [&](Canvas& canvas) {
    for (const Row& row : table.rows) {
      const Field& x = row.at(across);
      const Field& y = row.at(down);
      const auto is_extra = [&](std::size_t n) { return n >= table.names.size() && row.at(n).is_filled(); };
      if (!x.plain || !y.plain || std::max(std::abs(x.value), std::abs(y.value)) == most_exact ||
          std::ranges::any_of(fixed, is_extra))
        row.line.fail("expected x and y, two whole numbers, not {}", excerpt(row.line.text()));
      for (const std::size_t n : fixed) {
        if (n < table.names.size() && row.at(n).text != table.rows[0].at(n).text)
          row.line.fail("{} varies, so there may be several boards", excerpt(table.names[n]));
      }
      const Field& cell = row.at(state);
      if (state != npos && cell.kind != Field::Kind::mark && !cell.is_bit())
        row.line.fail("{} does not say whether the cell is alive", excerpt(cell.text));
      if (state == npos || legend.is_alive(row.line, cell.text, cell.is_one()))
        canvas.add(row.line, {x.value, y.value});
    }
  });
  table.check_gap(pattern);
  if (const std::size_t sizes = table.names.empty() ? count_size_lines(table.rows) : 0; sizes > 0) {
    const std::size_t last = table.rows[sizes - 1].last;
    pattern.warn("line {} was taken for a cell, but may be a size{}", last, Remedies{{}, last}.text());
  }
  const std::string cells = ledger::counted(pattern.cells ? pattern.cells->population() : 0, "cell");
  pattern.read_as =
      table.describe(fmt::format("the {} of {}", across < down ? "x and y" : "row and column", cells));
  pattern.origin = Point{};
}

}  // namespace client::patterns
