// games and players.

#include <fmt/core.h>

#include <algorithm>

#include "client/cli/lab/input.hpp"
#include "client/cli/play/assurance.hpp"
#include "client/cli/play/describe.hpp"
#include "client/cli/play/listing.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

struct GamesOptions {
  ListFlags list;
  WhoseFlags whose;
  PolicyFlag policy;
  std::string sort = "newest";
  RuleFlags rule;
};

/// Prints one line for each status that the games have.
void print_proof_status(const std::vector<AssuredGame>& games) {
  std::map<std::pair<Assurance::Status, bool>, std::vector<const Assurance*>> groups;
  for (const AssuredGame& game : games)
    groups[{game.assurance.status, game.assurance.support.shortfall.has_value()}].push_back(&game.assurance);
  for (const auto& [kind, rows] : groups) {
    Assurance weakest = *rows.front();
    for (const Assurance* row : rows) weakest.support = weaker_of(weakest.support, row->support);
    const std::string words = describe(weakest);
    const bool is_marked = kind.first == Assurance::Status::newer;
    note(sentence(is_marked            ? "* " + words
                  : groups.size() == 1 ? words
                                       : fmt::format("{}: {}", counted(rows.size(), "game"), words)));
  }
  if (groups.contains({Assurance::Status::proved, false}))
    note(
        "No proof covers the counts of players, the scores or the names, or shows that the list is "
        "complete.");
}

std::string lifespan_cell(const Json& game) {
  if (!game.contains("fate") || game["fate"].is_null()) return "?";
  const std::optional<std::uint64_t> lifespan = number_if_any(game["fate"], "lifespan");
  return lifespan ? std::to_string(*lifespan) : "unsettled";
}

/// Names come last, so that their width cannot shift a column.
std::string remarks_on(const Json& game) {
  std::string remarks;
  if (const auto original = number_if_any(game, "copy_of"))
    remarks = fmt::format(" a copy of game {}", *original);
  remarks = with_name(remarks, name_in(game, "name"));
  const std::string owner = name_in(game, "owner_name");
  return owner.empty() ? remarks : with_name(remarks + " by", owner);
}

void print_games(const std::vector<AssuredGame>& games, bool ranked) {
  constexpr std::string_view columns = "{:>6}  {:<8}  {:>10}  {:>10}  {:>7}  {:<{}}  {:>9}  {:>6}";
  std::size_t rule_width = 4;
  for (const AssuredGame& game : games) rule_width = std::max(rule_width, text_of(game.json, "rule").size());
  say((ranked ? "rank  " : "") + fmt::format(columns, "game", "owner", "generation", "population", "players",
                                             "rule", rule_width, "lifespan", "period"));
  for (std::size_t rank = 1; const auto& [game, assurance] : games) {
    const std::uint64_t population = number_of(game, "population");
    const std::optional<std::uint64_t> period = number_if_any(game.value("fate", Json()), "period");
    const std::string remarks = remarks_on(game);
    say((ranked ? fmt::format("{:>4}  ", rank++) : "") +
        fmt::format(columns, number_of(game, "game"),
                    field_of(game, "owner").is_null() ? "-" : text_of(game, "owner").substr(0, 8),
                    number_of(game, "generation"), population == 0 ? "extinct" : std::to_string(population),
                    number_of(game, "players"), text_of(game, "rule"), rule_width, lifespan_cell(game),
                    period ? std::to_string(*period) : "-") +
        (assurance.status == Assurance::Status::newer ? " *" : "") + (remarks.empty() ? "" : " " + remarks));
  }
}

void list_games(const GamesOptions& options) {
  const std::optional<Account> owner = options.whose.load();
  const life::Rule rule = options.rule.for_ledger();
  const bool of_one_rule = options.sort != "newest" || options.rule.rule;
  if (owner && of_one_rule) throw BadInput("a ranking has everyone's games, so leave out --owner and --mine");
  std::string path = owner ? "/v1/games?owner=" + owner->hex() : "/v1/games";
  if (of_one_rule)
    path += ranking_query(options.sort, {"newest", "lifespan", "period", "generations", "unsettled"}, rule);

  const std::optional<ledger::Policy> policy = options.policy.load();
  const auto session = options.list.node.connect();
  if (of_one_rule) note_unscored(*session);
  SealedState state(*session, policy);
  const std::vector<AssuredGame> games = assured_games(state, path, options.list.limit);
  if (options.list.node.json) {
    say_json(ledger::object("games", ledger::array_of(games, [](const AssuredGame& game) {
                              Json json = game.json;
                              json["seal"] = seal_json(game.assurance);
                              return json;
                            })));
  } else if (games.empty()) {
    note(owner ? "That account owns no game. Make one with: lifeledger spawn FILE"
               : fmt::format("That list has no game under {}.", protocol_spelling(rule)));
  } else {
    print_games(games, options.sort != "newest" && options.sort != "unsettled");
    print_proof_status(games);
  }
  for (const AssuredGame& game : games) state.require_policy_met(game.assurance);
  // An empty list comes with no proof, so the policy is checked with a proof of Infinite.
  if (games.empty() && state.needs_cosigners())
    state.require_policy_met(assured_generation(state, GameId::infinite, {}).assurance);
}

struct PlayersOptions {
  ListFlags list;
  std::string sort = "best";
  RuleFlags rule;
};

void list_players(const PlayersOptions& options) {
  const std::string query =
      ranking_query(options.sort, {"best", "steps", "lives"}, options.rule.for_ledger());
  const auto session = options.list.node.connect();
  note_unscored(*session);
  const std::vector<Json> players = session->list("/v1/players" + query, "players", options.list.limit);
  if (options.list.node.json) return say_json(ledger::object("players", players));
  if (players.empty()) return note("Nobody is in that ranking yet.");

  constexpr std::string_view columns = "{:>4}  {:>9}  {:>7}  {:>13}  {:>7}  {}";
  say(fmt::format(columns, "rank", "steps", "lives", "best lifespan", "in game", "player"));
  for (std::size_t rank = 1; const Json& player : players) {
    const auto of_best = [&](const char* key) {
      const std::optional<std::uint64_t> number = number_if_any(field_of(player, "best"), key);
      return number ? std::to_string(*number) : "-";
    };
    say(fmt::format(columns, rank++, number_of(player, "steps"), number_of(player, "lives"),
                    of_best("lifespan"), of_best("game"),
                    with_name(text_of(player, "account").substr(0, 8), name_in(player, "name"))));
  }
}

}  // namespace

void add_games_command(const Command& program) {
  const Command command = program.subcommand(look_group, "games", "List or rank Creator games",
                                             "  lifeledger games --mine\n  lifeledger games --sort "
                                             "lifespan\n  lifeledger games --sort period --rule HighLife");
  GamesOptions& options = command.runs(list_games);
  command.flag("--sort ORDER", &options.sort,
               "newest; or lifespan, period, generations or unsettled, for --rule or B3/S23");
  options.rule.declare(command);
  options.whose.declare(command, "--owner ACCOUNT");
  options.list.declare(command);
  options.policy.declare(command);
}

void add_players_command(const Command& program) {
  const Command command = program.subcommand(look_group, "players", "Rank the players",
                                             "  lifeledger players\n  lifeledger players --sort steps");
  PlayersOptions& options = command.runs(list_players);
  command.flag("--sort ORDER", &options.sort,
               "best (the best start, for --rule or B3/S23), steps, or lives (lives given)");
  options.rule.declare(command);
  options.list.declare(command);
}

}  // namespace client::cli
