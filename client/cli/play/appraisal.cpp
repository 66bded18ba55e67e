#include "client/cli/play/appraisal.hpp"

#include <fmt/core.h>

#include "client/cli/commands.hpp"
#include "client/lab/contest.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

Json advice_in(OrProblem<Json> json) {
  if (!json) throw IoError(json.error().detail);
  if (!json->is_object()) throw IoError("the node's reply is not a JSON object");
  return std::move(*json);
}

void note_rank(const Json& standing, const life::Rule& rule) {
  const std::optional<std::uint64_t> rank = number_if_any(standing, "rank");
  note(rank ? fmt::format("By lifespan it would rank {} of {} under {}.", *rank,
                          number_of(standing, "ranked") + 1, protocol_spelling(rule))
            : "With no lifespan, it would be listed outside the ranking.");
}

void note_class_rank(const Json& standing, std::uint64_t max_cells) {
  if (const auto rank = number_if_any(standing, "rank")) {
    note(fmt::format("Among starts of at most {} cells it would rank {} of {}.", max_cells, *rank,
                     number_of(standing, "ranked") + 1));
  }
}

}  // namespace

void note_rank_of_lifespan(Session& session, const Candidate& candidate) {
  if (!candidate.lifespan) return note_rank(Json::object(), candidate.rule);
  const std::string path =
      fmt::format("/v1/rank?lifespan={}&rule={}", *candidate.lifespan, protocol_spelling(candidate.rule));
  // It asks about every class, so that the node does not learn which ones the start fits.
  const auto path_in = [&](std::uint64_t max_cells) {
    return fmt::format("{}&max_cells={}", path, max_cells);
  };
  Question question{.reads = {path}};
  std::ranges::transform(lab::class_max_cells, std::back_inserter(question.reads), path_in);
  Answer answer = session.ask(question);
  try {
    note_rank(advice_in(answer.try_get(path)), candidate.rule);
    for (const std::uint64_t max_cells : lab::class_max_cells) {
      const Json standing = advice_in(answer.try_get(path_in(max_cells)));
      if (candidate.start.population() <= max_cells) note_class_rank(standing, max_cells);
    }
  } catch (const IoError& error) {
    note(fmt::format("Its rank is not known: {}", error.what()));
  }
}

bool appraise(Session& session, const Candidate& candidate, std::optional<std::uint64_t> found,
              const std::function<bool()>& will_be_refused) {
  Json question =
      ledger::object("rule", protocol_spelling(candidate.rule), "rows", ledger::to_json(candidate.start));
  if (found) question["found"] = *found;
  if (candidate.lifespan) {
    question["lifespan"] = *candidate.lifespan;
    const lab::Endings endings(candidate.start, candidate.rule, *candidate.lifespan);
    if (endings.tested()) question["ending"] = endings.tested()->hex();
  }
  Http& http = session.http();
  try {
    // This gives up soon, so that advice does not hold up a spawn.
    const Json answer = advice_in(
        json_of(http, http.post("/v1/appraise", ledger::dump(question), {}, session.options().timeout / 3)));
    if (number_if_any(answer, "taken_by") && will_be_refused()) return true;

    const std::optional<std::uint64_t> original = number_if_any(answer, "copy_of");
    if (original) {
      note(fmt::format(
          "Warning: it is a copy of game {}, which has the same shape or the same ending, and would not be "
          "ranked overall.",
          *original));
    } else {
      note_rank(answer, candidate.rule);
    }
    for (const Json& standing : answer.value("classes", Json::array()))
      note_class_rank(standing, number_of(standing, "max_cells"));
    if (!original && field_of(answer, "complete") == false)
      note("It may be a copy of a game that the node has not scored yet.");
    return !original;
  } catch (const IoError& error) {
    note(fmt::format("Whether it is a copy is not known: {}", error.what()));
    return true;
  }
}

}  // namespace client::cli
