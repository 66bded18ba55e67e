#pragma once

#include <optional>
#include <string>
#include <vector>

#include "contract/base/crypto.hpp"
#include "contract/base/text.hpp"
#include "contract/calls.hpp"
#include "contract/refusal.hpp"

namespace contract {

struct Transaction {
  Hash ledger;
  Account sender;
  std::uint64_t nonce = 0;
  std::optional<std::uint64_t> expires_ms;
  std::vector<Call> calls;
  bool operator==(const Transaction&) const = default;
};

struct SignedTransaction {
  Transaction body;
  Signature signature;
  bool operator==(const SignedTransaction&) const = default;
};

/// The text that the sender signs.
[[nodiscard]] std::string to_text(const Transaction& transaction);
/// Parses a transaction and its `signature` line from the front of an entry.
[[nodiscard]] Result<SignedTransaction> take_transaction(Lines& lines);

[[nodiscard]] inline Hash id_of(const Transaction& transaction) { return sha256({to_text(transaction)}); }

/// A transaction whose size, ledger id and signature have been checked. Only `verify` makes one.
class Verified {
 public:
  [[nodiscard]] const SignedTransaction& transaction() const { return transaction_; }
  [[nodiscard]] const Transaction& body() const { return transaction_.body; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Hash& id() const { return id_; }

 private:
  friend Result<Verified> verify(SignedTransaction transaction, const Hash& ledger_id);

  Verified(SignedTransaction transaction, std::string text)
      : transaction_(std::move(transaction)), text_(std::move(text)), id_(sha256({text_})) {}

  SignedTransaction transaction_;
  std::string text_;
  Hash id_;
};

/// Checks the size, the ledger id and the signature, in that order. Thread-safe. The signature costs far more
/// than any other step of a transaction.
[[nodiscard]] Result<Verified> verify(SignedTransaction transaction, const Hash& ledger_id);

}  // namespace contract
