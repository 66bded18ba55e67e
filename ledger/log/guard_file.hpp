#pragma once

#include <filesystem>

#include "ledger/base/files.hpp"
#include "ledger/log/checkpoint.hpp"

namespace ledger {

/// `$XDG_STATE_HOME/lifeledger/guards`, or the same under `~/.local/state`.
[[nodiscard]] std::filesystem::path users_guard_folder();

/// A checkpoint that a signer stores outside its data folder, to detect that the folder is an old copy.
class GuardFile {
 public:
  /// The file is `<stem>.<the log key's id><extension>`.
  GuardFile(const std::filesystem::path& stem, VerifierKey log_key,
            std::string_view extension = ".checkpoint");

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Returns `nullopt` if the file is missing or inaccessible. Throws `Corruption` unless the key signed it.
  [[nodiscard]] std::optional<Checkpoint> read() const;
  /// Both write durably, but `advance` writes only if the note is newer than the stored one.
  void write(const std::string& note) const;
  void advance(const std::string& note) const;

  /// Locks out other signers until the descriptor is closed. Returns `nullopt` if another signer has the
  /// lock, and an empty descriptor if the lock file cannot be created.
  [[nodiscard]] std::optional<Descriptor> lock(bool is_shared = false) const;

 private:
  VerifierKey key_;
  std::filesystem::path path_;
};

}  // namespace ledger
