#include <fmt/core.h>

#include "client/cli/commands.hpp"
#include "client/cli/lab/input.hpp"
#include "client/cli/play/claimed_spawn.hpp"
#include "client/cli/play/verify.hpp"
#include "client/lab/contest.hpp"
#include "client/lab/outlook.hpp"
#include "client/patterns/read.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

struct SpawnOptions {
  MoveFlags move;
  std::optional<std::string> file;
  std::vector<std::string> rows;
  ReadingFlags reading;
  RuleFlags rule;
  PlacementFlags placement;
  bool yes = false;
  bool no_claim = false;
  std::uint64_t offline_dim = contract::Parameters().dim;
};

patterns::Pattern read_start(const SpawnOptions& options) {
  if (options.file) return options.reading.load(*options.file, options.rule.rule.has_value());
  if (options.rows.empty()) throw BadInput("give a pattern FILE, or the board's rows with --rows");
  std::string text;
  for (const std::string& row : options.rows) text.append(row).push_back(' ');
  patterns::Pattern pattern = patterns::read_pattern(text, "--rows", options.reading.parse(false));
  print_reading(pattern, "--rows");
  return pattern;
}

/// Returns false, after a warning, if row integers that seem meant to fill the board are too few or too many.
bool has_all_rows(const patterns::Pattern& pattern, int dim) {
  const int count = pattern.widest_row_line ? pattern.frame->height : dim;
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

/// A script cannot answer, so it gets only the warning.
void confirm_if_interactive(const SpawnOptions& options) {
  const bool pays = !options.move.dry_run && !options.move.sign_only;
  if (!options.yes && pays && someone_is_there() && !agrees("Pay for it anyway?"))
    throw Refused("nothing was spawned");
}

/// The claim file, if FILE is one.
std::optional<ledger::ClaimProof> read_claim(const SpawnOptions& options) {
  if (!options.file || !options.file->ends_with(".claim")) return std::nullopt;
  if (options.rule.rule || options.reading.is_given() || options.placement.is_given())
    throw BadInput(
        "a claim file has its own rule and rows, so leave out --rule, --as, --skip-lines, --at, --rotate and "
        "--flip");
  auto claim = parse_claim_file(read_pasted_file(*options.file, limits::proof_bytes));
  if (!claim) throw BadInput("{} is not a claim file: {}", *options.file, claim.error());
  return std::move(*claim);
}

void spawn_candidate(const SpawnOptions& options, Mover& mover, Candidate candidate, bool is_complete) {
  const lab::FateReport outlook =
      lab::fate_report_of(candidate.start, candidate.rule, lab::contest_limit(candidate.start.width()));
  const bool is_sound = report_fate(outlook) && is_complete;
  if (outlook.fate.cycle) candidate.lifespan = outlook.fate.cycle->lifespan;
  const std::vector<Call> calls{candidate.open_spawn()};

  if (options.move.sign_only) {
    note(
        "Warning: this spawn is unprotected, because it has no claim. "
        "Whoever sees it before it is logged can spawn the start first, and take the credit.");
  }
  if (options.no_claim) {
    if (!mover.offline()) (void)mover.nonce();  // The first request can bring it.
    const bool is_new = mover.offline() || appraise(mover.session(), candidate, {}, [] { return true; });
    if (!is_sound || !is_new) confirm_if_interactive(options);
  } else if (!options.move.dry_run && !options.move.sign_only) {
    if (!is_sound) confirm_if_interactive(options);
    return spawn_with_claim(mover, candidate, options.move.node.json,
                            [&] { confirm_if_interactive(options); });
  } else if (!mover.offline()) {
    note_rank_of_lifespan(mover.session(), candidate);
    note("The node has not been shown the start, so whether it is taken or is a copy is not known.");
    if (options.move.dry_run) return mover.report_dry_run(calls, simulate_privately(mover, candidate));
  }
  mover.make(calls);
  mover.finish(ledger::object("claim", Json()));
}

void spawn(const SpawnOptions& options) {
  if (const std::optional<ledger::ClaimProof> claim = read_claim(options)) {
    Mover mover(options.move);
    if (claim->sender != mover.account())
      throw BadInput("this claim is account {}'s, so use one of that account's wallets", claim->sender.hex());
    return spawn_candidate(options, mover, {.rule = claim->rule, .start = claim->start, .salt = claim->salt},
                           true);
  }

  patterns::Pattern pattern = read_start(options);
  const life::Rule rule = options.rule.for_ledger(pattern.rule.value_or(life::Rule{}));
  Mover mover(options.move);
  const int dim = mover.offline() ? static_cast<int>(options.offline_dim) : mover.session().parameters().dim;
  const bool is_complete = has_all_rows(pattern, dim) && pattern.warnings.empty();
  life::Board board =
      options.placement.place(std::move(pattern), life::Size{dim, dim}, options.file.value_or("--rows"));
  spawn_candidate(options, mover, {rule, std::move(board)}, is_complete);
}

}  // namespace

void add_spawn_command(const Command& program) {
  const Command command =
      program.subcommand(play_group, "spawn", "Claim a start, and spend credits to make it a Creator game",
                         "  lifeledger spawn glider.rle\n  lifeledger search | lifeledger spawn -");
  SpawnOptions& options = command.runs(spawn);
  const Flag file =
      command.flag("FILE", &options.file, "A pattern in any format that 'run' reads, or a .claim file");
  command.flag("--rows R0 R1", &options.rows, "The board's row integers, top row first").excludes(file);
  options.reading.declare(command);
  options.rule.declare(command);
  options.placement.declare(command);
  command.flag("--yes", &options.yes, "Pay without asking, also after a warning");
  command.flag("--no-claim", &options.no_claim,
               "Show the node the start without claiming it, so that others could take the credit");
  options.move.declare(command);
  command.flag("--dim N", &options.offline_dim, "The ledger's board size, when signing with no node to ask")
      .within(limits::min_dim, limits::max_dim);
}

}  // namespace client::cli
