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
  /// The key that signs, unless that is the sender itself.
  std::optional<PublicKey> signer;
  std::uint64_t nonce = 0;
  std::optional<std::uint64_t> expires_ms;
  std::vector<Call> calls;

  [[nodiscard]] const PublicKey& signing_key() const { return signer ? *signer : sender; }
  bool operator==(const Transaction&) const = default;
};

struct SignedTransaction {
  Transaction body;
  Signature signature;
  bool operator==(const SignedTransaction&) const = default;
};

inline constexpr std::string_view version_1_heading = "lifeledger/1 transaction";
inline constexpr std::string_view version_2_heading = "lifeledger/2 transaction";

/// The text that is signed. It is in version 2 only if it uses something that version 1 lacks.
[[nodiscard]] std::string to_text(const Transaction& transaction);
/// Parses a transaction and its `signature` line from the front of an entry.
[[nodiscard]] Result<SignedTransaction> take_transaction(Lines& lines);

[[nodiscard]] inline Hash id_of(const Transaction& transaction) { return sha256({to_text(transaction)}); }

/// Refuses as `malformed` the values that the types allow and the grammar does not.
[[nodiscard]] Result<void> check_form(const Transaction& transaction);

/// A transaction whose form, size, ledger id and signature have been checked. Only `verify` makes one.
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

/// Checks the form, the size, the ledger id and the signature, in that order. Thread-safe. The signature
/// costs far more than any other step of a transaction.
[[nodiscard]] Result<Verified> verify(SignedTransaction transaction, const Hash& ledger_id);

}  // namespace contract
