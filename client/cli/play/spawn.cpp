#include <fmt/core.h>

#include "client/cli/commands.hpp"
#include "client/cli/lab/advice.hpp"
#include "client/cli/lab/input.hpp"
#include "client/cli/play/mover.hpp"
#include "client/patterns/read.hpp"

namespace client::cli {
namespace {

struct SpawnOptions {
  MoveFlags move;
  std::optional<std::string> file;
  std::vector<std::string> rows;
  RuleFlags rule;
  PlacementFlags placement;
  bool yes = false;
  std::uint64_t offline_dim = contract::Parameters().dim;
};

patterns::Pattern read_start(const SpawnOptions& options) {
  if (options.file) return patterns::load_pattern(*options.file);
  if (options.rows.empty()) throw BadInput("give a pattern FILE, or the board's rows with --rows");
  std::string text;
  for (const std::string& row : options.rows) text.append(row).push_back(' ');
  return patterns::read_pattern(text, "--rows");
}

/// A script cannot answer, so it gets only the warning.
void confirm_if_someone_is_there(const SpawnOptions& options) {
  const bool pays = !options.move.dry_run && !options.move.sign_only;
  if (!options.yes && pays && someone_is_there() && !agrees("Pay for it all the same?"))
    throw Refused("nothing was spawned");
}

void spawn(const SpawnOptions& options) {
  patterns::Pattern pattern = read_start(options);
  const auto given_rule = options.rule.parse();
  const life::Rule rule = given_rule ? given_rule->rule : pattern.rule.value_or(life::Rule{});
  if (!rule.suits_ledger())
    throw BadInput(fmt::format("the ledger has rules of 4, 6 or 8 neighbours, and {} has {}",
                               patterns::spell(rule), rule.neighbours()));

  Mover mover(options.move);
  const int dim = mover.offline() ? static_cast<int>(options.offline_dim) : mover.session().parameters().dim;
  const life::Board board =
      options.placement.place(std::move(pattern), life::Size{dim, dim}, options.file.value_or("--rows"));
  if (!foretell(board, rule)) confirm_if_someone_is_there(options);
  mover.make_only({contract::Spawn{rule, contract::rows_of(board)}});
}

}  // namespace

void add_spawn_command(const Command& program) {
  const Command command =
      program.subcommand(play_group, "spawn", "Spend credits on a new Creator game",
                         "  lifeledger spawn glider.rle\n  lifeledger search | lifeledger spawn -");
  SpawnOptions& options = command.runs(spawn);
  const Flag file = command.flag("FILE", &options.file, "A pattern in any format that 'run' reads");
  command.flag("--rows R0 R1", &options.rows, "The board's row integers, top row first").excludes(file);
  options.rule.declare(command);
  options.placement.declare(command);
  command.flag("--yes", &options.yes, "Do not ask before paying for a pattern that dies at once");
  options.move.declare(command);
  command.flag("--dim N", &options.offline_dim, "The ledger's board size, when signing with no node to ask")
      .within(limits::min_dim, limits::max_dim);
}

}  // namespace client::cli
