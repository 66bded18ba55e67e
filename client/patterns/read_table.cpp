// A table is a grid of cells, row integers, or the coordinates of live cells.

#include "client/patterns/table.hpp"

namespace client::patterns {

void interpret(Table table, const FileLine& start, Reading& reading) {
  take_margins(table, start, reading.layout);
  const FileLine& top = table.rows[0].line;
  if (std::ranges::count(table.names, "population") > 0)
    top.fail(
        "this table counts each generation's population, and holds no board. Write one with --format sheet");
  const Columns used = columns_with(table.rows);
  if (used.empty()) top.fail("the table has labels, but no cells beside them");
  std::string_view title;
  FileLine line = reading.file;
  for (; !line.done() && line.number() < top.number(); line.advance()) {
    if (!made_of(line.text(), " \t,;\"")) title = line.text();
  }
  // A title or a comment may name two columns too, as in numpy's `# row col`.
  Columns axes = axes_named(table.names);
  const Match words = R"(^\W*(\w+)\W+(\w+)\W*$)"_re.find(title);
  if (axes.empty() && used.size() == 2) {
    for (const std::size_t n : axes_named({lowercase(words[1]), lowercase(words[2])}))
      axes.push_back(used[n]);
  }

  Layout layout = reading.layout;
  const bool is_open = layout == Layout::unknown || layout == Layout::live_x || layout == Layout::live_o;
  if (is_open) layout = axes.empty() ? layout_of(table, reading.file.up_to(line).onward()) : Layout::xy;
  if (layout == Layout::grid) return read_grid(table, reading);
  if (layout == Layout::rows || layout == Layout::column)
    return read_row_integers(table, layout == Layout::column, reading);
  if (table.names.empty()) refuse_numbers_above(table, true);
  if (is_open && axes.empty() && R"(^\pL+\s+\pL+$)"_re.test(title))
    reading.pattern.warn("{} was taken for a title. If it names the columns, call them x and y",
                         excerpt(title));
  if (axes.empty()) axes = {used[0], used.size() > 1 ? used[1] : used[0] + 1};
  if (!is_open && (axes[0] < axes[1]) != (layout == Layout::xy)) std::swap(axes[0], axes[1]);
  read_coordinates(table, axes[0], axes[1], reading);
}

}  // namespace client::patterns
