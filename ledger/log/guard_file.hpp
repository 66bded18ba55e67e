#pragma once

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "ledger/base/errors.hpp"
#include "ledger/base/files.hpp"
#include "ledger/base/limits.hpp"
#include "ledger/base/pasted.hpp"
#include "ledger/log/checkpoint.hpp"

namespace ledger {

/// `$XDG_STATE_HOME/lifeledger/guards`, or the same under `~/.local/state`.
[[nodiscard]] inline std::filesystem::path users_guard_folder() {
  const char* const xdg = std::getenv("XDG_STATE_HOME");
  const std::filesystem::path state = xdg != nullptr && *xdg == '/' ? xdg : home_folder() + "/.local/state";
  return state / "lifeledger/guards";
}

/// A checkpoint that a signer stores outside its data folder, to detect that the folder is an old copy.
class GuardFile {
 public:
  /// The file is `<stem>.<the log key's id><extension>`.
  GuardFile(const std::filesystem::path& stem, VerifierKey log_key,
            std::string_view extension = ".checkpoint")
      : key_(std::move(log_key)), path_(fmt::format("{}.{}{}", stem.string(), key_.id().hex(), extension)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Returns `nullopt` if the file is missing or inaccessible. Throws `Corruption` unless the key signed it.
  [[nodiscard]] std::optional<Checkpoint> read() const {
    if (std::error_code unreadable; !std::filesystem::is_regular_file(path_, unreadable)) return std::nullopt;
    auto checkpoint = open_checkpoint(read_file(path_, limits::note_bytes), key_);
    if (!checkpoint)
      throw Corruption(
          "the guard checkpoint {} is damaged: {}; replace it with the ledger's newest /checkpoint",
          path_.string(), checkpoint.error());
    return std::move(*checkpoint);
  }

  /// Both write durably, but `advance` writes only if the note is newer than the stored one.
  void write(const std::string& note) const {
    make_folders(path_.parent_path());
    replace_file(path_, note);
  }

  void advance(const std::string& note) const {
    const std::optional<Checkpoint> kept = read();
    if (!kept || kept->size < peek_checkpoint(note).value().size) write(note);
  }

  /// Locks out other signers until the descriptor is closed. Returns `nullopt` if another signer has the
  /// lock, and an empty descriptor if the lock file cannot be created.
  /// The guard itself is replaced at each write, so the lock is on a file beside it.
  [[nodiscard]] std::optional<Descriptor> lock(bool is_shared = false) const try {
    make_folders(path_.parent_path());
    sweep_drafts(path_.parent_path());
    return try_lock_file(std::filesystem::path(path_).replace_extension(".lock"), is_shared);
  } catch (const DiskError&) {
    return Descriptor();
  }

 private:
  VerifierKey key_;
  std::filesystem::path path_;
};

}  // namespace ledger
