#include "ledger/log/guard_file.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "ledger/base/errors.hpp"
#include "ledger/base/limits.hpp"
#include "ledger/base/pasted.hpp"

namespace ledger {

std::filesystem::path users_guard_folder() {
  const char* const xdg = std::getenv("XDG_STATE_HOME");
  const std::filesystem::path state = xdg != nullptr && *xdg == '/' ? xdg : home_folder() + "/.local/state";
  return state / "lifeledger/guards";
}

GuardFile::GuardFile(const std::filesystem::path& stem, VerifierKey log_key, std::string_view extension)
    : key_(std::move(log_key)), path_(fmt::format("{}.{}{}", stem.string(), key_.id().hex(), extension)) {}

std::optional<Checkpoint> GuardFile::read() const {
  if (std::error_code unreadable; !std::filesystem::is_regular_file(path_, unreadable)) return std::nullopt;
  auto checkpoint = open_checkpoint(read_file(path_, limits::note_bytes), key_);
  if (!checkpoint) {
    throw Corruption(
        fmt::format("the guard checkpoint {} is damaged: {}; replace it with the ledger's newest /checkpoint",
                    path_.string(), checkpoint.error()));
  }
  return std::move(*checkpoint);
}

void GuardFile::write(const std::string& note) const {
  make_folders(path_.parent_path());
  replace_file(path_, note);
}

void GuardFile::advance(const std::string& note) const {
  const std::optional<Checkpoint> kept = read();
  if (!kept || kept->size < peek_checkpoint(note).value().size) write(note);
}

// The guard itself is replaced at each write, so the lock is on a file beside it.
std::optional<Descriptor> GuardFile::lock(bool is_shared) const try {
  make_folders(path_.parent_path());
  sweep_drafts(path_.parent_path());
  return try_lock_file(std::filesystem::path(path_).replace_extension(".lock"), is_shared);
} catch (const DiskError&) {
  return Descriptor();
}

}  // namespace ledger
