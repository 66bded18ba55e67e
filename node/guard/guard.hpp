#pragma once

#include <filesystem>

#include "ledger/log/guard_file.hpp"
#include "ledger/store/writer.hpp"
#include "node/core/options.hpp"

namespace node {

/// What shows how far a log key has signed under one origin. A database that is behind that is an old copy,
/// and to sign on top of it would fork the log. The first guard is a recent checkpoint beside the key. The
/// second is another in the user's state folder, which is not copied along with a data folder.
class Guard {
 public:
  struct Signed {
    ledger::Checkpoint checkpoint;
    std::filesystem::path file;
  };

  /// The members of a cluster may share a guard.
  enum class Lock { exclusive, shared };

  Guard(const SignerOptions& options, ledger::VerifierKey key);

  [[nodiscard]] const ledger::VerifierKey& key() const { return key_; }
  /// The first, and then the second.
  [[nodiscard]] const std::vector<ledger::GuardFile>& files() const { return files_; }
  /// Whether the log key has a guard under any origin.
  [[nodiscard]] bool has_any_origin() const;

  /// These throw `Corruption` if a file is not a checkpoint of this key. The longest comes first.
  [[nodiscard]] std::vector<Signed> read() const;
  /// With what `save_shown` has kept.
  [[nodiscard]] std::vector<Signed> read_with_shown() const;

  /// Keeps other nodes from signing for as long as the result lives, unless all are members of a cluster.
  /// Throws `Refused` if one is signing.
  [[nodiscard]] std::vector<ledger::Descriptor> lock(Lock kind) const;

  /// These throw `Refused`, with the steps to take.
  void require_caught_up(ledger::Writer& writer, const std::vector<Signed>& signed_before) const;
  /// That something vouches for a ledger of this size being the newest copy: a guard, or the operator.
  void require_known_newest(std::uint64_t size, std::optional<std::uint64_t> confirmed_size) const;
  void require_unused() const;

  /// For a ledger that has passed those checks: writes its guards, and holds the folder to having one from
  /// now on. A guard that cannot be written stops no node; the `GuardKeeper` says why it fails.
  void begin(const std::string& note) const;
  /// At a clean stop: notes that the guards lag by nothing.
  void end(const std::string& note) const;
  /// Keeps a checkpoint that someone has shown and the log lacks. False if it could be written nowhere.
  [[nodiscard]] bool save_shown(const std::string& note) const;

 private:
  [[nodiscard]] bool is_known_newest(std::uint64_t size) const;

  std::string data_;
  ledger::VerifierKey key_;
  std::vector<std::filesystem::path> path_prefixes_;
  std::vector<ledger::GuardFile> files_;
  std::vector<ledger::GuardFile> stopped_files_;
  std::vector<ledger::GuardFile> shown_files_;
};

/// What a data folder needs before its ledger is signed.
enum class GuardNeed {
  /// It is being founded, or its first guard cannot be written.
  none,
  /// It has signed here.
  any,
  /// It was filled from elsewhere, so a guard that is known to have missed some of its entries does not
  /// count.
  current,
};

/// Empty if the folder has no record of it.
[[nodiscard]] std::optional<GuardNeed> recorded_guard_need(const std::filesystem::path& data_folder);
/// A failure to record it stops no node.
void set_guard_need(const std::filesystem::path& data_folder, GuardNeed need);

}  // namespace node
