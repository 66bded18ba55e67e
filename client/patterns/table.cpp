#include "client/patterns/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "contract/life/board.hpp"

namespace client::patterns {
namespace {

using Kind = Field::Kind;

constexpr std::size_t most_sampled_fields = std::size_t{8} * life::max_side;
constexpr std::size_t most_sampled_bytes = std::size_t{8} << 20;

constexpr auto index_names = std::to_array<std::string_view>({"", "#", "row", "index", "id", "unnamed: 0"});
constexpr auto is_filled = std::not_fn(&Field::is_empty);
constexpr auto is_number = std::mem_fn(&Field::is_number);

bool counts_up(const std::vector<Field>& fields) {
  const auto breaks = [](const Field& left, const Field& right) { return right.value != left.value + 1; };
  return !fields.empty() && std::ranges::all_of(fields, is_number) &&
         std::ranges::adjacent_find(fields, breaks) == fields.end();
}

/// Distinguishes lines of text from data rows, by which columns hold values.
class HeadingTest {
 public:
  HeadingTest(Rows rows, char separator) : in_blanks_(separator == ' ') {
    const auto has = [](auto test) {
      return [=](const Record& row) { return std::ranges::any_of(row.fields, test); };
    };
    const auto numbers = std::ranges::find_if(rows, has(is_number));
    marks_count_ = numbers == rows.end() || std::any_of(numbers, rows.end(), has(&Field::is_drawn));
    value_columns_ = columns_with(rows, [&](const Field& field) { return is_value(field); });
  }

  [[nodiscard]] bool operator()(const Record& row) const {
    std::size_t values = 0;
    std::size_t misplaced = 0;
    for (std::size_t i = 0; i < row.fields.size(); ++i) {
      if (is_value(row.fields[i]) || row.fields[i].is(Kind::bad)) {
        ++values;
      } else if (is_filled(row.fields[i])) {
        misplaced += (in_blanks_ && i > 0) || std::ranges::binary_search(value_columns_, i) ? 1 : 0;
      }
    }
    return values == 0 || (misplaced > 0 && (values < 2 || values < misplaced));
  }

 private:
  /// Above numbers, an x is a name and a dash is a unit.
  [[nodiscard]] bool is_value(const Field& field) const {
    return is_number(field) || (marks_count_ && field.is_drawn());
  }

