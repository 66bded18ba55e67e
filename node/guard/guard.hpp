#pragma once

#include "ledger/log/guard_file.hpp"
#include "ledger/store/writer.hpp"
#include "node/core/options.hpp"

namespace node {

/// A guard is a recent checkpoint, kept apart from the database, that shows how far the log key has signed
/// under one origin. A database that is behind its guard is an old copy, and signing on top of it would fork
/// the log. The first guard is beside the key. The second is in the user's state folder, so it is not copied
/// along with a data folder.
class Guard {
 public:
  struct Signed {
    ledger::Checkpoint checkpoint;
    fs::path file;
  };

  /// The members of a cluster may share a guard.
  enum class Lock { exclusive, shared };

  Guard(const SignerOptions& options, ledger::VerifierKey key);

  [[nodiscard]] const ledger::VerifierKey& key() const { return key_; }
  /// The first guard, and then the second.
  [[nodiscard]] const std::vector<ledger::GuardFile>& files() const { return files_; }
  /// Whether the log key has a guard under any origin.
  [[nodiscard]] bool has_any_origin() const;

  /// These throw `Corruption` if a file is not a checkpoint of this key. The longest comes first.
  [[nodiscard]] std::vector<Signed> read() const;
  /// Also includes the checkpoints that `save_shown` saved.
  [[nodiscard]] std::vector<Signed> read_with_shown() const;

  /// Keeps other nodes from signing for as long as the result lives, unless all are members of a cluster.
  /// Throws `Refused` if one is signing.
  [[nodiscard]] std::vector<ledger::Descriptor> lock(Lock kind) const;

  /// These throw `Refused`, with the steps to take.
  void require_caught_up(ledger::Writer& writer, const std::vector<Signed>& signed_before) const;
  /// Requires a guard, or the operator's `--confirm-newest`, to show that a ledger of this size is the newest
  /// copy.
  void require_known_newest(std::uint64_t size, std::optional<std::uint64_t> confirmed_size) const;
  void require_unused() const;

  /// Call it after those checks pass. Writes the guards, and records that the folder needs one from now on. A
  /// guard that cannot be written does not stop the node; the `GuardKeeper` logs why.
  void begin(const std::string& note) const;
  /// Call it at a clean stop, to record that the guards are exact.
  void end(const std::string& note) const;
  /// Saves a checkpoint that a client has shown and the log lacks. False if it could not be written anywhere.
  [[nodiscard]] bool save_shown(const std::string& note) const;

 private:
  [[nodiscard]] bool is_known_newest(std::uint64_t size) const;

  std::string data_;
  ledger::VerifierKey key_;
  std::vector<fs::path> path_prefixes_;
  std::vector<ledger::GuardFile> files_;
  std::vector<ledger::GuardFile> stopped_files_;
  std::vector<ledger::GuardFile> shown_files_;
};

/// Which guard a data folder needs before a node may sign its ledger.
enum class GuardNeed {
  /// The ledger is new, or its first guard cannot be written.
  none,
  /// A node has signed in this folder.
  any,
  /// The folder was filled from elsewhere, so a guard does not count if it is known to have missed some of
  /// the folder's entries.
  current,
};

/// Empty if the folder has no record of it.
[[nodiscard]] std::optional<GuardNeed> recorded_guard_need(const fs::path& data_folder);
/// A failure to write the record is only logged.
void set_guard_need(const fs::path& data_folder, GuardNeed need);

}  // namespace node
