// Reads row integers from a table. A wrong digit or a lost row gives a different game, so any sign of one is
// an error.

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <utility>

#include "client/patterns/canvas.hpp"
#include "client/patterns/field.hpp"
#include "client/patterns/table.hpp"

namespace client::patterns {
namespace {

struct RowInteger {
  FileLine line;
  Field field;
  Whole whole;
};

RowInteger row_integer(const FileLine& line, const Field& field) {
  std::optional<Whole> whole = to_whole(field.text);
  if (!whole || field.value < 0 || whole->digits.size() > life::max_side + 2) {
    line.fail(fmt::format("{} is not a row integer: a whole number, 0 or more, in decimal, 0x or 0b",
                          excerpt(field.text)));
  }
  return {line, field, std::move(*whole)};
}

/// Empty fields count as 0 if the table has no explicit 0 and each row integer has a fixed position.
bool counts_empty_fields(const Table& table) {
  const auto is_zero = [](const Field& field) { return !field.is_empty() && field.value == 0; };
  const auto has_zero = [&](const Record& row) { return std::ranges::any_of(row.fields, is_zero); };
  if (std::ranges::any_of(table.rows(), has_zero)) return false;
  const Record& first = table.rows()[0];
  const auto gap = std::ranges::find_if(first.fields, &Field::is_empty) - first.fields.begin();
  return table.first_index() || (table.rows().size() == 1 && std::cmp_less(gap, first.filled()));
}

/// Leaves off the empty columns on the table's left, and the empty fields on the row's right.
std::span<const Field> without_padding(const Record& row, std::size_t indent) {
  std::span<const Field> fields = std::span(row.fields).subspan(std::min(indent, row.fields.size()));
  while (!fields.empty() && fields.back().is_empty()) fields = fields.first(fields.size() - 1);
  return fields;
}

std::size_t indent_of(const Table& table) {
  std::size_t indent = table.rows().size() > 1 ? npos : 0;
  for (const Record& row : table.rows()) {
    const auto first = std::ranges::find_if_not(row.fields, &Field::is_empty);
    indent = std::min(indent, static_cast<std::size_t>(first - row.fields.begin()));
  }
  return indent;
}

std::vector<RowInteger> gather(const Table& table, Layout layout, Pattern& pattern) {
  const bool counts_empty = counts_empty_fields(table);
  const std::size_t indent = indent_of(table);
  std::vector<RowInteger> rows;
  GapWatch gaps(pattern);
  table.for_each_row([&](Record& row) {
    const bool is_one_number = table.first_index() || (layout == Layout::column && !row.is_empty());
    if (is_one_number) row.fields = {joined(table, row)};
    if (!table.first_index()) gaps.see(row);
    const bool tops_column = rows.empty() && row.fields.size() == 1 && !table.line_above();
    const bool is_padded = !is_one_number && !tops_column && (!counts_empty || row.is_empty());
    for (const Field& field : is_padded ? without_padding(row, indent) : row.fields) {
      if (field.is_empty() && !counts_empty)
        row.line.fail("a row integer is missing here. If it is 0, write that");
      rows.push_back(row_integer(row.line, field.is_empty() ? Field("0") : field));
    }
    if (rows.size() > life::max_side) refuse_as_too_large(row.line);
  });
  return rows;
}

/// Uses the other rows to decide whether 4.000 is 4 or 4000, and rejects numbers that were rounded.
void settle_digits(std::vector<RowInteger>& rows) {
  const bool has_groups = std::ranges::any_of(rows, [](const RowInteger& row) { return row.whole.grouped; });
  const bool all_float = std::ranges::all_of(rows, [](const RowInteger& row) { return row.whole.floating; });
  std::size_t precision = 3;
  for (const RowInteger& row : rows) precision = std::max(precision, row.whole.precision);

  for (auto& [line, field, whole] : rows) {
    if (whole.may_be_thousands && !all_float) {
      if (!has_groups)
        line.fail(fmt::format("{0} may be {1} or {1}000. Write it in digits alone", excerpt(field.text),
                              whole.digits));
      whole.digits += "000";
    }
    const bool is_cut_off = whole.precision > 0 && whole.digits.size() > precision;
    if (is_cut_off || (whole.floating && field.value > std::int64_t{1} << 53))
      line.fail(fmt::format("{} may have been rounded. Write the row integer in full", excerpt(field.text)));
  }
}

/// A board's side is usually a power of two, so one row more or fewer suggests that a line was misread.
void check_count(const Table& table, const std::vector<RowInteger>& rows, Reading& reading) {
  const std::size_t count = rows.size();
  if (table.first_index() && table.first_index() != 0 && table.first_index() != 1)
    rows[0].line.fail(fmt::format("the index starts at {}, so rows are missing", *table.first_index()));
  if (reading.layout != Layout::unknown || table.rows().size() < count) return;

  if (const std::optional<FileLine>& above = table.line_above(); above && count > 2) {
    const bool may_hide_a_row = has_any_of(above->text(), decimal_digits) || table.starts_empty();
    if (may_hide_a_row ? std::has_single_bit(count + 1) : count + 1 == usual_row_count) {
      above->fail(fmt::format("{} row integers follow {}, one short of {}. If none is missing, {}", count,
                              excerpt(above->text()), count + 1, how_to_choose({Layout::rows})));
    }
  }
  if (table.first_index() || table.records().is_array() || count < 7 || std::has_single_bit(count)) return;
  std::size_t expected = table.margins().empty() ? 1 : rows[0].line.number();
  if (std::has_single_bit(rows.back().line.number() - rows[0].line.number() + 1))
    expected = rows[0].line.number();
  if (const std::size_t lines = rows.back().line.number() - expected + 1; std::has_single_bit(lines)) {
    for (auto row = rows.begin(); row->line.number() == expected; ++row) ++expected;
    FileLine("", expected)
        .fail(fmt::format("there is no number here, so {} lines hold {} row integers. If it is 0, write "
                          "that. If none is missing, {}",
                          lines, count, how_to_choose({Layout::rows})));
  }
  const std::int64_t first = rows[0].field.value;
  if (std::has_single_bit(count - 1) && (first == 0 || std::cmp_equal(first + 1, count))) {
    reading.pattern.warnings.push_back(
        fmt::format("if line {} is a header or a count, remove it: it was taken for the first of {} rows",
                    rows[0].line.number(), count));
  }
}

/// Warns of signs that these are not decimal row integers, unless the user chose the layout.
void check_digits(const std::vector<RowInteger>& rows, Pattern& pattern) {
  const auto count = [&](auto test) {
    return static_cast<std::size_t>(
        std::ranges::count_if(rows, [&](const RowInteger& row) { return test(row.field); }));
  };
  const auto is_hex_wide = [&](const Field& field) {
    return 4 * field.text.size() == rows.size() && made_of(field.text, decimal_digits);
  };
  if (rows.size() >= 16 && count(is_hex_wide) == rows.size() &&
      count(std::mem_fn(&Field::plain)) < rows.size())
    rows[0].line.fail("these may be in hex. If so, write 0x before each; if not, " +
                      how_to_choose({Layout::rows}));

  constexpr std::size_t kept_digits = 15;
  const auto is_long = [](const Field& field) { return field.plain && field.text.size() >= kept_digits + 3; };
  const auto is_cut = [&](const Field& field) {
    return is_long(field) && made_of(field.text.substr(kept_digits), "0");
  };
  if (count(is_long) > 0 && count(is_cut) == count(is_long))
    pattern.warnings.emplace_back(
        "the long rows end in zeros after 15 digits, as if a spreadsheet had rounded them");

  const auto side = static_cast<std::size_t>(std::sqrt(rows.size()));
  if (side >= 3 && side * side == rows.size() && count(std::mem_fn(&Field::is_bit)) == rows.size() &&
      count(std::mem_fn(&Field::value)) > 0)
    pattern.warnings.push_back(
        fmt::format("if these are the cells of a {0}x{0} board, put each row on a line", side));
}

void draw_row_integer(Canvas& canvas, const RowInteger& row, Point right_end) {
  const auto words = parse_row_integer(row.whole.digits);
  if (!words) refuse_as_too_large(row.line);
  for (const std::uint64_t bits : *words) {
    for (std::uint64_t rest = bits; rest != 0; rest &= rest - 1)
      canvas.add(row.line, {right_end.x - std::countr_zero(rest), right_end.y});
    right_end.x -= 64;
  }
}

}  // namespace

void read_row_integers(const Table& table, Layout layout, Reading& reading) {
  Pattern& pattern = reading.pattern;
  std::vector<RowInteger> rows = gather(table, layout, pattern);
  settle_digits(rows);
  check_count(table, rows, reading);
  if (reading.layout == Layout::unknown) check_digits(rows, pattern);

  set_shape(rows[0].line, pattern, rows.size(), rows.size());
  pattern.right_aligned = true;
  Canvas::fill(pattern, [&](Canvas& canvas) {
    for (Point end{std::ssize(rows) - 1, 0}; const RowInteger& row : rows)
      draw_row_integer(canvas, row, {end.x, end.y++});
  });
  const bool has_groups = std::ranges::any_of(rows, [](const RowInteger& row) { return row.whole.grouped; });
  pattern.read_as =
      described(ledger::counted(rows.size(), "row integer"), table, has_groups ? "thousands separators" : "");
}

}  // namespace client::patterns
