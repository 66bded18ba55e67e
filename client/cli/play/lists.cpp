// games and log.

#include <fmt/core.h>

#include "client/cli/play/assurance.hpp"
#include "client/cli/play/describe.hpp"
#include "client/cli/play/flags.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"

namespace client::cli {
namespace {

struct ListOptions {
  NodeFlags node;
  WalletFlag wallet;
  PolicyFlag policy;
  std::optional<std::string> account;
  bool mine = false;
  std::optional<std::string> game;
  std::uint64_t limit = 20;

  /// Returns the two flags that choose an account.
  std::pair<Flag, Flag> declare(const Command& command, const char* account_flag_name) {
    const Flag named = command.flag(account_flag_name, &account, "Only this account's");
    const Flag own = command.flag("--mine", &mine, "Only the wallet's").excludes(named);
    command.flag("--limit N", &limit, "At most this many, newest first").within(1, 100'000);
    node.declare(command);
    wallet.declare(command);
    return {named, own};
  }

  [[nodiscard]] std::optional<Account> whose() const {
    if (mine) return wallet.load().public_key();
    return account ? std::optional(account_flag(*account)) : std::nullopt;
  }
};

/// One line for all that is proved, and one for each other status.
void tell_standing(const std::vector<AssuredGame>& games) {
  std::map<std::pair<Assurance::Status, bool>, std::vector<const Assurance*>> alike;
  for (const AssuredGame& game : games)
    alike[{game.assurance.status, game.assurance.standing.shortfall.has_value()}].push_back(&game.assurance);
  for (const auto& [kind, rows] : alike) {
    Assurance weakest = *rows.front();
    for (const Assurance* row : rows) weakest.standing = weaker_of(weakest.standing, row->standing);
    const std::string words = describe(weakest);
    const bool is_marked = kind.first == Assurance::Status::newer;
    note(sentence(is_marked           ? "* " + words
                  : alike.size() == 1 ? words
                                      : fmt::format("{}: {}", counted(rows.size(), "game"), words)));
  }
  if (alike.contains({Assurance::Status::proved, false}))
    note("No proof covers the counts of players, or shows that the list is whole.");
}

void games(const ListOptions& options) {
  const std::optional<Account> owner = options.whose();
  const std::optional<ledger::Policy> policy = options.policy.load();
  const auto session = options.node.connect();
  SealedState state(*session, policy);
  const std::vector<AssuredGame> games =
      assured_games(state, owner ? "/v1/games?owner=" + owner->hex() : "/v1/games", options.limit);
  if (options.node.json) {
    return say_json(ledger::object("games", ledger::array_of(games, [](const AssuredGame& game) {
                                     Json json = game.json;
                                     json["seal"] = seal_json(game.assurance);
                                     return json;
                                   })));
  }
  if (games.empty()) return note("That account owns no game. Make one with: lifeledger spawn FILE");
  constexpr std::string_view columns = "{:>6}  {:<8}  {:>10}  {:>10}  {:>7}  {}";
  say(fmt::format(columns, "game", "owner", "generation", "population", "players", "rule"));
  for (const auto& [game, assurance] : games) {
    const std::uint64_t population = number_of(game, "population");
    say(fmt::format(columns, number_of(game, "game"),
                    field_of(game, "owner").is_null() ? "-" : text_of(game, "owner").substr(0, 8),
                    number_of(game, "generation"), population == 0 ? "extinct" : std::to_string(population),
                    number_of(game, "players"), text_of(game, "rule")) +
        (assurance.status == Assurance::Status::newer ? " *" : ""));
  }
  tell_standing(games);
}

void list_moves(const ListOptions& options) {
  const std::optional<Account> sender = options.whose();
  const std::string entries =
      options.game ? "/v1/entries?game=" + to_string(game_flag(*options.game)) : "/v1/entries";
  const auto session = options.node.connect();
  const std::vector<Json> listed =
      sender ? session->list("/v1/accounts/" + sender->hex() + "/transactions", "transactions", options.limit)
             : session->list(entries, "entries", options.limit);
  Json checked = Json::array();
  for (const Json& item : listed) {
    const ledger::Entry record = session->entry(number_of(item, "index"));
    const ledger::Transaction& body = record.transaction.body;
    if (options.node.json) {
      checked.push_back(ledger::to_json(record));
    } else {
      say(fmt::format("{:>6}  {}  {} {}", record.receipt.index, describe_time(record.receipt.time_ms),
                      describe(body.sender), describe(body.calls, record.receipt.events)));
    }
  }
  if (options.node.json) say_json(ledger::object("entries", std::move(checked)));
  if (listed.empty() && !options.node.json) note("No such moves yet. Make one with: lifeledger evolve");
}

}  // namespace

void add_list_commands(const Command& program) {
  const Command gallery = program.subcommand(look_group, "games", "List Creator games",
                                             "  lifeledger games\n  lifeledger games --mine");
  ListOptions& listed = gallery.runs(games);
  listed.declare(gallery, "--owner ACCOUNT");
  listed.policy.declare(gallery);

  const Command moves =
      program.subcommand(look_group, "log", "List recent moves",
                         "  lifeledger log --game infinite\n  lifeledger log --mine --limit 5");
  ListOptions& options = moves.runs(list_moves);
  const auto [named, own] = options.declare(moves, "--account ACCOUNT");
  moves.flag("--game G", &options.game, "Only those that changed this game").excludes(named).excludes(own);
}

}  // namespace client::cli
