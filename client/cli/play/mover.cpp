#include "client/cli/play/mover.hpp"

#include <fmt/core.h>

#include "client/api/submit.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/play/describe.hpp"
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

void Outcomes::finish() const {
  if (json_) {
    Json json = refusal_ ? ledger::to_json(*refusal_) : Json::object();
    json["receipts"] = json_list(receipts_);
    say_json(json);
  }
  if (refusal_) throw Refused("refused ({}): {}", name_of(refusal_->cause), advise(*refusal_));
}

Mover::Mover(const MoveFlags& flags) : flags_(flags), key_(flags.wallet.load()), outcomes_(flags.node.json) {
  if (offline()) return;
  if (std::filesystem::is_regular_file(flags.wallet.path())) wallet_lock_ = ledger::lock(flags.wallet.path());
  session_ = flags.node.connect();
}

std::vector<TokenId> Mover::unused_tokens(std::size_t count) {
  std::vector<TokenId> tokens;
  for (const Json& token :
       session().list("/v1/accounts/" + account().hex() + "/tokens?unused=true", "tokens", count)) {
    tokens.push_back(number_of(token, "token"));
  }
  if (tokens.size() < count) {
    throw Refused("this takes {0} and you have {1} unused; earn {2} with: lifeledger evolve --times {2}",
                  counted(count, "token"), tokens.size(), count - tokens.size());
  }
  return tokens;
}

bool Mover::make(std::vector<Call> calls, const Review& review) {
  if (flags_.sign_only) {
    sign(calls);
    return true;
  }
  if (flags_.dry_run) {
    simulate(calls);
    return false;  // A later transaction would need this one's changes.
  }
  try {
    while (true) {
      const OrProblem<ledger::Receipt> outcome = sign_and_submit(session(), key_, calls);
      if (!review || !review(outcome, calls)) return outcomes_.add(calls, outcome);
    }
  } catch (const IoError&) {
    outcomes_.finish();  // The earlier receipts are still valid, so print them.
    throw;
  }
}

void Mover::finish() {
  if (flags_.dry_run) return;
  if (!flags_.sign_only) return outcomes_.finish();
  say_json(signed_.size() == 1 ? ledger::to_json(signed_.front())
                               : ledger::object("transactions", json_list(signed_)));
  if (!signed_.front().body.expires_ms)
    note("It has no --expires, so whoever gets it can submit it until its nonce is used.");
}

void Mover::sign(const std::vector<Call>& calls) {
  ledger::Transaction transaction{.sender = account(), .expires_ms = flags_.expires_ms, .calls = calls};
  transaction.ledger =
      flags_.ledger_id ? hash_flag(*flags_.ledger_id, "a ledger's id") : session().log().lineage().id();
  transaction.nonce = !signed_.empty() ? signed_.back().body.nonce + 1
                      : flags_.nonce   ? *flags_.nonce
                                       : next_nonce(session(), account());
  if (!transaction.expires_ms && !offline()) transaction.expires_ms = near_expiry_ms(session());
  signed_.push_back(ledger::sign(std::move(transaction), key_));
}

void Mover::simulate(const std::vector<Call>& calls) {
  const OrProblem<std::vector<Event>> events = session().simulate(account(), calls);
  if (!events) {
    outcomes_.add(calls, fail_with(events.error()));
    outcomes_.finish();
  } else if (flags_.node.json) {
    say_json(ledger::object("events", json_list(*events), "receipts", Json::array()));
  } else {
    say(fmt::format("Dry run, so nothing changed. You would have {}.", describe(calls, *events)));
  }
}

}  // namespace client::cli
