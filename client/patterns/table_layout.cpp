// Decides what a table is. docs/patterns.md has the rules, and the web app follows the same.

#include "client/patterns/table.hpp"

namespace client::patterns {
namespace {

/// How many bits the largest value needs.
std::size_t bits_in(Rows rows) {
  std::int64_t largest = 0;
  for (const Field& field : values_of(rows)) largest = std::max(largest, field.value);
  return std::bit_width(static_cast<std::uint64_t>(largest));
}

bool all_have_width(Rows rows, std::size_t width) {
  return std::ranges::all_of(rows, [&](const Row& row) { return row.width() == width; });
}

/// The first may be a size, so it need not be near the others.
bool could_be_pairs(Rows rows) {
  if (!all_have_width(rows, 2) || !all(rows, &Field::plain)) return false;
  const Fields rest = values_of(rows.subspan(1));
  for (std::size_t n = 0; n < rest.size(); ++n) {
    if (std::abs(rest[n].get().value - rest[n % 2].get().value) >= life::max_side) return false;
  }
  return std::ranges::count_if(rows, [](const Row& row) { return all({&row, 1}, &Field::is_zero); }) < 2;
}

/// Whether each line is one number, with thousands separators or a decimal comma.
bool is_cut_up_column(const Table& table) {
  bool have_fractions = true;
  bool are_grouped = true;
  bool fit_square = !could_be_pairs(table.from(table.rows.size() / 2));
  for (const Row& row : table.rows) {
    const Field field = table.joined(row);
    have_fractions = have_fractions && row.width() > 1 && field.floating;
    if (row.width() < 2) continue;
    are_grouped = are_grouped && (field.grouped || R"(^[1-9]\d{0,2}\D000$)"_re.test(field.text));
    fit_square = fit_square && field.value >> std::min<std::size_t>(table.rows.size(), 62) <= 0;
  }
  return have_fractions ? !could_be_pairs(table.rows)
                        : are_grouped && (fit_square || !all(table.rows, &Field::plain));
}

Layout layout_of_list(Rows rows, const Fields& values) {
  const FileLine& line = rows[0].line;
  const std::size_t size = values.size();
  if (size > most_unfolded && side_of(size) > 0 && all(rows, &Field::is_bit) && any(rows, &Field::is_one))
    doubt(line, {{Layout::grid, Layout::rows}}, "these may be the cells of a {0}x{0} board, or row integers",
          side_of(size));
  if (rows.size() == size && all(rows, &Field::is_bits) && bits_in(rows) > 4 &&
      size - std::ranges::count_if(values, &Field::is_bit) > 1)
    doubt(line, {{Layout::rows}},
          "these may be rows of cells of unequal length, which need their leading zeros");
  return Layout::rows;
}

/// Pairs between blanks are Life 1.06, unless the text above them speaks of rows and columns.
Layout layout_of_pairs(const Table& table, std::string_view above) {
  const Rows rows = table.rows;
  const bool is_spaced =
      is_blank(table.separator) || any(rows, [](const Field& field) { return field.value < 0; });
  if (!is_spaced || !table.names.empty() || R"((?is)\brow.*\bcol|\bcol.*\brow|\by\W+x\b)"_re.test(above))
    doubt(rows[0].line, {{Layout::xy, Layout::yx, Layout::rows, Layout::column}},
          "these pairs can be read in several ways");
  const bool is_indexed = rows.size() >= 4 && step_of(column_of(rows, 0)) == 1 && rows[0].at(0).is_bit();
  if (!is_indexed || step_of(column_of(rows, 1))) return Layout::xy;
  doubt(rows[0].line, {{Layout::column, Layout::xy}},
        "these may be row integers beside an index, or the x and y of cells");
}

/// Lines of several numbers are wrapped row integers only if they cannot well be a grid or several boards.
Layout layout_of_block(const Table& table, const Fields& values) {
  const Rows rows = table.rows;
  const std::size_t size = values.size();
  const std::size_t width = rows[0].width();
  const std::size_t bits = bits_in(rows);
  const auto others = std::ssize(values) - std::ranges::count_if(values, &Field::is_bit);
  if (std::ranges::count_if(values, &Field::is_one) > std::max<std::ptrdiff_t>(others, 1))
    return Layout::grid;
  if (width == 3 && std::ranges::all_of(column_of(rows, 2), &Field::is_one))
    doubt(rows[0].line, {{Layout::xy, Layout::yx, Layout::grid}},
          "these may be the coordinates of cells, and their state");
  Fields firsts;
  for (const Row& row : rows) firsts.emplace_back(Row{.fields = row.values()}.at(0));
  const bool rises = std::ranges::adjacent_find(firsts, std::greater_equal(), &Field::value) == firsts.end();
  const std::int64_t step = step_of(firsts).value_or(0);
  if ((rises && !std::has_single_bit(size)) ||
      (step != 0 && (rows.size() > 2 || std::cmp_equal(step + 1, width))))
    doubt(rows[0].line, {{Layout::rows}},
          "the first column is like an index or offsets. If it is, remove it");
  const bool is_even = all_have_width(rows.first(rows.size() - 1), width) && size <= width * rows.size();
  const bool is_wide = width > 3 && bits > width && (bits > 8 || size == 8 || size == 16);
  if (table.names.empty() && table.separator != 0 && (size == usual_side || (is_even && is_wide)))
    return Layout::rows;
  if (bits <= 8 && size == width * rows.size()) return Layout::grid;
  const auto odd = std::ranges::find_if(rows, [&](const Row& row) { return row.width() != width; });
  if (odd == rows.end())
    doubt(rows[0].line, {{Layout::rows}},
          "these may be several boards, or several columns. If so, keep only one");
  const std::string cause = excerpt(odd->line.text()) + " does not have as many numbers as the first line";
  if (width == 1) doubt(odd->line, {{Layout::column, Layout::rows}}, "{}", cause);
  doubt(odd->line, {{Layout::rows}}, "{}", cause);
}

}  // namespace

void refuse_numbers_above(const Table& table, bool pairs_are_cells) {
  const Rows rows = table.rows;
  const bool is_packed = rows.size() > 3 && packed_width(rows.last(3)) > 2;
  const auto measure = [&](const Row& row) {
    return is_packed ? count_characters(table.joined(row).text) : row.width();
  };
  const std::size_t last = measure(rows.back());
  std::size_t count = rows.size();
  while (count > 0 && measure(rows[count - 1]) == last) --count;
  const Rows body = table.from(count);
  const bool are_pairs = could_be_pairs(body) && !all(body, &Field::is_bit);
  if (are_pairs && (count > 0 || !pairs_are_cells)) count += count_size_lines(body);
  const bool is_body =
      body.size() > 1 ? count == 1 || last > 1 : rows[0].width() < 4 && rows.back().width() >= 8;
  if (count == 0 || !is_body || (!are_pairs && all(rows.first(count), &Field::is_cell))) return;
  doubt(rows[0].line, {{could_be_pairs(rows) ? Layout::xy : Layout::rows}, table.skip_to(count - 1)},
        "{} may be a size or a count. If it is, leave it out", excerpt(rows[0].line.text()));
}

Layout layout_of(const Table& table, std::string_view above) {
  const Rows rows = table.rows;
  if (packed_width(rows) > 0) return Layout::grid;
  for (const Row& row : rows) {
    for (const Field& field : row.fields) table.require_value(row, field);
  }
  const bool is_drawn = any(rows, &Field::is_drawn);
  if (table.first_index && columns_with(rows).size() < 2 && !is_drawn) return Layout::rows;
  const bool is_list = rows.size() == 1 || all_have_width(rows, 1);
  // We write a board of one row or one column as 0.0 and 1.0.
  const bool is_thin =
      any(rows, &Field::floating) || (rows[0].width() < rows[0].fields.size() && !any(rows, &Field::is_zero));
  if (all(rows, &Field::is_bit) && (!is_list || is_thin)) return Layout::grid;
  if (!is_list &&
      all(rows, [](const Field& field) { return field.is_cell() && !(field.is_bit() && field.is_one()); })) {
    const std::size_t size = values_of(rows, usual_side).size();
    if (is_drawn || (size != 8 && size != 16 && size != usual_side) || side_of(size) == rows.size())
      return Layout::grid;
    doubt(rows[0].line, {{Layout::grid, Layout::rows}}, "these may be cells of 0 and 255, or row integers");
  }
  if (!is_list && is_cut_up_column(table)) return Layout::column;
  refuse_numbers_above(table);
  if (is_drawn) return Layout::grid;
  if (is_list) return layout_of_list(rows, values_of(rows));
  return could_be_pairs(rows) ? layout_of_pairs(table, above) : layout_of_block(table, values_of(rows));
}

}  // namespace client::patterns
