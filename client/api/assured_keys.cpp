// Reads an account's keys from a state proof, and never presents an old list as the current one.

#include <fmt/core.h>

#include <thread>

#include "client/api/sealed_state.hpp"

namespace client {
namespace {

AssuredKeys reported_keys(Session& session, const Account& account, std::string why_unproved) {
  return {keys_of(session.get(account_path(account) + "/keys")), {.reason = std::move(why_unproved)}};
}

/// Applies an entry's grants and revocations. False if its signer could not have made them.
bool apply_key_changes(contract::KeyList& keys, const ledger::Entry& entry, const Hash& ledger_id) {
  const ledger::Transaction& body = entry.transaction.body;
  const contract::Overlay state({}, {.keys = {{body.sender, keys}}});
  const Result<contract::KeyRole> role =
      role_of(state, body.sender, body.signing_key(), entry.receipt.time_ms);
  if (!role || !ledger::verify(entry.transaction, ledger_id)) return false;
  for (const Call& call : body.calls) {
    if (!check_permission(call, body.signing_key(), *role)) return false;
    if (const auto* grant = std::get_if<contract::Grant>(&call))
      keys[grant->key] = {grant->role, grant->until};
    if (const auto* revoke = std::get_if<contract::Revoke>(&call)) keys.erase(revoke->key);
  }
  return true;
}

}  // namespace

AssuredKeys assured_keys(SealedState& state, const Account& account) {
  return assured_keys(state, account, state.session().ask(keys_question(state, account)));
}

AssuredKeys assured_keys(SealedState& state, const Account& account, Answer answer) {
  using namespace std::chrono_literals;
  Session& session = state.session();
  const auto deadline = std::chrono::steady_clock::now() + 3s;
  const std::uint64_t seen = session.log().longest_seen_anywhere().size;
  const Question question = keys_question(state, account);
  auto proof = state.prove(answer, *question.record);
  while ((!proof || proof->seal.head.size < seen) && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(200ms);
    answer = session.ask(question);
    proof = state.prove(answer, *question.record);
  }
  if (!proof) return reported_keys(session, account, proof.error());

  const contract::KeyList sealed = proof->keys(account);
  AssuredKeys assured{sealed, {Assurance::Status::proved, state.support(proof->seal)}};
  if (proof->seal.head.size >= seen) return assured;

  const auto entries = answer.entries_since(proof->seal.head.size);
  if (!entries || proof->seal.head.size + entries->size() < seen) {
    return reported_keys(
        session, account,
        fmt::format("its seal covers only {} of {} entries, so the keys may have changed since",
                    proof->seal.head.size, seen));
  }
  for (const ledger::Entry& entry : *entries) {
    if (entry.transaction.body.sender == account &&
        !apply_key_changes(assured.keys, entry, session.log().lineage().id())) {
      throw false_answer(session.url(),
                         fmt::format("logged entry {}, which none of the account's keys could have signed",
                                     entry.receipt.index));
    }
  }
  if (assured.keys != sealed) assured.assurance.status = Assurance::Status::newer;
  return assured;
}

}  // namespace client
