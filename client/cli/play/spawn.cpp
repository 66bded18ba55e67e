#include <fmt/core.h>

#include "client/cli/commands.hpp"
#include "client/cli/lab/input.hpp"
#include "client/cli/play/mover.hpp"
#include "client/lab/contest.hpp"
#include "client/lab/outlook.hpp"
#include "client/patterns/read.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"

namespace client::cli {
namespace {

struct SpawnOptions {
  MoveFlags move;
  std::optional<std::string> file;
  std::vector<std::string> rows;
  LayoutFlag layout;
  RuleFlags rule;
  PlacementFlags placement;
  bool yes = false;
  std::uint64_t offline_dim = contract::Parameters().dim;
};

patterns::Pattern read_start(const SpawnOptions& options) {
  if (options.file) return options.layout.load(*options.file);
  if (options.rows.empty()) throw BadInput("give a pattern FILE, or the board's rows with --rows");
  std::string text;
  for (const std::string& row : options.rows) text.append(row).push_back(' ');
  patterns::Pattern pattern = patterns::read_pattern(text, "--rows", options.layout.parse());
  print_reading(pattern, "--rows");
  return pattern;
}

/// Returns false, after a warning, if row integers that seem meant to fill the board are too few or too many.
bool has_all_rows(const patterns::Pattern& pattern, int dim) {
  const int count = pattern.right_aligned ? pattern.frame->height : dim;
  if (count == dim || 2 * count <= dim) return true;
  note(
      fmt::format("Warning: the board has {} rows, and not {}, so these are put in its middle.", dim, count));
  return false;
}

/// Returns false, after a warning, if the start is empty or dies at once.
bool report_fate(const lab::FateReport& outlook) {
  constexpr std::uint64_t at_once = 3;
  const bool dies_at_once = outlook.dies() && outlook.fate.cycle->lifespan <= at_once;
  note(fmt::format("{} pattern {}.", dies_at_once ? "Warning: this" : "This", outlook.summary()));
  return !dies_at_once;
}

/// Says how the start would rank, if the node can tell. Returns false, after a warning, if it is a copy.
bool appraise(Session& session, const life::Board& start, const life::Rule& rule,
              const lab::FateReport& outlook) {
  Json question = ledger::object("rule", protocol_spelling(rule), "rows", ledger::to_json(start));
  if (outlook.fate.cycle) question["lifespan"] = outlook.fate.cycle->lifespan;
  const OrProblem<Json> answer = [&]() -> OrProblem<Json> {
    try {
      return session.read_reply(session.http().post("/v1/appraise", ledger::dump(question)));
    } catch (const IoError& error) {
      return fail_with({RequestError::unavailable, error.what()});
    }
  }();
  if (!answer) {
    if (!answer.error().is(RequestError::not_found))
      note("Whether it is a copy is not known: " + answer.error().detail);
    return true;
  }

  if (number_if_any(*answer, "taken_by")) return true;  // The node will refuse it, and say why.
  if (const auto original = number_if_any(*answer, "copy_of")) {
    note(
        fmt::format("Warning: it is a copy of game {}, shifted, turned or mirrored, and would not be ranked.",
                    *original));
    return false;
  }
  const std::optional<std::uint64_t> rank = number_if_any(*answer, "rank");
  note(rank ? fmt::format("By lifespan it would rank {} of {} under {}.", *rank,
                          number_of(*answer, "ranked") + 1, protocol_spelling(rule))
            : "With no lifespan, it would be listed outside the ranking.");
  if (field_of(*answer, "complete") == false)
    note("It may be a copy of a game that the node has not scored yet.");
  return true;
}

/// A script cannot answer, so it gets only the warning.
void confirm_if_interactive(const SpawnOptions& options) {
  const bool pays = !options.move.dry_run && !options.move.sign_only;
  if (!options.yes && pays && someone_is_there() && !agrees("Pay for it anyway?"))
    throw Refused("nothing was spawned");
}

void spawn(const SpawnOptions& options) {
  patterns::Pattern pattern = read_start(options);
  const life::Rule rule = options.rule.for_ledger(pattern.rule.value_or(life::Rule{}));
  Mover mover(options.move);
  const int dim = mover.offline() ? static_cast<int>(options.offline_dim) : mover.session().parameters().dim;
  const bool is_complete = has_all_rows(pattern, dim) && pattern.warnings.empty();
  const life::Board board =
      options.placement.place(std::move(pattern), life::Size{dim, dim}, options.file.value_or("--rows"));

  const lab::FateReport outlook = lab::fate_report_of(board, rule, lab::contest_limit(dim));
  const bool lives = report_fate(outlook);
  const bool is_new = mover.offline() || appraise(mover.session(), board, rule, outlook);
  if (!is_complete || !lives || !is_new) confirm_if_interactive(options);
  mover.make({contract::Spawn{rule, contract::rows_of(board)}});
  mover.finish();
}

}  // namespace

void add_spawn_command(const Command& program) {
  const Command command =
      program.subcommand(play_group, "spawn", "Spend credits on a new Creator game",
                         "  lifeledger spawn glider.rle\n  lifeledger search | lifeledger spawn -");
  SpawnOptions& options = command.runs(spawn);
  const Flag file = command.flag("FILE", &options.file, "A pattern in any format that 'run' reads");
  command.flag("--rows R0 R1", &options.rows, "The board's row integers, top row first").excludes(file);
  options.layout.declare(command);
  options.rule.declare(command);
  options.placement.declare(command);
  command.flag("--yes", &options.yes, "Pay without asking, also after a warning");
  options.move.declare(command);
  command.flag("--dim N", &options.offline_dim, "The ledger's board size, when signing with no node to ask")
      .within(limits::min_dim, limits::max_dim);
}

}  // namespace client::cli
