#pragma once

// Brings a store up to another copy of its log. No network and no threads of its own: one step at a time.

#include <map>

#include "ledger/audit/audit.hpp"
#include "ledger/store/writer.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// Something that the log key signed and should not have: a `fork`, a `bad_entry` or a `bad_seal`.
struct Misbehaviour {
  ledger::Verdict verdict;
  std::string detail;
  /// What proves it to anyone who has the verifier key, by file name.
  std::map<std::string, std::string> evidence_files;

  [[nodiscard]] std::string text() const;
};

/// A folder's ledger does not go on under the key that was given, whatever is tried.
struct CannotFollow : BadInput {
  using BadInput::BadInput;
};

using Followed = tl::expected<void, Misbehaviour>;

/// Replays what `source` has under `offered` and the writer lacks, and leaves it uncommitted. An older
/// checkpoint is only compared. Requires `signer` to have signed `offered`, and nothing to be uncommitted.
/// Throws `IoError` if the checkpoint turns out not to count under that key.
/// After an offence or an exception, the caller must roll back.
[[nodiscard]] Followed replay_up_to(const ledger::Checkpoint& offered, const ledger::VerifierKey& signer,
                                    ledger::LogSource& source, ledger::Writer& writer,
                                    const ledger::ProgressReport& progress);

/// A row that is stale passes its checksum, and makes a legal entry look illegal. So before anyone is blamed
/// for one, this audits what the folder has committed, and throws `DamagedStore` unless that passes.
void audit_own_store(const std::filesystem::path& folder, const ledger::ProgressReport& progress);

/// The writer of a data folder that only copies. It commits a checkpoint together with all that it covers,
/// or nothing.
class Follower {
 public:
  /// Without `key`, that of the folder's ledger is used, or else that of the first source. With another key
  /// than the folder's, it follows a succession to that key.
  Follower(const std::filesystem::path& folder, std::optional<ledger::VerifierKey> key);

  /// Takes the source's present checkpoint, if it is newer. Throws on anything unsigned, garbled or
  /// missing, on a disk's failure, and what `progress` throws; another step may follow. An offence is never
  /// down to this folder's own damage. Throws `CannotFollow` too.
  [[nodiscard]] Followed step(ledger::LogSource& source, const ledger::ProgressReport& progress = {});

  /// For a folder whose key is not the one given: the source's checkpoint, if it is a successor under that
  /// key and extends all that is held. Otherwise throws `CannotFollow`.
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

  std::filesystem::path database_;
  std::optional<ledger::VerifierKey> key_;
  ledger::Checkpoint checkpoint_;
  /// Empty before there is a ledger, and after a failure until the store has been read again.
  std::optional<ledger::Writer> writer_;
};

}  // namespace node
