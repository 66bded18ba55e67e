#include "client/patterns/table.hpp"

namespace client::patterns {
namespace {

/// Gives each cell a field, if rows are packed or the board is on one line. Otherwise returns no rows.
std::vector<Row> unfolded(Rows rows, bool is_chosen, FieldPool& pool) {
  std::vector<Row> cells;
  for (const Row& row : packed_width(rows) > 0 ? rows : Rows()) {
    for (const Field& field : row.values()) {
      if (field.text.size() > std::size_t{4} * life::max_side) refuse_as_too_large(row.line);
      Fields& fields = cells.emplace_back(Row{row.line_of(field)}).fields;
      for (std::string_view rest = field.text; !rest.empty();)
        fields.emplace_back(pool.make(take_character(rest)));
    }
  }
  const Fields& all_cells = rows[0].fields;
  const auto side = static_cast<std::ptrdiff_t>(side_of(all_cells.size()));
  if (!cells.empty() || rows.size() > 1 || !is_chosen || all_cells.size() <= most_unfolded) return cells;
  for (auto at = all_cells.begin(); std::ssize(cells) < side; at += side)
    cells.push_back({rows[0].line, 0, {at, at + side}});
  return cells;
}

void require_same_widths(const Table& table, Rows rows, std::size_t columns) {
  std::vector<std::size_t> widths;
  for (const Row& row : rows) widths.push_back(row.width());
  std::ranges::sort(widths);
  const std::size_t usual = widths[widths.size() / 2];
  const auto odd = std::ranges::find_if(rows, [&](const Row& row) { return row.width() != usual; });
  if (odd == rows.end() && usual == columns) return;
  const Row& row = odd == rows.end() ? rows[0] : *odd;
  doubt(row.line, {{Layout::grid}, table.heading_at(row)}, "this row has {}, and the grid has {} columns",
        ledger::counted(row.width(), "cell"), odd == rows.end() ? columns : usual);
}

}  // namespace

/// If dead cells are written explicitly, empty rows and columns are padding. Otherwise they are dead cells.
void read_grid(const Table& table, Reading& reading) {
  const bool is_chosen = reading.layout == Layout::grid;
  FieldPool pool;
  const std::vector<Row> cells = unfolded(table.rows, is_chosen, pool);
  const Rows rows = cells.empty() ? table.rows : cells;
  const std::int64_t live_number = any(rows, &Field::is_one) ? 1 : 255;
  Legend legend{reading.layout};
  const auto is_alive = [&](const Row& row, const Field& field) {
    table.require_value(row, field);
    if (field.kind == Field::Kind::drawing)
      row.line_of(field).fail("{} is not one cell", excerpt(field.text));
    if (field.is_number() && !field.is_zero() && field.value != live_number && !is_chosen)
      doubt(row.line_of(field), {{Layout::grid, Layout::rows}, table.heading_at(row)},
            "{} in a grid is neither 0 nor 1", excerpt(field.text));
    const std::string_view number = field.is_zero() ? "0" : field.is_one() || is_chosen ? "1" : "255";
    return field.is_filled() &&
           legend.is_alive(row.line_of(field), field.is_number() ? number : field.text, !field.is_zero());
  };
  for (const Row& row : rows) {
    for (const Field& field : row.fields) is_alive(row, field);
  }

  const Columns columns =
      columns_with(rows, [&](const Field& field) { return field.is_filled() || legend.dead.empty(); });
  const bool counts_empty = legend.dead.empty() && !columns_with(rows, &Field::is_empty).empty();
  if (!counts_empty && !is_chosen) require_same_widths(table, rows, columns.size());
  // An editor that strips the tabs from the ends of lines leaves nothing of an empty row.
  const auto is_short = [&](const Row& row) { return row.fields.size() < columns.size(); };
  const bool counts_lines = table.separator == '\t' && std::ranges::any_of(rows, is_short);
  Pattern& pattern = reading.pattern;
  Canvas::fill(pattern, [&](Canvas& canvas) {
    std::size_t y = 0;
    for (std::size_t n = 0; n < rows.size(); ++n, ++y) {
      if (counts_empty)
        y += counts_lines && n > 0 ? rows[n].line.number() - rows[n - 1].last - 1 : rows[n].empties;
      for (Point at{0, static_cast<std::int64_t>(y)}; const std::size_t column : columns) {
        if (is_alive(rows[n], rows[n].at(column))) canvas.add(rows[n].line, at);
        ++at.x;
      }
    }
    set_shape(rows.back().line, pattern, columns.size(), y + (counts_empty ? table.empties_below : 0));
  });

  if (!counts_empty) table.check_gap(pattern, columns.size() > 2 ? columns.size() : 0);
  if (columns.back() - columns.front() >= columns.size())
    pattern.warn("an empty column between others was left out");
  // Life 1.06 without its header looks the same, if its cells are those of a block at the origin.
  if (!is_chosen && table.names.empty() && columns.size() == 2 && legend.dead == "0" && cells.empty() &&
      (rows.size() == 3 || rows.size() == 4))
    pattern.warn("these may be the x and y of cells{}", Remedies{{Layout::xy}}.text());
  const std::string size = fmt::format("{}x{}", pattern.frame->width, pattern.frame->height);
  const std::string mark = legend.live.empty() || legend.live == "1" ? "" : legend.live + " for alive";
  pattern.read_as = table.describe(fmt::format("{} {} grid", "^(8|11x|18x)"_re.test(size) ? "an" : "a", size),
                                   counts_empty ? "empty cells for dead ones" : mark);
}

}  // namespace client::patterns
