#pragma once

#include "ledger/format/entry.hpp"
#include "ledger/format/problem.hpp"

namespace support {

class Node;

/// The same key for the same number, in every run.
[[nodiscard]] ledger::SigningKey key_from(std::uint64_t seed);
[[nodiscard]] inline ledger::Account account_from(std::uint64_t seed) { return key_from(seed).public_key(); }

/// An account on one ledger, which keeps count of its nonce.
class Player {
 public:
  Player(std::uint64_t seed, const ledger::Hash& ledger_id)
      : key_(key_from(seed)), account_(key_.public_key()), ledger_id_(ledger_id) {}
  Player(std::uint64_t seed, const Node& node);

  [[nodiscard]] const ledger::SigningKey& key() const { return key_; }
  [[nodiscard]] const ledger::Account& account() const { return account_; }
  [[nodiscard]] std::uint64_t nonce() const { return nonce_; }

  /// Unsigned, at the present nonce.
  [[nodiscard]] ledger::Transaction draft(std::vector<ledger::Call> calls) const;
  /// Signs at the present nonce, and keeps it: for what may be refused.
  [[nodiscard]] ledger::SignedTransaction sign(std::vector<ledger::Call> calls) const;
  /// Signs, and moves on to the next nonce.
  [[nodiscard]] ledger::SignedTransaction next(std::vector<ledger::Call> calls);
  void advance() { ++nonce_; }
  /// Signs with the key of that seed from now on, for the same account.
  void use_key(std::uint64_t seed) { key_ = key_from(seed); }
  /// Signs for a successor from now on.
  void follow(const ledger::Hash& ledger_id) { ledger_id_ = ledger_id; }

  /// Submits, and moves on if the node accepts.
  [[nodiscard]] ledger::OrProblem<ledger::Receipt> attempt(const Node& node, std::vector<ledger::Call> calls);
  /// The same, but a refusal is thrown.
  ledger::Receipt play(const Node& node, std::vector<ledger::Call> calls);

 private:
  ledger::SigningKey key_;
  ledger::Account account_;
  ledger::Hash ledger_id_;
  std::uint64_t nonce_ = 0;
};

}  // namespace support
