// evolve and submit.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "client/api/submit.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/play/mover.hpp"
#include "client/cli/play/transfers.hpp"
#include "ledger/format/wire.hpp"

namespace client::cli {
namespace {

struct EvolveOptions {
  MoveFlags move;
  std::string game = "infinite";
  std::uint64_t times = 1;
};

void evolve(const EvolveOptions& options) {
  const contract::Evolve call{game_flag(options.game)};
  Mover mover(options.move);
  const bool paced = call.game == GameId::infinite && !mover.offline() && mover.session().pace_ms() > 0;
  const std::uint64_t per_transaction = paced ? 1 : limits::transaction_calls;
  if (options.move.dry_run && options.times > per_transaction)
    note("A dry run covers the first transaction only.");
  for (std::uint64_t done = 0; done < options.times; done += per_transaction) {
    if (!mover.make(std::vector<Call>(std::min(per_transaction, options.times - done), call))) break;
  }
  mover.finish();
}

struct SubmitOptions {
  NodeFlags node;
  TransferCheck check;
  std::string file;
};

std::vector<ledger::SignedTransaction> read_transactions(const std::string& path) {
  const auto unusable = [&](std::string_view why) {
    return BadInput(fmt::format("{} is not what --sign-only writes: {}", path, why));
  };
  const auto json = ledger::parse_json(read_pasted_file(path, limits::reply_bytes));
  if (!json) throw unusable(json.error());
  const bool is_batch = json->contains("transactions") && json->at("transactions").is_array();
  std::vector<ledger::SignedTransaction> transactions;
  for (const Json& item : is_batch ? json->at("transactions") : Json::array({*json})) {
    Result<ledger::SignedTransaction> transaction = ledger::transaction_from_json(item);
    if (!transaction) throw unusable(transaction.error().detail);
    transactions.push_back(std::move(*transaction));
  }
  return transactions;
}

void submit_file(const SubmitOptions& options) {
  const std::vector<ledger::SignedTransaction> transactions = read_transactions(options.file);
  std::vector<Call> calls;
  for (const ledger::SignedTransaction& transaction : transactions)
    calls.insert(calls.end(), transaction.body.calls.begin(), transaction.body.calls.end());
  options.check.require_usable_accounts(calls);
  const auto session = options.node.connect();
  options.check.warn_of_mistakes(*session, calls, !options.node.json);
  Outcomes outcomes(options.node.json);
  for (const ledger::SignedTransaction& transaction : transactions) {
    if (!outcomes.add(transaction.body.calls, submit(*session, transaction, Signed::earlier))) break;
  }
  outcomes.finish();
}

}  // namespace

void add_move_commands(const Command& program) {
  const Command evolving = program.subcommand(
      play_group, "evolve", "Step a game, for a token in Infinite or a credit in a Creator game",
      "  lifeledger evolve\n  lifeledger evolve --game 0 --times 10");
  EvolveOptions& evolved = evolving.runs(evolve);
  evolving.flag("--game G", &evolved.game, "'infinite', or a Creator game's number");
  evolving.flag("--times N", &evolved.times, "How many steps; 64 go in one transaction")
      .within(1, limits::max_number);
  evolved.move.declare(evolving);

  const Command submitting =
      program.subcommand(play_group, "submit", "Submit what was signed elsewhere with --sign-only",
                         "  lifeledger evolve --sign-only --ledger \"$id\" --nonce 0 > move.json\n"
                         "  lifeledger submit move.json");
  SubmitOptions& submitted = submitting.runs(submit_file);
  submitting.flag("FILE", &submitted.file, "The signed JSON").required();
  submitted.check.declare(submitting);
  submitted.node.declare(submitting);
}

}  // namespace client::cli
