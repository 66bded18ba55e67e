#include "client/cli/play/suggestions.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "client/cli/commands.hpp"
#include "client/lab/outlook.hpp"
#include "client/lab/suggest.hpp"

namespace client::cli {
namespace {

/// Few games are evolved further than this, and it takes under a second on any ledger's board.
constexpr std::uint64_t max_generations = 100'000;

Json with_cycle(Json json, const std::optional<lab::Cycle>& cycle) {
  json["lifespan"] = cycle ? Json(cycle->lifespan) : Json();
  json["period"] = cycle ? Json(cycle->period) : Json();
  return json;
}

Json row_and_column(life::Cell cell) { return {{"row", cell.y}, {"col", cell.x}}; }

std::string command_for(const lab::Suggestion& suggestion) {
  std::string command = "lifeledger give-life";
  for (const life::Cell cell : suggestion.cells) command += fmt::format(" {},{}", cell.y, cell.x);
  return command;
}

Json shape_json(const lab::Suggestion& shape) {
  Json cells = Json::array();
  for (const life::Cell cell : shape.cells) cells.push_back(row_and_column(cell));
  return with_cycle({{"name", shape.shape},
                     {"cells", std::move(cells)},
                     {"tokens", shape.cells.size()},
                     {"command", command_for(shape)}},
                    shape.cycle);
}

void print_cells(const std::vector<lab::Suggestion>& best) {
  say("\nrow  col  settles after  period");
  for (const auto& [cells, shape, cycle] : best) {
    say(fmt::format("{:3}  {:3}  ", cells[0].y, cells[0].x) +
        (cycle ? fmt::format("{:13}  {:6}", cycle->lifespan, cycle->period)
               : fmt::format("not by {:6}", max_generations)));
  }
  say(fmt::format("\nPlay the first with: lifeledger give-life {} {}", best[0].cells[0].y,
                  best[0].cells[0].x));
}

void print_shape(const lab::Suggestion& shape) {
  say(fmt::format("No single cell helps, but the {} does, for {}. The board then {} after {}.", shape.shape,
                  counted(shape.cells.size(), "token"), shape.cycle ? "settles" : "is still active",
                  counted(shape.cycle ? shape.cycle->lifespan : max_generations, "generation")));
  say("\nPlay it with: " + command_for(shape));
}

}  // namespace

void print_suggestions(const Generation& now, std::size_t top, bool as_json) {
  const lab::FateReport alone = lab::fate_report_of(now.board, now.rule, max_generations);
  const lab::RankingOptions options{now.rule, max_generations, top};
  std::vector<lab::Suggestion> best;
  std::optional<lab::Suggestion> shape;
  if (const std::optional<lab::Cycle>& cycle = alone.fate.cycle) {
    best = lab::suggest_cells(now.board, cycle->lifespan, options,
                              {.progress = show_progress("Trying", "cells")});
    if (best.empty())
      shape = lab::suggest_shape(now.board, cycle->lifespan, options,
                                 {.progress = show_progress("Trying", "shapes")});
  }

  if (as_json) {
    Json list = Json::array();
    for (const lab::Suggestion& each : best)
      list.push_back(with_cycle(row_and_column(each.cells[0]), each.cycle));
    return say_json({{"left_alone", with_cycle(Json::object(), alone.fate.cycle)},
                     {"suggestions", std::move(list)},
                     {"shape", shape ? shape_json(*shape) : Json()}});
  }
  say(fmt::format("Left alone, the board {}.", alone.summary()));
  if (!best.empty()) return print_cells(best);
  if (shape) return print_shape(*shape);
  say(fmt::format("No cell or shape was found that adds {} generations to that, so keep your tokens for now.",
                  lab::min_helpful_generations));
}

}  // namespace client::cli
