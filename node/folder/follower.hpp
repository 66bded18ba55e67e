#pragma once

// Extends a store from another copy of its log. It has no threads or network code: the caller runs each step.

#include <map>

#include "ledger/audit/audit.hpp"
#include "ledger/store/writer.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// Something that the log key signed and should not have: a `fork`, a `bad_entry` or a `bad_seal`.
struct Misbehaviour {
  ledger::Verdict verdict;
  std::string detail;
  /// The contents of files, by name, that prove it to anyone who has the verifier key.
  std::map<std::string, std::string> evidence_files;

  [[nodiscard]] std::string text() const;
};

/// The folder's ledger does not continue under the given key. Retrying will not help.
struct CannotFollow : BadInput {
  using BadInput::BadInput;
};

using Followed = tl::expected<void, Misbehaviour>;

/// Replays the entries up to `offered` that the writer lacks, and leaves them uncommitted. If `offered` is
/// older than the writer's log, the two are only compared. Requires `signer` to have signed `offered`, and
/// the writer to have nothing uncommitted. Throws `IoError` if the log turns out to belong to another key.
/// After misbehaviour or an exception, the caller must roll back.
[[nodiscard]] Followed replay_up_to(const ledger::Checkpoint& offered, const ledger::VerifierKey& signer,
                                    ledger::LogSource& source, ledger::Writer& writer,
                                    const ledger::ProgressReport& progress);

/// Audits what the folder has committed, and throws `DamagedStore` if that fails. Call it before blaming
/// anyone for an illegal entry: a stale row passes its checksum, and can make a legal entry look illegal.
void audit_own_store(const fs::path& folder, const ledger::ProgressReport& progress);

/// Writes a data folder that copies another node's log. It commits a checkpoint together with all the entries
/// that it covers, or nothing.
class Follower {
 public:
  /// Without `key`, it uses the key of the folder's ledger, or else that of the first source. If `key` is not
  /// the folder's, it follows a succession to that key.
  Follower(const fs::path& folder, std::optional<ledger::VerifierKey> key);

  /// Copies up to the source's current checkpoint, if that is newer. It reports misbehaviour only after
  /// ruling out damage to this folder. It throws if the source's data is unsigned, garbled or missing, if the
  /// disk fails, or if `progress` throws. The step can then be retried, except after `CannotFollow`.
  [[nodiscard]] Followed step(ledger::LogSource& source, const ledger::ProgressReport& progress = {});

  /// For a folder with another key than the given one. Returns the source's checkpoint, if the source is a
  /// successor under the given key and contains the folder's whole log. Otherwise throws `CannotFollow`.
  ledger::Checkpoint require_successor(ledger::LogSource& source);

  /// What is committed. Its size is 0 until the folder holds a ledger.
  [[nodiscard]] const ledger::Checkpoint& checkpoint() const { return checkpoint_; }

 private:
  void open_writer();
  Followed begin_ledger(ledger::LogSource& source, const ledger::ProgressReport& progress);
  Followed extend_ledger(ledger::LogSource& source, const ledger::ProgressReport& progress);
  Followed follow_successor(ledger::LogSource& source, const ledger::ProgressReport& progress);
  Followed commit_up_to(const ledger::Checkpoint& offered, ledger::LogSource& source,
                        const ledger::ProgressReport& progress);

  fs::path database_;
  std::optional<ledger::VerifierKey> key_;
  ledger::Checkpoint checkpoint_;
  /// Empty before there is a ledger, and after a failure until the store has been read again.
  std::optional<ledger::Writer> writer_;
};

}  // namespace node
