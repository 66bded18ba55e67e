// Reads row integers from a table. A wrong digit or a lost row gives a different game, so any sign of one is
// an error.

#include "client/patterns/table.hpp"

namespace client::patterns {
namespace {

/// Each has its line.
using RowIntegers = std::vector<Field>;

FileLine line_of(const Field& row) { return FileLine("", row.line); }

RowIntegers gather(const Table& table, bool is_column) {
  const Row& top = table.rows[0];
  // Empty fields count as 0 if the table has no explicit 0 and each row integer has a fixed position.
  const bool has_gaps = std::ranges::any_of(std::span(top.fields).first(top.width()), &Field::is_empty);
  const bool counts_empty =
      (is_column || (table.rows.size() == 1 && has_gaps)) && !any(table.rows, &Field::is_zero);
  const std::size_t indent = table.rows.size() > 1 ? columns_with(table.rows)[0] : 0;
  RowIntegers rows;
  for (const Row& row : table.rows) {
    std::size_t end = is_column ? indent + 1 : row.fields.size();
    while (!is_column && !counts_empty && end > 0 && row.at(end - 1).is_empty()) --end;
    for (std::size_t n = indent; n < end; ++n) {
      Field& field = rows.emplace_back(is_column ? table.joined(row) : row.at(n));
      const FileLine line = row.line_of(field);
      if (field.is_empty() && !counts_empty)
        line.fail("a row integer is missing here. If it is 0, write that");
      if (field.is_filled() && (!field.is_number() || field.value < 0))
        line.fail("{} is not a row integer, which is a whole number, 0 or more", excerpt(field.text));
      field.line = line.number();
      if (rows.size() > life::max_side) refuse_as_too_large(line);
    }
  }
  return rows;
}

/// The digits before an exponent.
std::string mantissa(std::string text) { return R"((?i)e.*|\D)"_re.replace(std::move(text)); }

/// Uses the other rows to decide whether 4.000 is 4 or 4000, and refuses floats that were rounded.
void check_floats(RowIntegers& rows) {
  const bool has_groups = std::ranges::any_of(rows, &Field::grouped);
  const bool all_float = std::ranges::all_of(rows, &Field::floating);
  const auto is_scaled = [](const Field& row) { return row.floating && has_any_of(row.text, "eE"); };
  std::size_t precision = 3;
  for (const Field& row : rows)
    precision = std::max(precision, is_scaled(row) ? mantissa(row.text).size() : 0);
  for (Field& row : rows) {
    if (!all_float && R"(^[1-9]\d{0,2}[.,]000$)"_re.test(row.text)) {
      if (!has_groups) line_of(row).fail("{0} may be {1} or {1}000", excerpt(row.text), row.digits);
      row.digits += "000";
    }
    if ((is_scaled(row) && std::to_string(row.value).size() > precision) ||
        (row.floating && row.value == most_exact))
      line_of(row).fail("{} may have been rounded. Write the row integer in full", excerpt(row.text));
  }
}

/// A program that keeps a row as a double prints the fewest digits that identify it, and then zeros.
void check_rounding(const RowIntegers& rows, Pattern& pattern) {
  const Field* inexact = nullptr;
  const Field* bare = nullptr;
  for (const Field& row : rows) {
    if ((!row.plain && !row.grouped) || row.value < most_exact) continue;
    const double nearest = std::strtod(row.digits.c_str(), nullptr);
    if (row.digits != fmt::format("{:0<{}}", mantissa(fmt::format("{}", nearest)), row.digits.size())) return;
    if (inexact == nullptr && row.digits != fmt::format("{:.0f}", nearest)) inexact = &row;
    if (bare == nullptr && !row.quoted) bare = &row;
  }
  const Field* const doubtful = inexact != nullptr ? inexact : bare;
  if (doubtful == nullptr) return;
  const std::string cause = excerpt(doubtful->text) + " may have been rounded by JavaScript or a spreadsheet";
  if (doubtful == inexact && !inexact->quoted)
    line_of(*inexact).fail("{}. Write the exact rows as strings, in quotes", cause);
  pattern.warn("{}", cause);
}

/// A board's side is usually a power of two, so one row more or fewer suggests that a line was misread.
void check_count(const Table& table, const RowIntegers& rows, Pattern& pattern) {
  const std::size_t count = rows.size();
  const Row& top = table.rows[0];
  const auto last_fit = [&](std::size_t side) {
    const auto fits = [&](const Field& row) { return side > 53 || row.value >> side == 0; };
    return std::ranges::all_of(std::span(rows).last(side), fits);
  };
  if (count > 3 && count != usual_side && !table.first_index && rows[0].value == std::ssize(rows) - 1 &&
      last_fit(count - 1)) {
    const std::string cause =
        fmt::format("{} may be the count of the rows after it. If it is, remove it", count - 1);
    if (count > 8 && !std::has_single_bit(count)) doubt(top.line, {{Layout::rows}}, "{}", cause);
    pattern.warn("{}", cause);
  }
  const bool is_column = table.rows.size() == count && table.first_index != 0 && table.separator != 0;
  const bool lacks_first = count + 1 == usual_side || (top.empties > 0 && std::has_single_bit(count + 1));
  const std::size_t gap = table.rows_above_gap();
  const std::size_t missing = gap > 0       ? table.rows[gap - 1].last + 1
                              : lacks_first ? top.line.number() - 1
                                            : 0;
  if (is_column && !std::has_single_bit(count) && missing > 0)
    doubt(FileLine("", missing), {{Layout::rows}}, "one of {} row integers may be missing here", count + 1);
  const auto is_hex_wide = [&](const Field& row) { return 4 * row.text.size() == count; };
  const auto is_padded = [](const Field& row) { return R"(^0\d)"_re.test(row.text); };
  if (count >= 16 && std::ranges::all_of(rows, is_hex_wide) && std::ranges::any_of(rows, is_padded))
    doubt(top.line, {{Layout::rows}}, "these may be in hex. If they are, write 0x before each");
  const std::size_t base = std::bit_floor(count);
  if (count > base && count <= base + (base > 8 ? 3 : base / 8) && last_fit(base)) {
    const std::string cause =
        fmt::format("the {} rows may start with a header or a size. If so, leave that out", count);
    if (is_column && !rows[0].is_zero())
      doubt(top.line, {{Layout::rows}, table.skip_to(count - base - 1)}, "{}", cause);
    if (is_column || !rows[0].is_zero()) pattern.warn("{}", cause);
  }
  if (count > 8 && count != usual_side && std::ranges::all_of(rows, &Field::is_bit) &&
      std::ranges::any_of(rows, &Field::is_one))
    pattern.warn("if these are the cells of a grid, put each row on a line");
}

}  // namespace

void read_row_integers(const Table& table, bool is_column, Reading& reading) {
  Pattern& pattern = reading.pattern;
  const Row& top = table.rows[0];
  if (table.first_index.value_or(0) != 0 && table.first_index != 1)
    top.line.fail("the index starts at {}, so rows are missing", *table.first_index);
  RowIntegers rows = gather(table, is_column || table.first_index);
  check_floats(rows);
  check_rounding(rows, pattern);
  const bool is_chosen = reading.layout != Layout::unknown;
  if (!is_chosen) check_count(table, rows, pattern);
  const std::size_t per_line = is_column ? 1 : std::max<std::size_t>(top.width(), 1);
  table.check_gap(pattern, is_chosen || usual_side % per_line != 0 ? 0 : usual_side / per_line);

  set_shape(top.line, pattern, rows.size(), rows.size());
  Canvas::fill(pattern, [&](Canvas& canvas) {
    for (std::int64_t y = 0, widest = -1; const Field& row : rows) {
      const std::vector<std::uint64_t> words = parse_row_integer(row.digits);
      const std::int64_t bits = words.empty() ? 0 : 64 * std::ssize(words) - std::countl_zero(words.back());
      if (bits > std::exchange(widest, std::max(widest, bits))) pattern.widest_row_line = row.line;
      for (std::int64_t bit = 0; bit < bits; ++bit) {
        if (((words[bit / 64] >> bit % 64) & 1) != 0)
          canvas.add(line_of(row), {std::ssize(rows) - 1 - bit, y});
      }
      ++y;
    }
  });
  const bool has_groups = std::ranges::any_of(rows, &Field::grouped);
  pattern.read_as =
      table.describe(ledger::counted(rows.size(), "row integer"), has_groups ? "thousands separators" : "");
}

}  // namespace client::patterns
