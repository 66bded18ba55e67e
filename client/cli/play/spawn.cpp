#include <fmt/core.h>

#include "client/api/claimant.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/lab/input.hpp"
#include "client/cli/play/appraisal.hpp"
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
  bool no_claim = false;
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

/// A script cannot answer, so it gets only the warning.
void confirm_if_interactive(const SpawnOptions& options) {
  const bool pays = !options.move.dry_run && !options.move.sign_only;
  if (!options.yes && pays && someone_is_there() && !agrees("Pay for it anyway?"))
    throw Refused("nothing was spawned");
}

Problem without_claims(Problem refusal) {
  refusal.detail +=
      "\nThe node may be lying, to see the start and take the credit for it. To spawn in the open anyway, "
      "add "
      "--no-claim";
  return refusal;
}

/// The events of a spawn, worked out without showing it to the node. So it cannot tell if the rows are taken.
OrProblem<std::vector<Event>> simulate_privately(Mover& mover, const Call& spawn) {
  Session& session = mover.session();
  const Json about = session.get("/v1/ledger");
  if (number_if_any(about, "protocol").value_or(1) < 2)
    return fail_with(without_claims({Code::malformed, "the node says that it does not support claims"}));

  const Account& account = mover.account();
  const std::string path = "/v1/accounts/" + account.hex();
  const contract::Holdings held = holdings_of(session.get(path));
  const contract::Overlay state(
      session.parameters(),
      {.accounts = {{account, held}}, .keys = {{account, keys_of(session.get(path + "/keys"))}}});
  return ledger::to_problem(
      transition(
          state,
          {.sender = account, .signer = mover.wallet().signer(), .nonce = held.nonce, .calls = {spawn}},
          {.time_ms = number_of(about, "time")})
          .map([&](const contract::Changes& changes) {
            std::vector<Event> events = changes.events();
            events.front().game = contract::creator_game(number_of(about, "games"));
            return events;
          }));
}

Call spawn_call(const Candidate& candidate) {
  return contract::Spawn{candidate.rule, contract::rows_of(candidate.start)};
}

OrProblem<LoggedClaim> claim_start(Claimant& claimant, Mover& mover, const Candidate& candidate) {
  // An earlier command may have spent the credits on this very start, so they matter only for a new claim.
  const OrProblem<std::vector<Event>> expected = simulate_privately(mover, spawn_call(candidate));
  const bool lacks_only_credits = !expected && expected.error().is(Code::insufficient_credits);
  if (!expected && !lacks_only_credits) return fail_with(expected.error());
  if (const std::optional<LoggedClaim>& earlier = claimant.find_claim()) {
    note(fmt::format("Going on under your claim in entry {}. Its proof is in {}", earlier->entry,
                     earlier->file.string()));
    return *earlier;
  }
  if (!expected) return fail_with(expected.error());
  OrProblem<LoggedClaim> made = claimant.make_claim();
  if (made) {
    note(fmt::format("Claimed it in entry {}. The proof is in {}", made->entry, made->file.string()));
  } else if (made.error().is(Code::malformed)) {
    return fail_with(without_claims(made.error()));
  }
  return made;
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("/.+-_:=", c) != nullptr;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

/// What the player has after a spawn failed, and can do next.
std::string remedy(const std::optional<LoggedClaim>& claim, Session& session) {
  if (!claim) return "This command has not shown the start to the node.";
  return fmt::format(
      "Your claim is saved. This shows, offline, that you knew the start by entry {}:\n"
      "  lifeledger verify {} --key {}\n"
      "If you run the command again, at any node, it goes on under that claim and never pays twice.",
      claim->entry, shell_word(claim->file), shell_word(session.log().lineage().key().text()));
}

void spawn_with_claim(const SpawnOptions& options, Mover& mover, const Candidate& candidate) {
  Session& session = mover.session();
  Claimant claimant(session, mover.wallet(), candidate.rule, candidate.start);
  std::optional<LoggedClaim> claim;
  const auto claim_and_spawn = [&]() -> OrProblem<ledger::Receipt> {
    const OrProblem<LoggedClaim> logged = claim_start(claimant, mover, candidate);
    if (!logged) return fail_with(logged.error());
    claim = *logged;
    if (std::optional<ledger::Receipt> earlier = claimant.unreported_spawn()) {
      earlier->duplicate = true;
      return *earlier;
    }
    if (!appraise(session, candidate, claim->entry, [&] { return claimant.is_too_late(); }))
      confirm_if_interactive(options);
    return claimant.spawn();
  };

  Outcomes outcomes(options.move.node.json);
  OrProblem<ledger::Receipt> outcome;
  std::exception_ptr failure;
  try {
    outcome = claim_and_spawn();
    outcomes.add(std::array{spawn_call(candidate)}, outcome);
  } catch (const std::runtime_error&) {
    failure = std::current_exception();
  }
  try {
    outcomes.finish(ledger::object("claim", claim ? ledger::object("hash", claim->hash.hex(), "entry",
                                                                   claim->entry, "file", claim->file.string())
                                                  : Json()));
    if (failure) std::rethrow_exception(failure);
  } catch (const Refused& error) {
    throw Refused("{}\n{}", error.what(), remedy(claim, session));
  } catch (const std::runtime_error& error) {
    throw IoError("{}\n{}", error.what(), remedy(claim, session));
  }
  claimant.finish(outcome.value());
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
  const bool is_sound = report_fate(outlook) && is_complete;
  const Candidate candidate{rule, board,
                            outlook.fate.cycle ? std::optional(outlook.fate.cycle->lifespan) : std::nullopt};
  const std::vector<Call> calls{spawn_call(candidate)};

  if (options.move.sign_only) {
    note(
        "Warning: this spawn is unprotected, because it has no claim. Whoever sees it before it is logged "
        "can "
        "spawn the start first, and take the credit.");
  }
  if (options.no_claim) {
    const bool is_new = mover.offline() || appraise(mover.session(), candidate, {}, [] { return true; });
    if (!is_sound || !is_new) confirm_if_interactive(options);
  } else if (!options.move.dry_run && !options.move.sign_only) {
    if (!is_sound) confirm_if_interactive(options);
    return spawn_with_claim(options, mover, candidate);
  } else if (!mover.offline()) {
    note_rank_of_lifespan(mover.session(), candidate);
    note("The node has not been shown the start, so whether it is taken or is a copy is not known.");
    if (options.move.dry_run) return mover.report_dry_run(calls, simulate_privately(mover, calls.front()));
  }
  mover.make(calls);
  mover.finish(ledger::object("claim", Json()));
}

}  // namespace

void add_spawn_command(const Command& program) {
  const Command command =
      program.subcommand(play_group, "spawn", "Claim a start, and spend credits to make it a Creator game",
                         "  lifeledger spawn glider.rle\n  lifeledger search | lifeledger spawn -");
  SpawnOptions& options = command.runs(spawn);
  const Flag file = command.flag("FILE", &options.file, "A pattern in any format that 'run' reads");
  command.flag("--rows R0 R1", &options.rows, "The board's row integers, top row first").excludes(file);
  options.layout.declare(command);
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
