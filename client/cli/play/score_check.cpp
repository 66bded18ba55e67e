#include "client/cli/play/score_check.hpp"

#include <fmt/core.h>

#include "client/lab/contest.hpp"
#include "client/lab/shape.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/claim_proof.hpp"

namespace client::cli {
namespace {

bool ends_like(const FoundStart& start, const lab::FateReport& outlook, const FoundStart& original) {
  if (!outlook.fate.cycle) return false;
  const std::optional<Hash> ending =
      lab::Endings(start.board, start.rule, outlook.fate.cycle->lifespan).tested();
  if (!ending) return false;
  const std::optional<lab::Cycle> cycle =
      lab::find_fate(original.board, original.rule, lab::contest_limit(original.board.width())).cycle;
  return cycle && lab::Endings(original.board, original.rule, cycle->lifespan).includes(*ending);
}

std::optional<std::string> why_not_a_copy(const FoundStart& start, const lab::FateReport& outlook,
                                          const FoundStart& original) {
  if (std::pair(original.found, original.game) >= std::pair(start.found, start.game))
    return fmt::format("which was found in entry {}, and so does not come before it", original.found);
  if (original.rule != start.rule) return "which has another rule";
  if (lab::shape_of(original.board, original.rule) == lab::shape_of(start.board, start.rule) ||
      ends_like(start, outlook, original))
    return std::nullopt;
  return "which has another shape and another ending";
}

}  // namespace

FoundStart found_start(Session& session, const Generation& first) {
  FoundStart start{static_cast<std::uint64_t>(first.game), first.entry, first.rule, first.board};
  if (first.entry == 0) return start;

  const auto [receipt, transaction] = Answer(session).entry(first.entry);
  const auto has_first_board = [&](const Call& call) {
    const auto* spawn = std::get_if<contract::Spawn>(&call);
    return spawn != nullptr && spawn->rule == first.rule && spawn->rows == contract::rows_of(first.board);
  };
  const auto call = std::ranges::find_if(transaction.body.calls, has_first_board);
  const auto event = std::ranges::find(receipt.events, first.game, &Event::game);
  if (call == transaction.body.calls.end() || event == receipt.events.end()) {
    throw false_answer(session.url(),
                       fmt::format("shows a start or a rule for game {} that entry {} does not spawn",
                                   start.game, first.entry));
  }
  if (!event->claimed) return start;

  start.found = *event->claimed;
  const std::optional<ledger::Salt>& salt = std::get<contract::Spawn>(*call).salt;
  if (!salt || start.found > first.entry ||
      !ledger::makes_claim(
          Answer(session).entry(start.found),
          contract::sha256({claim_text(transaction.body.sender, *salt, first.rule, first.board)}))) {
    throw false_answer(session.url(),
                       fmt::format("logged game {} as claimed in entry {}, which has no such claim",
                                   start.game, start.found));
  }
  return start;
}

std::optional<std::string> score_error(Session& session, const FoundStart& start,
                                       const lab::FateReport& outlook, const Json& game,
                                       const Json& standing) {
  if (const auto found = number_if_any(game, "found"); found && *found != start.found)
    return fmt::format("it gives found as {}, and not {}", *found, start.found);
  if (const Json fate = game.value("fate", Json()); !fate.is_null()) {
    const Json computed = to_json(outlook);
    for (const auto& [key, value] : computed.items()) {
      if (const Json& reported = field_of(fate, key.c_str()); reported != value)
        return fmt::format("it gives {} as {}, and not {}", key, ledger::dump(reported), ledger::dump(value));
    }
  }

  // Each original, with the most cells that it may have.
  std::map<std::uint64_t, std::uint64_t> originals;
  const auto add_original = [&](const Json& json) {
    const std::uint64_t most_cells = number_if_any(json, "max_cells").value_or(limits::max_number);
    if (const auto number = number_if_any(json, "copy_of"))
      originals[*number] = std::min(most_cells, originals.try_emplace(*number, most_cells).first->second);
  };
  add_original(game);
  add_original(standing);
  for (const Json& in_class : standing.value("classes", Json::array())) add_original(in_class);
  for (const auto& [number, most_cells] : originals) {
    const FoundStart original =
        found_start(session, fetch_generation(session, contract::creator_game(number), 0));
    if (const auto why = why_not_a_copy(start, outlook, original))
      return fmt::format("it is not a copy of game {}, {}", number, *why);
    if (original.board.population() > most_cells)
      return fmt::format("its original, game {}, is not in the class of at most {} cells", number,
                         most_cells);
  }
  return std::nullopt;
}

}  // namespace client::cli
