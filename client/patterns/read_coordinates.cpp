// A table with one live cell on each line.

#include "client/patterns/table.hpp"

namespace client::patterns {

/// The first may be if all others fit within it. If it is like a cell, they must fit when counted from 0. Any
/// of the first three may be if it is far from those below, and is their count, exceeds them, or is pandas'
/// `0 1`.
std::size_t count_size_lines(Rows rows) {
  const Fields values = values_of(rows);
  std::vector<Point> pairs;
  for (std::size_t n = 1; n < values.size(); n += 2)
    pairs.push_back({values[n - 1].get().value, values[n].get().value});
  const auto descends = [&](auto axis) { return std::ranges::is_sorted(pairs, std::greater(), axis); };
  for (std::size_t n = 0; n < 3 && n + 1 < pairs.size(); ++n) {
    const std::span rest = std::span(pairs).subspan(n + 1);
    const std::int64_t a = pairs[n].x;
    const std::int64_t b = pairs[n].y;
    const auto within = [&](std::int64_t wide, std::int64_t high) {
      return std::ranges::all_of(rest, [&](Point cell) { return cell.x <= wide && cell.y <= high; });
    };
    const auto is_close = [&](Point cell) { return std::abs(cell.x - a) <= 2 && std::abs(cell.y - b) <= 2; };
    const bool is_near = std::ranges::any_of(rest, is_close);
    const bool is_like_cell = std::min(a, b) < 2 || (is_near && (descends(&Point::x) || descends(&Point::y)));
    const Point last = is_like_cell ? Point{a - 1, b - 1} : pairs[n];
    if (n == 0 && std::min(a, b) > 0 && (within(last.x, last.y) || within(last.y, last.x))) return 1;
    if (is_near) break;
    const bool is_count = a == std::ssize(rest) || b == std::ssize(rest) || (a == 0 && b == 1);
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
        n >= table.names.size() || "live|^(state|status|value|cell)$"_re.test(table.names[n]);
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
  if (const std::size_t sizes = used.size() == 2 ? count_size_lines(table.rows) : 0; sizes > 0)
    pattern.warn("line {} was taken for a cell, but may be a size{}", table.rows[sizes - 1].last,
                 Remedies{{}, table.skip_to(sizes - 1)}.text());
  const auto is_negative = [](const Field& field) { return field.value < 0; };
  const Rows end = Rows(table.rows).last(1);
  if (std::ranges::count_if(values_of(table.rows), is_negative) == 2 &&
      all(end, [](const Field& field) { return field.value == -1; }))
    pattern.warn("the last pair, -1 -1, was taken for a cell, but may mark the end");
  const std::string cells = ledger::counted(pattern.cells ? pattern.cells->population() : 0, "cell");
  pattern.read_as =
      table.describe(fmt::format("the {} of {}", across < down ? "x and y" : "row and column", cells));
  pattern.origin = Point{};
}

}  // namespace client::patterns
