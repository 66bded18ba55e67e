// Decides what a table is. docs/patterns.md has the rules, and the web app follows the same.

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "client/patterns/table.hpp"
#include "contract/life/board.hpp"

namespace client::patterns {
namespace {

/// Statistics of the table, from which its layout is decided.
class Survey {
 public:
  explicit Survey(const Table& surveyed) : table(surveyed), rows(surveyed.rows()) {
    for (const Record& row : rows) {
      widths.push_back(row.filled());
      for (const Field& field : row.fields) {
        if (!field.is_empty()) values.push_back(&field);
      }
    }
  }

  template <typename Test>
  [[nodiscard]] std::size_t count(Test test) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(values, [&](const Field* field) { return std::invoke(test, *field); }));
  }
  template <typename Test>
  [[nodiscard]] bool all(Test test) const {
    return count(test) == values.size();
  }
  [[nodiscard]] std::size_t count_of(std::int64_t number) const {
    return count([&](const Field& field) { return field.value == number; });
  }
  [[nodiscard]] std::int64_t largest() const { return std::ranges::max(values, {}, &Field::value)->value; }
  [[nodiscard]] std::size_t widest() const { return std::ranges::max(widths); }
  /// From that row on.
  [[nodiscard]] bool is_rectangular(std::size_t first = 0) const {
    const auto is_as_wide = [&](std::size_t width) { return width == widths.back(); };
    return std::ranges::all_of(std::span(widths).subspan(first), is_as_wide);
  }
  [[nodiscard]] bool has_minus() const {
    return count([](const Field& field) { return field.value < 0; }) > 0;
  }

  [[noreturn]] void doubt(std::string_view cause, std::initializer_list<Layout> choices) const {
    rows[0].line.fail(fmt::format("{} {}", cause, how_to_choose(choices)));
  }

  const Table& table;
  const std::vector<Record>& rows;
  /// The fields that are not empty, and how many of them each row has.
  std::vector<const Field*> values;
  std::vector<std::size_t> widths;
};

bool is_bits(const Field& field) { return made_of(field.text, "01"); }

bool is_grid_of_bits(const Survey& survey) {
  if (!survey.all(&Field::is_bit)) return false;
  if (survey.rows.size() > 1 && survey.widest() > 1) return true;
  const bool has_empty_fields = survey.rows[0].fields.size() > survey.widths[0];
  if (survey.count_of(0) == 0 && has_empty_fields) return true;
  // This is how we write a board of one row or one column.
  return !survey.table.first_index() &&
         survey.count([](const Field& bit) { return bit.text.size() > 1; }) > 0;
}

bool could_be_coordinates(const Survey& survey) {
  if (survey.widths[0] != 2 || !survey.is_rectangular() || !survey.all(&Field::plain)) return false;
  int origins = 0;
  for (std::size_t i = 0; i < survey.values.size(); ++i) {
    if (std::abs(survey.values[i]->value - survey.values[i % 2]->value) >= life::max_side) return false;
    if (i % 2 == 1 && survey.values[i]->value == 0 && survey.values[i - 1]->value == 0) ++origins;
  }
  return origins < 2;
}

/// Whether each line is one number, with thousands separators or a decimal comma.
bool is_cut_up_column(const Survey& survey) {
  bool all_have_fractions = true;
  bool all_are_grouped = true;
  std::uint64_t largest = 0;
  for (const Record& row : survey.rows) {
    const Field field = joined(survey.table, row);
    const std::optional<Whole> whole = to_whole(field.text);
    if (!whole) return false;
    largest = std::max(largest, static_cast<std::uint64_t>(field.value));
    all_have_fractions = all_have_fractions && whole->floating && row.filled() > 1;
    all_are_grouped = all_are_grouped && (whole->grouped || whole->may_be_thousands || row.filled() == 1);
  }
  const bool fits_square = std::cmp_less_equal(std::bit_width(largest), survey.rows.size());
  return all_have_fractions || (all_are_grouped && (fits_square || !survey.all(&Field::plain)));
}

