#pragma once

#include <optional>
#include <string>
#include <vector>

#include "contract/base/signature.hpp"
#include "contract/base/text.hpp"
#include "contract/calls.hpp"
#include "contract/refusal.hpp"

namespace contract {

/// What a sender signs.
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

/// `infinite`, or a number.
[[nodiscard]] std::optional<GameId> parse_game(std::string_view text);

/// A call's line, without its end.
[[nodiscard]] std::string to_text(const Call& call);
/// What the sender signs.
[[nodiscard]] std::string to_text(const Transaction& transaction);
/// Takes a transaction's text and its `signature` line from the front of an entry.
[[nodiscard]] Result<SignedTransaction> take_transaction(Lines& lines);

[[nodiscard]] Hash id_of(const Transaction& transaction);

/// A transaction that has passed every check that needs no state. Only `verify` makes one.
class Verified {
 public:
  [[nodiscard]] const SignedTransaction& transaction() const { return transaction_; }
  [[nodiscard]] const Transaction& body() const { return transaction_.body; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Hash& id() const { return id_; }

 private:
  friend Result<Verified> verify(SignedTransaction transaction, const Hash& ledger_id);
  Verified(SignedTransaction transaction, std::string text);

  SignedTransaction transaction_;
  std::string text_;
  Hash id_;
};

/// Refuses with `malformed`, `wrong_ledger` or `bad_signature`, in that order. Thread-safe, and by far
/// the dearest step of a transaction.
[[nodiscard]] Result<Verified> verify(SignedTransaction transaction, const Hash& ledger_id);

}  // namespace contract
