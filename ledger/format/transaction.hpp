#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ledger/base/keys.hpp"
#include "ledger/base/text.hpp"
#include "ledger/format/vocabulary.hpp"

namespace ledger {

using contract::Transaction;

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
[[nodiscard]] SignedTransaction sign(Transaction transaction, const SigningKey& key);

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

}  // namespace ledger
