#include "client/cli/lab/advice.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "client/cli/commands.hpp"
#include "client/lab/outlook.hpp"
#include "client/lab/search.hpp"

namespace client::cli {
namespace {

/// Few games are evolved further than this, and it takes under a second on any ledger's board.
constexpr std::uint64_t max_generations = 100'000;

Json with_cycle(Json json, const std::optional<lab::Cycle>& cycle) {
  json["lifespan"] = cycle ? Json(cycle->lifespan) : Json();
  json["period"] = cycle ? Json(cycle->period) : Json();
  return json;
}

}  // namespace

void print_suggestions(const life::Board& board, const life::Rule& rule, std::size_t count, bool json) {
  const lab::FateReport alone = lab::fate_report_of(board, rule, max_generations);
  const std::vector<lab::Suggestion> best =
      lab::suggest(board, {rule, max_generations, count}, {.progress = show_progress("Trying", "cells")});

  if (json) {
    Json list = Json::array();
    for (const auto& [cell, cycle] : best)
      list.push_back(with_cycle({{"row", cell.y}, {"col", cell.x}}, cycle));
    return say_json(
        {{"left_alone", with_cycle(Json::object(), alone.fate.cycle)}, {"suggestions", std::move(list)}});
  }
  say(fmt::format("Left alone, the board {}.", alone.summary()));
  if (best.empty()) return say("It has no dead cell.");
  say("\nrow  col  settles after  period");
  for (const auto& [cell, cycle] : best) {
    say(cycle ? fmt::format("{:3}  {:3}  {:13}  {:6}", cell.y, cell.x, cycle->lifespan, cycle->period)
              : fmt::format("{:3}  {:3}  not by {:6}", cell.y, cell.x, max_generations));
  }
  say(fmt::format("\nPlay the first with: lifeledger give-life {} {}", best.front().cell.y,
                  best.front().cell.x));
}

}  // namespace client::cli
