#include "client/cli/play/claimed_spawn.hpp"

#include <fmt/core.h>

#include "client/api/claimant.hpp"
#include "client/api/submit.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

Problem without_claims(Problem refusal) {
  refusal.detail +=
      "\nThe node may be lying, to see the start and take the credit for it. "
      "To spawn in the open anyway, add --no-claim";
  return refusal;
}

std::string keys_path(const Mover& mover) { return account_path(mover.account()) + "/keys"; }

OrProblem<std::vector<Event>> simulate_with(Answer& answer, Mover& mover, const Candidate& candidate) {
  Session& session = mover.session();
  const Json about = session.about();
  if (number_if_any(about, "protocol").value_or(1) < 2)
    return fail_with(without_claims({Code::malformed, "the node says that it does not support claims"}));

  const Account& account = mover.account();
  const contract::Holdings held = holdings_of(answer.get(account_path(account)));
  const contract::Overlay state(
      session.parameters(),
      {.accounts = {{account, held}}, .keys = {{account, keys_of(answer.get(keys_path(mover)))}}});
  return ledger::to_problem(transition(state,
                                       {.sender = account,
                                        .signer = mover.wallet().signer(),
                                        .nonce = held.nonce,
                                        .calls = {candidate.open_spawn()}},
                                       {.time_ms = number_of(about, "time")})
                                .map([&](const contract::Changes& changes) {
                                  std::vector<Event> events = changes.events();
                                  events.front().game = contract::creator_game(number_of(about, "games"));
                                  return events;
                                }));
}

OrProblem<LoggedClaim> claim_start(Claimant& claimant, Mover& mover, const Candidate& candidate) {
  Question question = claimant.claim_question();
  question.reads.push_back(keys_path(mover));
  Answer answer = mover.ask(question);
  // This comes before the check of the credits, since an earlier command may have spent them on this start.
  if (const std::optional<LoggedClaim>& earlier = claimant.find_claim(answer)) {
    note(fmt::format("Going on under your claim in entry {}. Its proof is in {}", earlier->entry,
                     earlier->file.string()));
    return *earlier;
  }
  if (const auto expected = simulate_with(answer, mover, candidate); !expected)
    return fail_with(expected.error());
  OrProblem<LoggedClaim> made = claimant.make_claim(mover.nonce());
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
      "Your claim is saved. This shows, offline, that you knew the start by entry {0}:\n"
      "  lifeledger verify {1} --key {2}\n"
      "This tries again under that claim, at any node, and does not pay twice:\n"
      "  lifeledger spawn {1}",
      claim->entry, shell_word(claim->file), shell_word(session.log().lineage().key().text()));
}

Json claim_json(const LoggedClaim& claim) {
  return ledger::object("hash", claim.hash.hex(), "entry", claim.entry, "file", claim.file.string());
}

}  // namespace

OrProblem<std::vector<Event>> simulate_privately(Mover& mover, const Candidate& candidate) {
  Answer answer = mover.ask({.reads = {keys_path(mover)}});
  return simulate_with(answer, mover, candidate);
}

void spawn_with_claim(Mover& mover, const Candidate& candidate, bool json,
                      const std::function<void()>& confirm_copy) {
  Session& session = mover.session();
  Claimant claimant(session, mover.wallet(), candidate.rule, candidate.start, candidate.salt);
  std::optional<LoggedClaim> claim;
  const auto claim_and_spawn = [&]() -> OrProblem<ledger::Receipt> {
    const OrProblem<LoggedClaim> logged = claim_start(claimant, mover, candidate);
    if (!logged) return fail_with(logged.error());
    claim = *logged;
    if (std::optional<ledger::Receipt> earlier = claimant.unreported_spawn()) {
      earlier->duplicate = true;
      return *earlier;
    }
    if (!appraise(session, candidate, claim->entry, [&] { return claimant.is_too_late(); })) confirm_copy();
    return claimant.spawn();
  };

  Outcomes outcomes(json);
  OrProblem<ledger::Receipt> outcome;
  std::exception_ptr failure;
  try {
    outcome = claim_and_spawn();
    outcomes.add(std::array{candidate.open_spawn()}, outcome);
  } catch (const std::runtime_error&) {
    failure = std::current_exception();
  }
  try {
    outcomes.finish(ledger::object("claim", claim ? claim_json(*claim) : Json()));
    if (failure) std::rethrow_exception(failure);
  } catch (const Refused& error) {
    if (claimant.was_too_late()) throw;
    throw Refused("{}\n{}", error.what(), remedy(claim, session));
  } catch (const std::runtime_error& error) {
    throw IoError("{}\n{}", error.what(), remedy(claim, session));
  }
  claimant.finish(outcome.value());
}

}  // namespace client::cli
