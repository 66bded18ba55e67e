#include <fmt/core.h>

#include "client/cli/play/describe.hpp"
#include "client/cli/play/listing.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"

namespace client::cli {
namespace {

struct LogOptions {
  ListFlags list;
  WhoseFlags whose;
  std::optional<std::string> game;
};

void print_moves(Session& session, std::span<const ledger::Entry> entries) {
  NameBook names;
  names.learn(session, entries);
  for (const auto& [receipt, transaction] : entries) {
    const ledger::Transaction& body = transaction.body;
    say(fmt::format("{:>6}  {}  {} {}", receipt.index, describe_time(receipt.time_ms),
                    describe(body.sender, names.of(body.sender)),
                    describe(body.calls, receipt.events, names)));
  }
}

void list_moves(const LogOptions& options) {
  const std::optional<Account> sender = options.whose.load();
  const std::string entries =
      options.game ? "/v1/entries?game=" + to_string(game_flag(*options.game)) : "/v1/entries";
  const auto session = options.list.node.connect();
  const std::vector<Json> listed = sender ? session->list("/v1/accounts/" + sender->hex() + "/transactions",
                                                          "transactions", options.list.limit)
                                          : session->list(entries, "entries", options.list.limit);

  std::vector<ledger::Entry> checked;
  for (const Json& item : listed) {
    checked.push_back(session->entry(number_of(item, "index")));
    if (!options.list.node.json && checked.size() == limits::names_per_lookup)
      print_moves(*session, std::exchange(checked, {}));
  }
  if (options.list.node.json) {
    const auto json_of = [](const ledger::Entry& entry) { return ledger::to_json(entry); };
    return say_json(ledger::object("entries", ledger::array_of(checked, json_of)));
  }
  print_moves(*session, checked);
  if (listed.empty()) note("No such moves yet. Make one with: lifeledger evolve");
}

}  // namespace

void add_log_command(const Command& program) {
  const Command command =
      program.subcommand(look_group, "log", "List recent moves, newest first",
                         "  lifeledger log --game infinite\n  lifeledger log --mine --limit 5");
  LogOptions& options = command.runs(list_moves);
  const auto [named, own] = options.whose.declare(command, "--account ACCOUNT");
  command.flag("--game G", &options.game, "Only those that changed this game").excludes(named).excludes(own);
  options.list.declare(command);
}

}  // namespace client::cli
