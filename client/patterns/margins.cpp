// Removes what surrounds a table's values: headings, a header row, columns of text, a size and an index.

#include "client/patterns/table.hpp"

namespace client::patterns {
namespace {

bool is_index_name(std::string_view name) { return "^(#|row|index|id|unnamed: 0)?$"_re.test(name); }
bool is_value(const Field& field) { return field.is_number() || field.is_drawn(); }
bool counts_up(Rows rows, std::size_t column) { return step_of(column_of(rows, column)) == 1; }
bool has_number(const Row& row) { return any({&row, 1}, &Field::is_number); }

bool only_cells(Rows rows, std::size_t but = npos) {
  const Columns others =
      columns_with(rows, [](const Field& field) { return field.is_filled() && !field.is_cell(); });
  return others.empty() || others == Columns{but};
}

std::vector<std::string> names_in(const Row& row) {
  std::vector<std::string> names;
  for (const Field& field : row.fields) names.push_back(lowercase(field.text));
  return names;
}

/// Whether words in that column can be labels or remarks. Between blanks, only the first column can be.
bool holds_text(const Table& table, const Columns& of_values, std::size_t column) {
  return !std::ranges::binary_search(of_values, column) && (table.separator != ' ' || column == 0);
}

/// A heading has no values, or has words in the columns where the rows have values.
std::size_t count_headings(const Table& table) {
  // Above numbers, an x is a name and a dash is a unit.
  const Rows numbers(std::ranges::find_if(table.rows, has_number), table.rows.end());
  const bool marks_count = numbers.empty() || any(numbers, &Field::is_drawn);
  const auto counts = [&](const Field& field) { return marks_count ? is_value(field) : field.is_number(); };
  const Columns columns = columns_with(table.rows, counts);
  const auto is_row = [&](const Row& row) {
    int values = 0;
    int words = 0;
    for (std::size_t n = 0; n < row.fields.size(); ++n) {
      if (counts(row.at(n)) || row.at(n).kind == Field::Kind::bad) ++values;
      if (row.at(n).is_word() && !holds_text(table, columns, n)) ++words;
    }
    return values >= (words > 0 ? std::max(words, 2) : 1) && axes_named(names_in(row)).empty();
  };
  return std::ranges::find_if(table.rows, is_row) - table.rows.begin();
}

/// The header is the heading that names the axes, or else the last that is as wide as the table.
void take_headings(Table& table, const FileLine& start) {
  const std::size_t count = count_headings(table);
  if (count == table.rows.size())
    start.fail("{} is not a pattern: it has no numbers or cells", excerpt(start.text()));
  const Row& top = table.rows[count];
  const bool is_labelled = counts_up(table.from(count), 0) || top.at(0).is_word();
  for (const Row& heading : Rows(table.rows).first(count)) {
    const bool is_settled = !axes_named(table.names).empty();
    if (is_settled && has_number(heading))
      heading.line.fail("{} is below the header, but is not a row of values", excerpt(heading.line.text()));
    std::vector<std::string> names = names_in(heading);
    // R and pandas leave out the corner above an index.
    if (names.size() + 1 == top.fields.size() && is_labelled) names.emplace(names.begin());
    const bool is_wide = names.size() == top.fields.size() && heading.width() + 1 >= top.width() &&
                         (heading.width() > 1 || names[0].empty());
    // Any title has blanks between its words.
    const bool is_known = table.separator != ' ' || is_index_name(names[0]) || !axes_named(names).empty();
    if (is_wide && is_known && !has_number(heading) && !is_settled) table.names = names;
  }
  table.drop_rows(count);
  if (count > (table.names.empty() ? 0 : 1)) table.margins.emplace_back("a heading");
  if (!table.names.empty()) table.margins.emplace_back("a header row");
}

void take_text_columns(Table& table) {
  const auto is_stray = [](const Row& row) { return std::ranges::all_of(row.fields, &Field::is_word); };
  if (table.rows.size() + table.names.size() < 2 || std::ranges::any_of(table.rows, is_stray)) return;
  const Columns of_values = columns_with(table.rows, is_value);
  Columns of_text = columns_with(table.rows, &Field::is_word);
  std::erase_if(of_text, [&](std::size_t n) { return !holds_text(table, of_values, n); });
  if (of_text.empty() || of_values.empty() || of_text.size() > 16) return;
  std::for_each(of_text.rbegin(), of_text.rend(), [&](std::size_t column) { table.drop_column(column); });
  table.margins.emplace_back(of_text.size() == 1 ? "a column of text" : "columns of text");
}

/// Takes the first lines if they state the size of the grid, the pairs or the row integers below them.
bool take_size(Table& table, std::size_t lines) {
  const Rows rows = table.from(lines);
  const Fields size = rows.size() < 2 ? Fields() : values_of(Rows(table.rows).first(lines));
  if (size.empty() || size.size() > 3 || !std::ranges::all_of(size, &Field::plain)) return false;
  const auto side = [&](std::size_t n) {
    return static_cast<std::size_t>(size[n % size.size()].get().value);
  };
  const auto [less, more] = std::minmax({side(0), side(1)});
  const auto is_item = [&](const Row& row) { return row.width() == 3 - size.size(); };
  const bool is_count = (lines == 1 || less == usual_side) && less > 2 && less == more && more == rows.size();
  const std::size_t packed = packed_width(rows);
  const std::size_t width = packed > 0 ? packed : rows[0].width();
  const bool fits_grid =
      less > 1 && std::min(width, rows.size()) == less && std::max(width, rows.size()) == more;
  const bool is_size =
      (is_count && std::ranges::all_of(rows, is_item)) || (fits_grid && (packed > 0 || only_cells(rows)));
  if (!is_size) return false;
  table.drop_rows(lines);
  table.margins.emplace_back("a size line");
  return true;
}

/// Takes a first row that counts up, above an index column, a grid or one line of row integers.
void take_numbered_header(Table& table) {
  const Row& top = table.rows[0];
  const Rows below = table.from(1);
  if (all(below, &Field::is_empty)) return;
  const std::size_t width = below[0].fields.size();
  const std::size_t first = columns_with(below)[0];
  const std::size_t index = counts_up(below, first) ? first : npos;
  const bool has_corner = index != npos && (top.at(index).is_empty() || top.at(index).is_word());
  Fields numbers;
  for (std::size_t n = has_corner ? first + 1 : 0; n < top.fields.size(); ++n) {
    if (top.at(n).is_filled()) numbers.push_back(top.fields[n]);
  }
  if (numbers.empty() || step_of(numbers) != 1 || (numbers.size() == 1 && !numbers[0].get().is_zero()))
    return;
  const bool is_indexed =
      has_corner || (index != npos && numbers.size() > 2 && top.fields.size() + 1 == width);
  // Otherwise these may be a short row of cells, or the first of 32 row integers.
  const bool may_be_rows =
      values_of(table.rows, usual_side).size() == usual_side && all(below, &Field::is_zero);
  const bool heads_grid = numbers.size() > 2 && only_cells(below, index) && !may_be_rows;
  const bool heads_list = numbers.size() >= 8 && below.size() == 1 && step_of(values_of(below)) != 1;
  const bool is_as_wide = numbers[0].get().is_bit() && top.fields.size() == width;
  const bool is_header = is_indexed || (is_as_wide && (heads_grid || heads_list));
  if (!is_header) return;
  if (table.names.empty()) table.margins.emplace_back("a header row");
  table.names.assign(width, "a number");
  if (is_indexed) table.names[index].clear();
  table.drop_rows(1);
}

bool is_index(const Table& table, std::size_t column, Columns others, Layout layout) {
  const Rows rows = table.rows;
  const Field& first = rows[0].at(column);
  const bool is_named = column < table.names.size();
  std::erase(others, column);
  if ((others.empty() && table.names.size() < 2) || !counts_up(rows, column)) return false;
  if ((is_named && is_index_name(table.names[column])) || (layout == Layout::column && first.is_bit()))
    return true;
  // Otherwise these may be cells, or the coordinates of a few cells or of a line.
  if (others.empty() || rows.size() < (first.is_one() ? 2 : 3)) return false;
  const Fields beside = column_of(rows, others[0]);
  if (others.size() > 1 || std::ranges::any_of(beside, &Field::is_drawn))
    return is_named || only_cells(rows, column);
  const auto is_near = [](const Field& field) { return field.plain && field.value < life::max_side; };
  const bool is_long = rows.size() >= 16 && (is_named || !step_of(beside));
  return (first.is_zero() || first.is_one()) && (is_long || !std::ranges::all_of(beside, is_near));
}

void take_index(Table& table, Layout layout) {
  const Columns used = columns_with(table.rows);
  if (used.empty()) return;
  for (const std::size_t column : {used.front(), used.back()}) {
    if (!is_index(table, column, used, layout)) continue;
    if (table.rows.size() > 1 || layout == Layout::column) table.first_index = table.rows[0].at(column).value;
    table.drop_column(column);
    table.margins.emplace_back("an index column");
    return;
  }
  // A row of an indexed grid may have been lost.
  const Fields index = column_of(table.rows, used[0]);
  const auto skips = [](const Field& a, const Field& b) { return b.value != a.value + 1; };
  const auto last = std::ranges::adjacent_find(index, skips);
  if (last != index.end() && last - index.begin() > 2 && used.size() > 2 && only_cells(table.rows, used[0]))
    table.rows[last - index.begin() + 1].line.fail("the index should be {}", last->get().value + 1);
}

/// GoL2 prints the length of an array before its items. Lines of two or three may be cells below their size.
void take_length(Table& table) {
  const Fields values = values_of(table.rows, usual_side + 1);
  const std::size_t width = table.rows.size() > 1 ? table.rows[table.rows.size() - 2].width() : 0;
  if (values.size() != usual_side + 1 || values[0].get().value != usual_side || width == 2 || width == 3)
    return;
  table.rows[0].fields.erase(std::ranges::find_if(table.rows[0].fields, &Field::is_filled));
  if (table.rows[0].width() == 0) table.drop_rows(1);
  table.margins.emplace_back("their count first");
}

}  // namespace

Columns axes_named(const std::vector<std::string>& names) {
  using Pair = std::pair<std::string_view, std::string_view>;
  for (const auto& [x, y] : {Pair{"x", "y"}, {"col", "row"}, {"column", "row"}, {"c", "r"}, {"j", "i"}}) {
    const auto column = [&](std::string_view name) -> std::size_t {
      return std::ranges::find(names, name) - names.begin();
    };
    // Column letters of a wide grid do not count.
    if (names.size() <= 4 && std::max(column(x), column(y)) < names.size()) return {column(x), column(y)};
  }
  return {};
}

void take_margins(Table& table, const FileLine& start, Layout layout) {
  take_headings(table, start);
  take_text_columns(table);
  if (!axes_named(table.names).empty()) return;
  const bool may_be_numbered = layout != Layout::rows && layout != Layout::xy && layout != Layout::yx;
  const bool has_size =
      layout != Layout::rows && (take_size(table, 1) || take_size(table, 2) || take_size(table, 3));
  if (may_be_numbered && !has_size) take_numbered_header(table);
  if (may_be_numbered || !table.names.empty()) take_index(table, layout);
  if (may_be_numbered && !table.first_index) take_length(table);
}

}  // namespace client::patterns
