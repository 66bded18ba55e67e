#include "client/patterns/table.hpp"

#include <cmath>

namespace client::patterns {

const Field& Row::at(std::size_t column) const {
  static const Field nothing("");
  return column < fields.size() ? fields[column].get() : nothing;
}

Fields Row::values() const { return values_of({this, 1}); }

Fields values_of(Rows rows, std::size_t most) {
  Fields values;
  for (auto row = rows.begin(); row != rows.end() && values.size() <= most; ++row)
    std::ranges::copy_if(row->fields, std::back_inserter(values), &Field::is_filled);
  return values;
}

Fields column_of(Rows rows, std::size_t column) {
  Fields fields;
  for (const Row& row : rows) fields.emplace_back(row.at(column));
  return fields;
}

std::optional<std::int64_t> step_of(const Fields& fields) {
  const std::int64_t step = fields.size() < 2 ? 1 : fields[1].get().value - fields[0].get().value;
  const auto differs = [&](const Field& a, const Field& b) { return b.value - a.value != step; };
  const bool is_even = std::ranges::adjacent_find(fields, differs) == fields.end();
  return is_even && std::ranges::all_of(fields, &Field::is_number) ? std::optional(step) : std::nullopt;
}

std::size_t packed_width(Rows rows) {
  if (rows.size() > 1 && std::ranges::any_of(rows, [](const Row& row) { return row.width() > 1; })) return 0;
  const Fields values = values_of(rows);
  const Field& first = values.empty() ? Row().at(0) : values[0].get();
  const std::size_t width = first.text.size();
  if (first.kind == Field::Kind::drawing) return count_characters(first.text);
  // 10 11 on one line are two row integers.
  if (values.size() < 2 || width < 2 || (rows.size() == 1 && all(rows, &Field::plain))) return 0;
  return all(rows, [&](const Field& field) { return field.is_bits() && field.text.size() == width; }) ? width
                                                                                                      : 0;
}

std::size_t side_of(std::size_t cells) {
  const auto side = static_cast<std::size_t>(std::sqrt(cells));
  return side * side == cells ? side : 0;
}

void Table::add(Row row) {
  if (rows.size() == 1'000'000) row.line.fail("a table has at most a million lines");
  if (row.fields.size() > most_fields) refuse_as_too_large(row.line);
  row.empties = empties_below;
  empties_below = row.width() > 0 ? 0 : empties_below + 1;
  if (empties_below == 0) rows.push_back(std::move(row));
}

void Table::drop_column(std::size_t column) {
  const auto erase = [&](auto& items) {
    if (column < items.size()) items.erase(items.begin() + static_cast<std::ptrdiff_t>(column));
  };
  for (Row& row : rows) erase(row.fields);
  erase(names);
}

std::size_t Table::heading_at(const Row& row) const {
  const bool is_at_top = rows.size() > 1 && (&row == rows.data() || &row == &rows[1]);
  return is_at_top && (rows[0].width() == 1 || !all({rows.data(), 1}, &Field::is_bit)) ? skip_to(0) : 0;
}

void Table::require_value(const Row& row, const Field& field) const {
  if (!field.is_word() && field.kind != Field::Kind::bad) return;
  doubt(row.line_of(field), {{}, heading_at(row)}, "{} is neither a cell nor a whole number",
        excerpt(field.text));
}

Field Table::joined(const Row& row) const {
  const Fields values = row.values();
  std::string text;
  for (const Field& field : values) text += (separator != 0 ? separator : ';') + field.text;
  return values.size() == 1 ? values[0].get() : Field(text.erase(0, 1));
}

std::size_t Table::rows_above_gap() const {
  const auto is_apart = [](const Row& above, const Row& below) {
    return below.line.number() > above.last + 1;
  };
  const auto gap = std::ranges::adjacent_find(rows, is_apart);
  const bool is_even =
      rows.size() > 2 && std::ranges::adjacent_find(rows, std::not_fn(is_apart)) == rows.end();
  return is_even || gap == rows.end() ? 0 : gap - rows.begin() + 1;
}

void Table::check_gap(Pattern& pattern, std::size_t height) const {
  const std::size_t above = rows_above_gap();
  if (above == 0) return;
  const FileLine line("", rows[above - 1].last + 1);
  if (above == height) line.fail("a second board may follow this line. Give only one, or remove the line");
  pattern.warn("line {} holds no cells, and the rows around it were joined", line.number());
}

std::string Table::describe(const std::string& what, const std::string& trait) const {
  std::string traits;
  for (const std::string& one : margins) traits += ", " + one;
  if (!trait.empty()) traits += ", " + trait;
  return traits.empty() ? what : what + " with " + ", ([^,]*)$"_re.replace(traits.substr(2), R"( and \1)");
}

}  // namespace client::patterns
