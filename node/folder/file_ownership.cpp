#include "node/folder/file_ownership.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "node/core/logging.hpp"
#include "node/folder/founding.hpp"

namespace node {
namespace {

namespace fs = std::filesystem;

struct Gift {
  struct stat owner;
  std::time_t since;
  /// What the files' names start with.
  std::string prefix;
};

/// Goes by descriptors and follows no link, since the owner could point one at anything.
void hand_over(const fs::path& path, const ledger::Descriptor& folder, const Gift& gift, int depth) {
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator(path, ignored)) {
    if (!entry.filename().string().starts_with(gift.prefix)) continue;
    const ledger::Descriptor file(
        openat(folder.get(), entry.filename().c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    struct stat status{};
    if (file.get() < 0 || fstat(file.get(), &status) != 0) continue;
    const bool is_folder = S_ISDIR(status.st_mode);
    if (is_folder && depth > 0) hand_over(entry, file, gift, depth - 1);
    const bool is_ours = status.st_uid == 0 && status.st_mtime >= gift.since &&
                         (is_folder || (S_ISREG(status.st_mode) && status.st_nlink == 1));
    if (is_ours && fchownat(file.get(), "", gift.owner.st_uid, gift.owner.st_gid, AT_EMPTY_PATH) != 0)
      logging::warn(fmt::format("{} is still root's; give it to the node's user with chown", entry.string()));
  }
}

void hand_over_if_theirs(const fs::path& path, const Gift& gift, int depth) {
  const ledger::Descriptor folder(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (struct stat status{};
      folder.get() >= 0 && fstat(folder.get(), &status) == 0 && status.st_uid == gift.owner.st_uid)
    hand_over(path, folder, gift, depth);
}

}  // namespace

FileOwnership::~FileOwnership() {
  struct stat owner{};
  if (geteuid() != 0 || ::stat(options_.data.c_str(), &owner) != 0 || owner.st_uid == 0) return;
  try {
    hand_over_if_theirs(options_.data, {owner, began_}, 1);
    // These folders may hold anything else. A guard's name starts with its key's.
    const fs::path key = fs::absolute(options_.log_key_path());
    const Gift key_and_guards{owner, began_, key.filename()};
    hand_over_if_theirs(key.parent_path(), key_and_guards, 0);
    if (options_.guard_folder) hand_over_if_theirs(*options_.guard_folder, key_and_guards, 0);
  } catch (const std::exception& error) {
    logging::warn(fmt::format("some files may still be root's: {}", error.what()));
  }
}

}  // namespace node
