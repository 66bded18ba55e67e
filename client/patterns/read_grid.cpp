#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "client/patterns/canvas.hpp"
#include "client/patterns/table.hpp"

namespace client::patterns {
namespace {

class GridReader {
 public:
  GridReader(const Table& table, Reading& reading)
      : table_(table),
        pattern_(reading.pattern),
        is_chosen_(reading.layout == Layout::grid),
        is_packed_(is_packed(table)),
        legend_(reading.layout) {
    const auto is_one = [](const Field& field) { return field.value == 1; };
    const auto has_one = [&](const Record& row) { return std::ranges::any_of(row.fields, is_one); };
    live_number_ = std::ranges::any_of(table.rows(), has_one) ? 1 : Field::white;
  }

  void read() {
    measure();
    Canvas::fill(pattern_, [&](Canvas& canvas) { draw(canvas); });
    const std::string& mark = legend_.live_mark();
    const std::string trait = !writes_dead_ && has_empty_fields_ ? "empty cells for dead ones"
                              : mark.empty() || mark == "1"      ? ""
                                                                 : mark + " for alive";
    const std::string size = fmt::format("{}x{}", pattern_.frame->width, pattern_.frame->height);
    const bool starts_with_vowel =
        size.starts_with('8') || size.starts_with("11x") || size.starts_with("18x");
    pattern_.read_as =
        described(fmt::format("{} {} grid", starts_with_vowel ? "an" : "a", size), table_, trait);
  }

 private:
  /// With a field for each cell.
  void for_each_row(const std::function<void(const Record&)>& visit) const {
    table_.for_each_row([&](const Record& row) {
      if (is_packed_) return unpack(row, visit);
      const auto side = static_cast<std::size_t>(std::sqrt(row.fields.size()));
      if (table_.rows().size() > 1 || row.fields.size() <= largest_unfolded_row || !is_chosen_ ||
          side * side != row.fields.size())
        return visit(row);
      for (auto at = row.fields.begin(); at != row.fields.end(); at += static_cast<std::ptrdiff_t>(side))
        visit({row.line, {at, at + static_cast<std::ptrdiff_t>(side)}});
    });
  }

  static void unpack(const Record& row, const std::function<void(const Record&)>& visit) {
    for (const Field& field : row.fields) {
      if (field.text.size() > most_fields) refuse_as_too_large(row.line);
      Record cells{row.line};
      for (std::string_view rest = field.text; !rest.empty();)
        cells.fields.emplace_back(take_character(rest));
      if (!cells.fields.empty()) visit(cells);
    }
  }

  bool is_alive(const FileLine& line, const Field& field) {
    if (field.is(Field::Kind::mark)) return legend_.is_alive(line, field.mark());
    require_value(line, field);
    if (field.is_drawn()) line.fail(fmt::format("{} is not one cell", excerpt(field.text)));
    if (field.value == 0) return legend_.is_alive(line, {"0", false});
    if (field.value == 1 || is_chosen_) return legend_.is_alive(line, {"1", true});
    if (field.value == live_number_) return legend_.is_alive(line, {"255", true});
    line.fail(fmt::format("{} in a grid is neither 0 nor 1. Correct it, or {}", excerpt(field.text),
                          how_to_choose({Layout::grid, Layout::rows})));
  }

  /// If dead cells are written explicitly, empty rows and columns are padding. Otherwise they are dead cells.
  void measure() {
    std::size_t height = 0;
    std::size_t filled_rows = 0;
    GapWatch gaps(pattern_);
    for_each_row([&](const Record& row) {
      is_ragged_ = is_ragged_ || (height > 0 && row.fields.size() != is_used_.size());
      is_used_.resize(std::max(is_used_.size(), row.fields.size()));
      for (std::size_t x = 0; x < row.fields.size(); ++x) {
        has_empty_fields_ = has_empty_fields_ || row.fields[x].is_empty();
        if (row.fields[x].is_empty()) continue;
        is_used_[x] = 1;
        if (!is_alive(row.line, row.fields[x])) writes_dead_ = true;
      }
      gaps.see(row);
      ++height;
      if (!row.is_empty() && ++filled_rows > life::max_side) refuse_as_too_large(row.line);
    });
    if (!writes_dead_) {
      pattern_.warnings.clear();
      std::ranges::fill(is_used_, 1);
    }
    const auto first = std::ranges::find(is_used_, 1);
    const auto width = std::ranges::count(is_used_, 1);
    if (std::count(first, first + width, 1) < width)
      pattern_.warnings.emplace_back("an empty column between others was left out");
  }

  void draw(Canvas& canvas) {
    const auto width = static_cast<std::size_t>(std::ranges::count(is_used_, 1));
    std::int64_t y = 0;
    std::size_t last_line = 0;
    for_each_row([&](const Record& row) {
      if (writes_dead_ && row.is_empty()) return;
      // An editor that strips the tabs from the ends of lines leaves nothing of an empty row.
      if (!writes_dead_ && is_ragged_ && last_line != 0 && table_.records().separator() == '\t')
        y += static_cast<std::int64_t>(row.line.number() - last_line - 1);
      last_line = row.line.number();
      if (row.filled() != width && (writes_dead_ || !has_empty_fields_) && !is_chosen_)
        refuse_gaps(row, width);
      std::int64_t x = 0;
      for (std::size_t i = 0; i < row.fields.size(); x += is_used_[i++]) {
        if (!row.fields[i].is_empty() && is_alive(row.line, row.fields[i])) canvas.add(row.line, {x, y});
      }
      ++y;
    });
    set_shape(table_.rows()[0].line, pattern_, width, static_cast<std::size_t>(y));
  }

  [[noreturn]] void refuse_gaps(const Record& row, std::size_t width) const {
    const Record* odd = &row;
    const auto is_full = [&](const Record& other) { return other.filled() == width; };
    // If one row alone is long, that is the one at fault.
    if (table_.rows().size() > 2 && std::ranges::count_if(table_.rows(), is_full) == 1) {
      odd = &*std::ranges::find_if(table_.rows(), is_full);
      width = row.filled();
    }
    odd->line.fail(
        fmt::format("this row of the grid has {}, and others have {}. If missing cells are dead, {}",
                    ledger::counted(odd->filled(), "cell"), width, how_to_choose({Layout::grid})));
  }

  const Table& table_;
  Pattern& pattern_;
  /// The user has said that it is a grid.
  bool is_chosen_;
  bool is_packed_;
  Legend legend_;
  std::int64_t live_number_ = 1;

  bool writes_dead_ = false;
  bool has_empty_fields_ = false;
  bool is_ragged_ = false;
  /// For each column, 1 unless it is padding.
  std::vector<std::uint8_t> is_used_;
};

}  // namespace

void read_grid(const Table& table, Reading& reading) { GridReader(table, reading).read(); }

}  // namespace client::patterns
