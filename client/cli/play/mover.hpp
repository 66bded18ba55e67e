#pragma once

#include <memory>

#include "client/cli/play/flags.hpp"

namespace client::cli {

/// The flags of every command that signs.
struct MoveFlags {
  NodeFlags node;
  WalletFlags wallet;
  bool dry_run = false;
  bool sign_only = false;
  std::optional<std::string> ledger_id;
  std::optional<std::uint64_t> nonce;
  std::optional<std::uint64_t> expires_ms;

  /// Returns `--sign-only`.
  Flag declare(const Command& command) {
    node.declare(command);
    wallet.declare(command);
    const Flag simulating = command.flag("--dry-run", &dry_run, "Say what would happen, and change nothing");
    const Flag signing =
        command
            .flag("--sign-only", &sign_only,
                  "Write the signed transaction for 'submit'; with --ledger and --nonce, ask no node")
            .excludes(simulating);
    command.flag("--ledger ID", &ledger_id, "The ledger's id, from 'lifeledger account'").needs(signing);
    command.flag("--nonce N", &nonce, "The account's next nonce, from 'lifeledger account'")
        .needs(signing)
        .within(0, limits::max_number);
    command.flag("--expires MS", &expires_ms, "When it expires, in Unix milliseconds")
        .needs(signing)
        .within(0, limits::max_number);
    return signing;
  }
};

/// Reports each transaction once it is logged, and any refusal that ends the command.
class Outcomes {
 public:
  explicit Outcomes(bool json) : json_(json) {}

  /// False after a refusal.
  bool add(std::span<const Call> calls, const OrProblem<ledger::Receipt>& outcome);
  /// Writes the JSON, if that was asked for, with the fields of `more`. Throws `Refused` after a refusal.
  void finish(const Json& more = Json::object()) const;

 private:
  bool json_;
  std::vector<ledger::Receipt> receipts_;
  std::optional<Problem> refusal_;
};

/// Makes one command's transactions: for real, as a dry run, or signed for someone else to submit. It holds
/// the wallet's lock, so that commands on one wallet take turns.
class Mover {
 public:
  /// A revocation must not wait for a command that keeps moving.
  enum class Turn { wait, skip };

  explicit Mover(const MoveFlags& flags, Turn turn = Turn::wait);

  [[nodiscard]] const Wallet& wallet() const { return wallet_; }
  [[nodiscard]] const Account& account() const { return wallet_.account; }
  /// Whether the flags give all that signing needs. Then no node is contacted.
  [[nodiscard]] bool offline() const { return flags_.sign_only && flags_.ledger_id && flags_.nonce; }
  /// Requires `!offline()`.
  [[nodiscard]] Session& session() { return *session_; }
  [[nodiscard]] SealedState sealed_state() { return {session_, std::nullopt}; }
  /// Also reads what signing needs, so that the move itself takes one more request. Requires `!offline()`.
  [[nodiscard]] Answer ask(Question question);
  /// These two require `!offline()`.
  [[nodiscard]] std::uint64_t nonce();
  [[nodiscard]] std::uint64_t pace_ms();
  /// By the node's clock, or offline by this computer's.
  [[nodiscard]] std::uint64_t now_ms();
  /// The events that the node expects. Throws `Refused` if it would refuse the calls. Requires `!offline()`.
  std::vector<Event> simulate(const std::vector<Call>& calls);
  /// Prints the result of a dry run, given its events or its refusal. Throws `Refused` after a refusal.
  void report_dry_run(const std::vector<Call>& calls, const OrProblem<std::vector<Event>>& events);
  /// The list of the account's `count` lowest unused tokens.
  [[nodiscard]] List unused_tokens(std::size_t count) const;
  /// Reads that list, and returns its first `count` tokens. Throws `Refused` if there are too few. If another
  /// device moves first, `make` chooses each transaction's tokens again as it signs.
  [[nodiscard]] std::vector<TokenId> choose_tokens(Answer& answer, const List& unused, std::size_t count);

  /// Sees an outcome before it is reported. It may change the calls and return true, to try again.
  using Review = std::function<bool(const OrProblem<ledger::Receipt>& outcome, std::vector<Call>& calls)>;

  /// Makes one transaction. Returns false if the command should make no more.
  bool make(std::vector<Call> calls, const Review& review = {});
  /// Call this last. It prints the JSON, with the fields of `more` beside the receipts, and throws after a
  /// refusal.
  void finish(const Json& more = Json::object());

 private:
  [[nodiscard]] std::uint64_t read_again(std::vector<Call>& calls);
  [[nodiscard]] OrProblem<ledger::Receipt> send(std::vector<Call>& calls);
  void sign(const std::vector<Call>& calls);
  void require_accepted(const OrProblem<std::vector<Event>>& events);

  const MoveFlags& flags_;
  Wallet wallet_;
  ledger::Descriptor wallet_lock_;
  std::shared_ptr<Session> session_;
  Outcomes outcomes_;
  /// The account's next nonce, as far as this command knows.
  std::optional<std::uint64_t> nonce_;
  bool chooses_tokens_ = false;
  /// Whether another device has used a nonce first, and so may have taken any of the chosen tokens.
  bool was_overtaken_ = false;
  std::vector<ledger::SignedTransaction> signed_;
};

}  // namespace client::cli