  bool in_blanks_;
  bool marks_count_ = false;
  std::vector<std::size_t> value_columns_;
};

/// How many cells a row has, whether they are in one field or in several.
std::size_t cells_in(const Record& row) {
  const std::vector<Field> fields = filled_fields(row);
  return fields.size() == 1 ? std::max<std::size_t>(fields[0].packed_width(), 1) : fields.size();
}

}  // namespace

Table::Table(const FileLine& start, const Reading& reading) : records_(start, reading.hash_is_alive) {
  std::size_t count = 0;
  std::size_t fields = 0;
  std::size_t bytes = 0;
  records_.visit([&](Record& record) {
    ++count;
    if (record.is_empty()) return true;
    fields += record.fields.size();
    for (const Field& field : record.fields) bytes += field.text.size();
    rows_.push_back(std::move(record));
    ends_.push_back(count);
    return fields < most_sampled_fields && bytes < most_sampled_bytes;
  });

  take_headings(start);
  take_text_columns();
  const Layout layout = reading.layout;
  const bool lists_cells = layout == Layout::xy || layout == Layout::yx;
  const bool has_size = layout != Layout::rows && !axes() && take_size_of_list();
  if (layout != Layout::rows && !lists_cells && !axes() && !has_size && !take_size_of_grid())
    take_numbered_header();
  take_label_of_only_row();
  if (!names_.empty() || (layout != Layout::rows && !lists_cells)) take_index(layout);
  if (records_.has_notes_below()) margins_.emplace_back("a note below");
}

void Table::take_headings(const FileLine& start) {
  const auto first_row = std::ranges::find_if_not(rows_, HeadingTest(rows_, records_.separator()));
  if (first_row == rows_.end()) {
    const FileLine& line = rows_.empty() ? start : rows_[0].line;
    line.fail(fmt::format("{} is not a pattern: it holds no numbers or cells", excerpt(line.text())));
  }
  if (first_row == rows_.begin()) return;
  const std::vector<Record> headings(rows_.begin(), first_row);
  line_above_ = headings.back().line;
  drop_rows(headings.size());
  take_header(headings);
  if (headings.size() > (names_.empty() ? 0 : 1)) margins_.emplace_back("a heading");
  if (!names_.empty()) margins_.emplace_back("a header row");
}

/// If several headings are as wide as the table, prefers one with known column names to one of units or
/// groups.
void Table::take_header(Rows headings) {
  const std::size_t width = rows_[0].fields.size();
  bool is_settled = false;
  for (const Record& heading : headings) {
    if (std::ranges::any_of(heading.fields, is_number)) {
      if (!is_settled) continue;
      heading.line.fail(
          fmt::format("{} is below the header, but is not a row of values", excerpt(heading.line.text())));
    }
    if (heading.filled() < (is_filled(heading.fields[0]) ? 2 : 1)) continue;
    std::vector<std::string> names;
    // R and pandas leave out the corner above an index.
    if (heading.fields.size() + 1 == width &&
        (counting_column(rows_) == 0 || rows_[0].fields[0].is(Kind::word)))
      names.emplace_back();
    for (const Field& field : heading.fields) names.push_back(lowercase(field.text));
    if (names.size() != width || heading.filled() + 1 < rows_[0].filled()) continue;

    const bool is_familiar = axes_named(names) || std::ranges::count(index_names, names[0]) > 0;
    // Any title has blanks between its words.
    if (!is_settled && (is_familiar || records_.separator() != ' ')) names_ = std::move(names);
    is_settled = is_settled || (is_familiar && !names_[0].empty());
  }
}

void Table::take_text_columns() {
  const auto is_stray = [](const Record& row) {
    return row.fields.size() == 1 && row.fields[0].is(Kind::word);
  };
  if ((rows_.size() < 2 && names_.empty()) || std::ranges::any_of(rows_, is_stray)) return;
  const auto is_value = [](const Field& field) { return is_number(field) || field.is_drawn(); };
  const std::vector<std::size_t> of_values = columns_with(rows_, is_value);
  std::vector<std::size_t> of_text =
      columns_with(rows_, [](const Field& field) { return field.is(Kind::word); });
  std::erase_if(of_text, [&](std::size_t column) {
    return std::ranges::binary_search(of_values, column) || (records_.separator() == ' ' && column > 0);
  });
  if (of_text.empty() || of_values.empty() || of_text.size() > 16) return;
  std::for_each(of_text.rbegin(), of_text.rend(), [&](std::size_t column) { drop_column(column); });
  margins_.emplace_back(of_text.size() == 1 ? "a column of text" : "columns of text");
}

/// Recognises a line with the number of coordinate pairs below it, or with the side of the row integers
/// twice.
bool Table::take_size_of_list() {
  const std::vector<Field> size = filled_fields(rows_[0]);
  const Rows list = Rows(rows_).subspan(1);
  const auto is_count = [&](const Field& field) { return field.plain && field.value == std::ssize(list); };
  const auto is_item = [&](const Record& row) { return cells_in(row) == 3 - size.size(); };
  if (list.size() < 3 || size.size() > 2 || !std::ranges::all_of(size, is_count) ||
      !std::ranges::all_of(list, is_item))
    return false;
  drop_rows(1);
  margins_.emplace_back("a size line");
  return true;
}

/// Recognises a size: one number for a square, or two in either order, and perhaps a third. Each may be on
/// its own line.
bool Table::take_size_of_grid() {
  std::vector<Field> size = filled_fields(rows_[0]);
  std::size_t lines = 1;
  for (;
       lines < rows_.size() && rows_[lines].filled() == 1 && cells_in(rows_[lines]) != cells_in(rows_.back());
       ++lines) {
    const Field number = filled_fields(rows_[lines])[0];
    if (number.value < 2) break;
    size.push_back(number);
  }
  if (rows_.size() < lines + 2 || size.empty() || size.size() > 3 ||
      !std::ranges::all_of(size, &Field::plain))
    return false;

  const Rows grid = Rows(rows_).subspan(lines);
  const auto is_packed = [&](const Record& row) { return row.filled() == 1 && cells_in(row) > 1; };
  if (!holds_only_cells(grid) && !std::ranges::all_of(grid, is_packed)) return false;
  // Empty fields may be cells or padding.
  const std::array widths{cells_in(grid[0]), grid[0].fields.size()};
  std::array<std::size_t, 2> heights{};
  const auto is_one_of = [](const Field& field, const auto& sides) {
    return field.value > 1 && std::ranges::count(sides, static_cast<std::size_t>(field.value)) > 0;
  };
  const Field& first = size[0];
  const Field& second = size[size.size() == 1 ? 0 : 1];
  if (!is_one_of(first, widths) && !is_one_of(second, widths)) return false;
  records_.visit([&, count = std::size_t{0}](const Record& record) mutable {
    if (++count > ends_[lines - 1]) heights = {heights[0] + 1, heights[1] + (record.is_empty() ? 0 : 1)};
    return true;
  });
  if ((!is_one_of(first, widths) || !is_one_of(second, heights)) &&
      (!is_one_of(second, widths) || !is_one_of(first, heights))) {
    return false;
  }
  drop_rows(lines);
  margins_.emplace_back("a size line");
  return true;
}

void Table::take_numbered_header() {
  if (rows_.size() < 2) return;
  const Record& top = rows_[0];
  const Rows below = Rows(rows_).subspan(1);
  const std::optional<std::size_t> index = counting_column(below);
  // Otherwise 0 and 1 may be a short row of cells.
  const bool lacks_corner = index == 0 && top.filled() > 2 && top.fields.size() + 1 == below[0].fields.size();
  const bool has_corner = index && !lacks_corner && !is_number(field_at(top, *index));
  if (has_corner && field_at(top, *index).is(Kind::bad)) return;

  Record numbers = top;
  if (has_corner && *index < top.fields.size()) numbers.fields[*index] = Field("");
  const std::vector<Field> names = filled_fields(numbers);
  if (!counts_up(names) || (names.size() == 1 && names[0].value != 0)) return;
  if (!has_corner && !lacks_corner) {
    const bool has_life = !columns_with(below, [](const Field& field) { return field.value != 0; }).empty();
    const bool heads_grid = names.size() >= 3 && holds_only_cells(below, index) &&
                            (has_life || names.size() * rows_.size() != usual_row_count);
    const bool heads_one_row = names.size() >= 8 && below.size() == 1 && !counts_up(filled_fields(below[0]));
    if (!names[0].is_bit() || top.fields.size() != below[0].fields.size() || !(heads_grid || heads_one_row))
      return;
  }
  if (names_.empty()) margins_.emplace_back("a header row");
  names_.assign(below[0].fields.size(), "a number");
  if (has_corner || lacks_corner) names_[*index].clear();
  if (top.fields[0].is_empty()) names_[0].clear();
  drop_rows(1);
}

void Table::take_index(Layout layout) {
  const std::optional<std::size_t> column = counting_column(rows_);
  if (!column) return;
  const std::vector<std::size_t> used = columns_with(rows_, is_filled);
  const Field& first = rows_[0].fields[*column];
  const bool could_be_cells = first.is_bit() && rows_.back().fields[*column].is_bit();

  bool is_index = false;
  if (const std::optional<Axes> named = axes()) {
    is_index = *column != named->x && *column != named->y && !could_be_cells;
  } else if (*column < names_.size()) {
    is_index = !could_be_cells || std::ranges::count(index_names, names_[*column]) > 0;
  } else if (used.size() > 2 ||
             (used.size() == 2 && column_has(rows_, used[1], std::mem_fn(&Field::is_drawn)))) {
    is_index = !could_be_cells && holds_only_cells(rows_, column) && (first.is_bit() || rows_.size() > 2);
  } else if (used.size() == 2 && (first.value == 0 || first.value == 1)) {
    // Otherwise these may be the coordinates of a few cells, or of a line.
    const std::size_t other = used[0] + used[1] - *column;
    const auto is_no_coordinate = [](const Field& field) {
      return !field.plain || field.value >= life::max_side;
    };
    is_index = layout == Layout::column || (rows_.size() >= 16 && !step_of(rows_, other)) ||
               (!could_be_cells && column_has(rows_, other, is_no_coordinate));
  }
  if (!is_index) return;
  first_index_ = first.value;
  if (first.value == 0) line_above_.reset();
  drop_column(*column);
  margins_.emplace_back("an index column");
}

/// As pandas writes a frame of one row.
void Table::take_label_of_only_row() {
  if (rows_.size() > 1 || names_.size() < 4 || std::ranges::count(index_names, names_[0]) == 0) return;
  if (std::ranges::count(names_, names_[0]) > 1) return;
  drop_column(0);
  margins_.emplace_back("an index column");
}

void Table::drop_rows(std::size_t count) {
  skipped_records_ = ends_[count - 1];
  rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(count));
  ends_.erase(ends_.begin(), ends_.begin() + static_cast<std::ptrdiff_t>(count));
}

void Table::drop_column(std::size_t column) {
  const auto offset = static_cast<std::ptrdiff_t>(column);
  for (Record& row : rows_) {
    if (column < row.fields.size()) row.fields.erase(row.fields.begin() + offset);
  }
  if (column < names_.size()) names_.erase(names_.begin() + offset);
  dropped_columns_.push_back(column);
}

std::optional<Axes> Table::axes() const { return axes_named(names_); }

void Table::for_each_row(const std::function<void(Record&)>& visit) const {
  std::size_t count = 0;
  std::int64_t index = first_index_.value_or(0);
  records_.visit([&](Record& record) {
    if (++count <= skipped_records_ || (first_index_ && record.is_empty())) return true;
    for (const std::size_t& column : dropped_columns_) {
      const Field& field = field_at(record, column);
      if (first_index_ && &column == &dropped_columns_.back() &&
          (!is_number(field) || field.value != index++))
        record.line.fail(fmt::format("the index should be {}, not {}", index - 1, excerpt(field.text)));
      if (column < record.fields.size())
        record.fields.erase(record.fields.begin() + static_cast<std::ptrdiff_t>(column));
    }
    visit(record);
    return true;
  });
}

}  // namespace client::patterns
