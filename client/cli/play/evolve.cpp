#include "client/cli/commands.hpp"
#include "client/cli/play/mover.hpp"

namespace client::cli {
namespace {

/// They are all held in memory, and `submit` could not read a file of many more.
constexpr std::uint64_t max_signed_transactions = 10'000;

struct EvolveOptions {
  MoveFlags move;
  std::string game = "infinite";
  std::uint64_t times = 1;
};

void evolve(const EvolveOptions& options) {
  const contract::Evolve call{game_flag(options.game)};
  Mover mover(options.move);
  const bool paced = call.game == GameId::infinite && !mover.offline() && mover.pace_ms() > 0;
  const std::uint64_t per_transaction = paced ? 1 : limits::transaction_calls;
  if (options.move.sign_only && options.times > max_signed_transactions * per_transaction) {
    throw BadInput("--times is too large: --sign-only writes at most {} transactions, which is --times {}",
                   max_signed_transactions, max_signed_transactions * per_transaction);
  }
  if (options.move.dry_run && options.times > per_transaction)
    note("A dry run covers the first transaction only.");
  for (std::uint64_t done = 0; done < options.times; done += per_transaction) {
    if (!mover.make(std::vector<Call>(std::min(per_transaction, options.times - done), call))) break;
  }
  mover.finish();
}

}  // namespace

void add_evolve_command(const Command& program) {
  const Command evolving = program.subcommand(
      play_group, "evolve", "Step a game, for a token in Infinite or a credit in a Creator game",
      "  lifeledger evolve\n  lifeledger evolve --game 0 --times 10");
  EvolveOptions& evolved = evolving.runs(evolve);
  evolving.flag("--game G", &evolved.game, "'infinite', or a Creator game's number");
  evolving.flag("--times N", &evolved.times, "How many steps; 64 go in one transaction")
      .within(1, limits::max_number);
  evolved.move.declare(evolving);
}

}  // namespace client::cli
