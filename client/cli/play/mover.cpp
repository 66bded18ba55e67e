#include "client/cli/play/mover.hpp"

#include <fmt/core.h>

#include "client/api/key_changes.hpp"
#include "client/api/submit.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/play/describe.hpp"
#include "ledger/base/clock.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"

namespace client::cli {
namespace {

template <typename Items>
Json json_list(const Items& items) {
  return ledger::array_of(items, [](const auto& item) { return ledger::to_json(item); });
}

}  // namespace

bool Outcomes::add(std::span<const Call> calls, const OrProblem<ledger::Receipt>& outcome) {
  if (!outcome) {
    refusal_ = outcome.error();
  } else if (json_) {
    receipts_.push_back(*outcome);
  } else {
    say(fmt::format("Entry {}: {}.{}", outcome->index, describe(calls, outcome->events),
                    outcome->duplicate ? " It was already in the ledger." : ""));
  }
  return outcome.has_value();
}

void Outcomes::finish(const Json& more) const {
  if (json_) {
    Json json = refusal_ ? ledger::to_json(*refusal_) : Json::object();
    json["receipts"] = json_list(receipts_);
    json.update(more);
    say_json(json);
  }
  if (refusal_) throw Refused("refused ({}): {}", name_of(refusal_->cause), advise(*refusal_));
}

Mover::Mover(const MoveFlags& flags, Turn turn)
    : flags_(flags), wallet_(flags.wallet.load()), outcomes_(flags.node.json) {
  if (!offline()) {
    if (turn == Turn::wait && std::filesystem::is_regular_file(flags.wallet.path()))
      wallet_lock_ = ledger::lock(flags.wallet.path());
    session_ = flags.node.connect(flags.wallet);
  }
  if (!flags.expires_ms) return;
  if (const std::uint64_t now = now_ms(); *flags.expires_ms < now) {
    throw BadInput(
        "--expires {} is already past: it is {}. Give Unix milliseconds, which are now {} by {} clock",
        *flags.expires_ms, describe_time(*flags.expires_ms), now,
        offline() ? "this computer's" : "the node's");
  }
}

Answer Mover::ask(Question question) {
  // The nonce comes first, so that the other replies are at least as new.
  question.reads.insert(question.reads.begin(), account_path(account()));
  Answer answer = session().ask(std::move(question));
  nonce_ = number_of(answer.get(account_path(account())), "nonce");
  return answer;
}

std::uint64_t Mover::nonce() {
  if (!nonce_) (void)ask({});
  return *nonce_;
}

// The reply with the nonce also has the node's pace and time.
std::uint64_t Mover::pace_ms() {
  (void)nonce();
  return session().pace_ms();
}

std::uint64_t Mover::now_ms() {
  if (offline()) return ledger::now_ms();
  (void)nonce();
  return session().now_ms();
}

List Mover::unused_tokens(std::size_t count) const {
  return {account_path(account()) + "/tokens?unused=true", "tokens", count};
}

std::vector<TokenId> Mover::choose_tokens(Answer& answer, const List& unused, std::size_t count) {
  chooses_tokens_ = true;
  std::vector<TokenId> tokens;
  answer.visit(unused, [&](const Json& token) {
    tokens.push_back(number_of(token, "token"));
    return tokens.size() < count;
  });
  if (tokens.size() < count) {
    throw Refused("this takes {0} and you have {1} unused; earn {2} with: lifeledger evolve --times {2}",
                  counted(count, "token"), tokens.size(), count - tokens.size());
  }
  return tokens;
}

std::uint64_t Mover::read_again(std::vector<Call>& calls) {
  was_overtaken_ = true;
  if (!chooses_tokens_) return next_nonce(session(), account());
  std::vector<TokenId*> places;
  for (Call& call : calls) {
    if (auto* spent = std::get_if<contract::GiveLife>(&call)) places.push_back(&spent->token);
    if (auto* sent = std::get_if<contract::SendToken>(&call)) places.push_back(&sent->token);
  }
  const List unused = unused_tokens(places.size());
  Answer answer = ask({.reads = {unused.page()}});
  const std::vector<TokenId> tokens = choose_tokens(answer, unused, places.size());
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = tokens[i];
  return nonce();
}

OrProblem<ledger::Receipt> Mover::send(std::vector<Call>& calls) {
  if (calls.size() == 1 && is_key_change(calls.front()))
    return sign_and_change_keys(session(), wallet_, calls.front(), nonce());
  OrProblem<ledger::Receipt> outcome =
      sign_and_submit(session(), wallet_, calls,
                      {.read_nonce = [this](std::vector<Call>& each) { return read_again(each); },
                       .nonce = was_overtaken_ ? std::nullopt : std::optional(nonce())});
  if (outcome) nonce_ = nonce() + 1;
  return outcome;
}

bool Mover::make(std::vector<Call> calls, const Review& review) {
  if (flags_.sign_only) {
    sign(calls);
    return true;
  }
  if (flags_.dry_run) {
    report_dry_run(calls, simulate(calls));
    return false;  // A later transaction would need this one's changes.
  }
  try {
    while (true) {
      const OrProblem<ledger::Receipt> outcome = send(calls);
      if (!review || !review(outcome, calls)) return outcomes_.add(calls, outcome);
      // The node may only pretend to have refused, so the next try must conflict with this one.
      chooses_tokens_ = false;
    }
  } catch (const IoError&) {
    outcomes_.finish();  // The earlier receipts are still valid, so print them.
    throw;
  } catch (const Refused&) {
    outcomes_.finish();
    throw;
  }
}

void Mover::finish(const Json& more) {
  if (flags_.dry_run) return;
  if (!flags_.sign_only) return outcomes_.finish(more);
  say_json(signed_.size() == 1 ? ledger::to_json(signed_.front())
                               : ledger::object("transactions", json_list(signed_)));
  if (signed_.front().body.expires_ms) return;
  note(is_revocation_run(signed_)
           ? "They have no --expires, so whoever gets them can revoke that key again if you grant it again."
           : "It has no --expires, so whoever gets it can submit it until its nonce is used.");
}

void Mover::sign(const std::vector<Call>& calls) {
  ledger::Transaction transaction;
  if (signed_.empty()) {
    transaction = {
        .ledger =
            flags_.ledger_id ? hash_flag(*flags_.ledger_id, "a ledger's id") : session().log().lineage().id(),
        .sender = account(),
        .signer = wallet_.signer(),
        .nonce = flags_.nonce ? *flags_.nonce : nonce(),
        .expires_ms = flags_.expires_ms || offline() ? flags_.expires_ms : near_expiry_ms(session())};
  } else {
    transaction = signed_.back().body;
    ++transaction.nonce;
  }
  transaction.calls = calls;
  signed_.push_back(ledger::sign(std::move(transaction), wallet_.key));
}

void Mover::require_accepted(const OrProblem<std::vector<Event>>& events) {
  if (events) return;
  outcomes_.add({}, fail_with(events.error()));
  outcomes_.finish();
}

std::vector<Event> Mover::simulate(const std::vector<Call>& calls) {
  const OrProblem<std::vector<Event>> events = session().simulate({account(), calls, wallet_.signer()});
  require_accepted(events);
  return *events;
}

void Mover::report_dry_run(const std::vector<Call>& calls, const OrProblem<std::vector<Event>>& events) {
  require_accepted(events);
  say_result(flags_.node.json, ledger::object("events", json_list(*events), "receipts", Json::array()),
             fmt::format("Dry run, so nothing changed. You {}.", describe_dry_run(calls, *events)));
}

}  // namespace client::cli
