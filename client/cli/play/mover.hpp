#pragma once

#include <memory>

#include "client/cli/play/flags.hpp"

namespace client::cli {

/// The flags of every command that signs.
struct MoveFlags {
  NodeFlags node;
  WalletFlag wallet;
  bool dry_run = false;
  bool sign_only = false;
  std::optional<std::string> ledger_id;
  std::optional<std::uint64_t> nonce;
  std::optional<std::uint64_t> expires_ms;

  void declare(const Command& command);
};

/// Tells the user of transactions as they land, and of the refusal that ends them.
class Outcomes {
 public:
  explicit Outcomes(bool json) : json_(json) {}

  /// False after a refusal.
  bool add(std::span<const Call> calls, const Answer<ledger::Receipt>& outcome);
  /// Writes the JSON, if that was asked for. Throws `Refused` after a refusal.
  void finish() const;

 private:
  bool json_;
  std::vector<ledger::Receipt> receipts_;
  std::optional<Problem> refusal_;
};

/// Makes one command's transactions: for real, as a dry run, or signed for someone else to submit. It holds
/// the wallet's lock, so that commands on one wallet take turns.
class Mover {
 public:
  explicit Mover(const MoveFlags& flags);

  [[nodiscard]] const Account& account() const { return key_.public_key(); }
  /// Whether all was given that signing needs, so that no node may be asked.
  [[nodiscard]] bool offline() const { return flags_.sign_only && flags_.ledger_id && flags_.nonce; }
  /// Requires `!offline()`.
  [[nodiscard]] Session& session() { return *session_; }
  /// The lowest. Requires `!offline()`, and throws `Refused` if there are too few.
  [[nodiscard]] std::vector<TokenId> unused_tokens(std::size_t count);

  /// Looks at an outcome before the user hears of it. It may change the calls and return true, to try again.
  using Review = std::function<bool(const Answer<ledger::Receipt>& outcome, std::vector<Call>& calls)>;

  /// One transaction. False if no more should follow.
  bool make(std::vector<Call> calls, const Review& review = {});
  /// The command's last act.
  void finish();

  /// Both, for a command of one transaction.
  void make_only(const std::vector<Call>& calls) {
    make(calls);
    finish();
  }

 private:
  void sign(const std::vector<Call>& calls);
  void rehearse(const std::vector<Call>& calls);

  const MoveFlags& flags_;
  ledger::SigningKey key_;
  ledger::Descriptor wallet_lock_;
  std::unique_ptr<Session> session_;
  Outcomes outcomes_;
  std::vector<ledger::SignedTransaction> signed_;
};

}  // namespace client::cli