Layout layout_of_list(const Survey& survey) {
  const std::size_t size = survey.values.size();
  const auto side = static_cast<std::size_t>(std::sqrt(size));
  if (size > largest_unfolded_row && side * side == size && survey.all(&Field::is_bit) &&
      survey.count_of(1) > 0) {
    survey.doubt(fmt::format("these may be the cells of a {0}x{0} board, or {1} row integers;", side, size),
                 {Layout::grid, Layout::rows});
  }
  const auto is_long = [](const Field& field) { return field.text.size() >= 3; };
  if (survey.widest() == 1 && survey.all(is_bits) && survey.count(is_long) > 0 &&
      size - survey.count(&Field::is_bit) > 1) {
    survey.doubt(
        "these may be rows of cells of unequal length, or row integers. Give cells their leading zeros, or "
        "if these are decimal numbers,",
        {Layout::rows});
  }
  return Layout::rows;
}

Layout layout_of_pairs(const Survey& survey) {
  const char separator = survey.table.records().separator();
  const bool is_headed = !survey.table.names().empty();
  if ((separator == ' ' || separator == '\t') && !survey.table.records().is_array() && !is_headed) {
    if (survey.rows.size() < 4 || step_of(survey.rows, 0) != 1 || !survey.values[0]->is_bit() ||
        step_of(survey.rows, 1)) {
      return Layout::xy;  // Life 1.06 without its header.
    }
    survey.doubt("these may be row integers beside an index, or the x and y of cells;",
                 {Layout::column, Layout::xy});
  }
  const bool goes_on = survey.rows[0].line.text().ends_with(',');
  if (!is_headed && (survey.rows.size() < 3 || (goes_on && !survey.table.records().is_array())))
    return Layout::rows;
  survey.doubt("these pairs may be cells as x and y, cells as row and column, or row integers;",
               {Layout::xy, Layout::yx, Layout::rows, Layout::column});
}

/// A wrapped list has no line much shorter than the next, and no column in order.
void refuse_unlike_wrapping(const Survey& survey) {
  const std::size_t size = survey.values.size();
  const std::size_t height = survey.rows.size();
  if (height >= 4 && std::cmp_greater(2 * std::ranges::count(survey.widths, 1), height)) {
    const auto wide = std::ranges::find_if(survey.widths, [](std::size_t width) { return width > 1; });
    const FileLine& line = survey.rows[static_cast<std::size_t>(wide - survey.widths.begin())].line;
    line.fail(fmt::format("{} may be one row integer or several; {}", excerpt(line.text()),
                          how_to_choose({Layout::column, Layout::rows})));
  }
  if (size != usual_row_count && height > 2 && survey.widths[0] < survey.widths[1] &&
      survey.is_rectangular(1)) {
    survey.doubt(fmt::format("{} is not the size of the {}x{} table below it. Correct or remove it, or if "
                             "all are row integers,",
                             excerpt(survey.rows[0].line.text()), survey.widths[1], height - 1),
                 {Layout::rows});
  }
  const auto single = std::find(survey.widths.begin(), survey.widths.end() - 1, 1) - survey.widths.begin();
  if (size != usual_row_count && height > 3 && std::cmp_less(single + 1, height)) {
    const FileLine& line = survey.rows[static_cast<std::size_t>(single)].line;
    line.fail(fmt::format("{} stands alone among longer lines. Remove it, or if all are row integers, {}",
                          excerpt(line.text()), how_to_choose({Layout::rows})));
  }
  if (height < 8 || survey.widest() != 2 || !survey.is_rectangular()) return;
  std::size_t rises = 0;
  std::size_t falls = 0;
  for (std::size_t i = 2; i < size; i += 2) {
    const std::int64_t step = survey.values[i]->value - survey.values[i - 2]->value;
    rises += step == 1 ? 1 : 0;
    falls += step == -1 ? 1 : 0;
  }
  if (2 * std::max(rises, falls) > height)
    survey.doubt(
        "the first column is like an index, but does not count up by one. Correct it, or if all are row "
        "integers,",
        {Layout::rows});
}

