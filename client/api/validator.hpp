#pragma once

#include <chrono>

#include "client/api/remote_log.hpp"
#include "client/api/vocabulary.hpp"
#include "ledger/audit/auditor.hpp"
#include "ledger/log/guard_file.hpp"

namespace client {

/// Cosigns a node's seals. Before each, it replays the log up to the seal and stores its progress.
class Validator {
 public:
  struct Options {
    std::string url;
    std::string name;
    /// By default `validator.key` in the state's folder, which is made if it is missing.
    std::optional<std::string> key_file;
    /// Where to keep a guard, so that an old copy of the state's folder cannot sign a second history.
    std::optional<std::filesystem::path> guard_folder;
    /// Requires a key and a state.
    ledger::AuditOptions audit;
    /// How often a seal is signed again, as long as the log has not grown.
    std::chrono::milliseconds refresh = std::chrono::minutes(1);
  };

  struct Round {
    enum class Outcome {
      /// The node accepted the signatures.
      taken,
      /// The node has them already, and they need no refresh yet.
      already_signed,
      /// There is no seal that may be signed just now.
      waiting,
    };

    Outcome outcome = Outcome::waiting;
    /// For `taken`, and the first time that a seal is `already_signed`.
    ledger::Audited audited;
    /// For `waiting`.
    std::string reason;
  };

  explicit Validator(const Options& options);

  /// What an operator or a player puts in a policy.
  [[nodiscard]] std::string policy_line() const {
    return "witness " + options_.name + ' ' + cosigner().text();
  }

  /// Handles the proposed seal. Throws if the node cannot be reached, or rejects the signatures.
  [[nodiscard]] tl::expected<Round, ledger::Finding> step();

 private:
  [[nodiscard]] ledger::CosignerKey cosigner() const { return {options_.name, key_.public_key()}; }
  [[nodiscard]] bool has_signed(const ledger::Seal& seal) const;
  [[nodiscard]] bool is_due_again(const ledger::Seal& seal);
  void advance_guard(const ledger::Checkpoint& checkpoint);
  [[nodiscard]] Round post(ledger::Seal seal, const ledger::Audited& audited);

  Options options_;
  Http http_;
  PatientLog log_{http_};
  ledger::Auditor auditor_;
  ledger::SigningKey key_;
  std::optional<ledger::GuardFile> guard_;
  std::optional<ledger::Descriptor> guard_lock_;
  /// The guard's size at the start.
  std::uint64_t guarded_size_ = 0;
  bool guard_is_failing_ = false;
  std::optional<std::chrono::steady_clock::time_point> signed_at_;
  /// The last proposal that was replayed and already had this validator's signatures.
  std::string confirmed_offer_;
};

}  // namespace client
