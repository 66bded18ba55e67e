// A table is a grid of cells, row integers, or the coordinates of live cells.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "client/patterns/canvas.hpp"
#include "client/patterns/table.hpp"

namespace client::patterns {
namespace {

constexpr auto state_names =
    std::to_array<std::string_view>({"alive", "live", "state", "status", "value", "cell"});

/// A third field says whether the cell is alive. Under another name, such as a generation, it may not vary.
void read_coordinates(const Table& table, Axes axes, Reading& reading) {
  reading.pattern.origin = Point{};
  const std::size_t width = std::clamp<std::size_t>(table.rows()[0].filled(), 2, 3);
  const std::size_t third = 3 - axes.x - axes.y;
  const bool has_state = width == 3 && (third >= table.names().size() ||
                                        std::ranges::count(state_names, table.names()[third]) > 0);
  Legend legend(reading.layout);
  Canvas::fill(reading.pattern, [&](Canvas& canvas) {
    table.for_each_row([&](Record& row) {
      std::erase_if(row.fields, std::mem_fn(&Field::is_empty));
      if (row.fields.empty()) return;
      const bool is_whole = row.fields.size() == width && std::max(axes.x, axes.y) < width;
      if (!is_whole || !row.fields[axes.x].plain || !row.fields[axes.y].plain)
        row.line.fail(fmt::format("expected x and y, two whole numbers, not {}", excerpt(row.line.text())));
      if (width == 3 && !has_state && row.fields[third].text != field_at(table.rows()[0], third).text)
        row.line.fail(fmt::format(
            "the column {} varies, so these may be several boards. Keep the lines of one, or remove it",
            excerpt(table.names()[third])));
      if (has_state) {
        const Field& state = row.fields[third];
        if (!state.is_bit() && !state.is(Field::Kind::mark))
          row.line.fail(fmt::format("{} does not say whether the cell is alive", excerpt(state.text)));
        if (state.is_bit() ? state.value == 0 : !legend.is_alive(row.line, state.mark())) return;
      }
      canvas.add(row.line, {row.fields[axes.x].value, row.fields[axes.y].value});
    });
  });
  const std::uint64_t cells = reading.pattern.cells ? reading.pattern.cells->population() : 0;
  const char* const order = axes.x < axes.y ? "x and y" : "row and column";
  reading.pattern.read_as =
      described(fmt::format("the {} of {}", order, ledger::counted(cells, "cell")), table);
}

}  // namespace

void read_table(FileLine start, Reading& reading) {
  const Table table(start, reading);
  if (std::ranges::count(table.names(), "population") > 0) {
    table.rows()[0].line.fail(
        "this table counts each generation's population, and holds no board. Write one with --format sheet");
  }
  const bool names_marks = reading.layout == Layout::live_x || reading.layout == Layout::live_o;
  const Layout layout = reading.layout == Layout::unknown || names_marks ? layout_of(table) : reading.layout;
  if (layout == Layout::grid) return read_grid(table, reading);
  if (layout == Layout::rows || layout == Layout::column) return read_row_integers(table, layout, reading);
  read_rule_lines(start, reading);
  const Axes chosen = layout == Layout::xy ? Axes{0, 1} : Axes{1, 0};
  read_coordinates(table, layout == reading.layout ? chosen : table.axes().value_or(chosen), reading);
}

std::string described(std::string what, const Table& table, const std::string& trait) {
  std::vector<std::string> traits = table.margins();
  if (!trait.empty()) traits.push_back(trait);
  for (std::size_t i = 0; i < traits.size(); ++i) {
    const char* const joint = i + 1 == traits.size() ? " and " : ", ";
    what.append(i == 0 ? " with " : joint).append(traits[i]);
  }
  return what;
}

void set_shape(const FileLine& line, Pattern& pattern, std::size_t width, std::size_t height) {
  pattern.frame = pattern.torus =
      board_size(static_cast<std::int64_t>(width), static_cast<std::int64_t>(height));
  if (!pattern.frame) refuse_as_too_large(line);
}

}  // namespace client::patterns
