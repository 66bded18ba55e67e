#include "node/folder/handover.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "node/core/logging.hpp"
#include "node/folder/founding.hpp"

namespace node {
namespace {

namespace fs = std::filesystem;

/// Goes by descriptors and follows no link, since the owner could point one at anything.
void hand_over(const fs::path& path, const ledger::Descriptor& folder, const struct stat& owner,
               std::time_t since, int depth) {
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator(path, ignored)) {
    const ledger::Descriptor file(
        openat(folder.get(), entry.filename().c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    struct stat status{};
    if (fstat(file.get(), &status) != 0) continue;
    const bool is_folder = S_ISDIR(status.st_mode);
    if (is_folder && depth > 0) hand_over(entry, file, owner, since, depth - 1);
    const bool is_ours = status.st_uid == 0 && status.st_mtime >= since &&
                         (is_folder || (S_ISREG(status.st_mode) && status.st_nlink == 1));
    if (is_ours && fchownat(file.get(), "", owner.st_uid, owner.st_gid, AT_EMPTY_PATH) != 0)
      logging::warn(fmt::format("{} is still root's; give it to the node's user with chown", entry.string()));
  }
}

void hand_over(const fs::path& path, std::time_t since, int depth) {
  const ledger::Descriptor folder(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (struct stat owner{}; fstat(folder.get(), &owner) == 0 && owner.st_uid != 0)
    hand_over(path, folder, owner, since, depth);
}

}  // namespace

Handover::~Handover() {
  if (geteuid() != 0) return;
  try {
    hand_over(options_.data, began_, 1);
    hand_over(fs::absolute(log_key_path(options_)).parent_path(), began_, 0);
    if (options_.guard_folder) hand_over(*options_.guard_folder, began_, 0);
  } catch (const std::exception& error) {
    logging::warn(fmt::format("some files may still be root's: {}", error.what()));
  }
}

}  // namespace node
