#pragma once

#include <filesystem>

#include "ledger/base/files.hpp"
#include "ledger/log/checkpoint.hpp"

namespace ledger {

/// `$XDG_STATE_HOME/lifeledger/guards`, or the same under `~/.local/state`.
[[nodiscard]] std::filesystem::path users_guard_folder();

/// A checkpoint that a signer keeps apart from its data, to notice when that data is an old copy.
class GuardFile {
 public:
  /// The file is `<stem>.<the log key's id><extension>`.
  GuardFile(const std::filesystem::path& stem, VerifierKey log_key,
            std::string_view extension = ".checkpoint");

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// None if it is absent or out of reach. Throws `Corruption` if it is not a checkpoint of the key.
  [[nodiscard]] std::optional<Checkpoint> read() const;
  /// Both are durable. The second leaves a later checkpoint in place.
  void write(const std::string& note) const;
  void advance(const std::string& note) const;

  /// Keeps other signers out until the descriptor closes. None if one is there already. Where no lock can be
  /// made, the descriptor holds none.
  [[nodiscard]] std::optional<Descriptor> lock(bool is_shared = false) const;

 private:
  VerifierKey key_;
  std::filesystem::path path_;
};

}  // namespace ledger