/// Several lines of several numbers are row integers, unless they look like a grid with a mistake. The grid
/// reader then reports that mistake.
Layout layout_of_block(const Survey& survey) {
  const std::size_t size = survey.values.size();
  const std::size_t height = survey.rows.size();
  const std::size_t ones = survey.count_of(1);
  const std::size_t others = size - ones - survey.count_of(0);
  const std::int64_t largest = survey.largest();
  if (survey.all(&Field::is_cell) && ones == 0 && survey.is_rectangular()) {
    if (size > usual_row_count || !std::has_single_bit(size) || height == survey.widest())
      return Layout::grid;
    survey.doubt(fmt::format("these may be cells of 0 and 255, or {} row integers;", size),
                 {Layout::grid, Layout::rows});
  }
  if (!survey.table.names().empty()) {
    if (largest < 10 || ones > others) return Layout::grid;
    survey.doubt(
        "several columns have numbers, and a board's row integers are in one. Remove the others, or if all "
        "are row integers,",
        {Layout::rows});
  }
  refuse_unlike_wrapping(survey);
  if (ones > others && ones > 1) return Layout::grid;
  const bool has_one_colour = others >= 3 && survey.count_of(largest) == others;
  const bool is_like_picture = largest < 10 || ones >= 3 || has_one_colour || size > largest_unfolded_row;
  const bool is_grid = size != usual_row_count && survey.is_rectangular() && survey.all(&Field::plain) &&
                       largest <= Field::white && is_like_picture;
  return is_grid ? Layout::grid : Layout::rows;
}

}  // namespace

Layout layout_of(const Table& table) {
  if (table.axes()) return Layout::xy;
  if (is_packed(table)) return Layout::grid;
  const Survey survey(table);
  for (const Record& row : survey.rows) {
    for (const Field& field : row.fields) require_value(row.line, field);
  }
  if (survey.values.empty()) survey.rows[0].line.fail("there is an index, and nothing beside it");
  if (survey.count(&Field::is_drawn) > 0 || is_grid_of_bits(survey)) return Layout::grid;
  if (survey.widths[0] == 2 && survey.widest() == 2 && survey.has_minus()) return Layout::xy;
  if (survey.rows.size() == 1 || survey.widest() == 1) return layout_of_list(survey);
  if (!table.first_index() && could_be_coordinates(survey) && !survey.all(&Field::is_cell))
    return layout_of_pairs(survey);
  if (!table.first_index() && is_cut_up_column(survey)) return Layout::column;
  return layout_of_block(survey);
}

bool is_packed(const Table& table) {
  const Survey survey(table);
  if (survey.values.empty() || (survey.widest() > 1 && survey.rows.size() > 1)) return false;
  const std::size_t width = survey.values[0]->packed_width();
  if (width < 2) return false;
  if (survey.values[0]->is_drawn()) return true;
  // 10 11 on one line are two row integers.
  const bool is_unlike_numbers = survey.rows.size() > 1 || !survey.all(&Field::plain);
  return survey.values.size() > 1 && is_unlike_numbers &&
         survey.all([&](const Field& field) { return is_bits(field) && field.text.size() == width; });
}

Field joined(const Table& table, const Record& row) {
  std::string text;
  for (const Field& field : row.fields) {
    if (!text.empty() && !field.text.empty()) text += table.records().separator();
    text += field.text;
  }
  return Field(text);
}

void require_value(const FileLine& line, const Field& field) {
  if (field.is(Field::Kind::word) || field.is(Field::Kind::bad))
    line.fail(fmt::format("{} is neither a cell nor a whole number", excerpt(field.text)));
}

}  // namespace client::patterns
