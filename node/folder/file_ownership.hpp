#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ctime>

#include "ledger/base/files.hpp"
#include "node/core/logging.hpp"
#include "node/core/options.hpp"

namespace node {

/// Root may work in a service's folders, as with `sudo lifeledgerd --rebuild`. The destructor gives the files
/// that root wrote in the meantime to the data folder's owner, so that the service can still open them.
class FileOwnership {
 public:
  /// `signer` is null for work that does not use the log key.
  explicit FileOwnership(std::string data_folder, const SignerOptions* signer = nullptr)
      : data_(std::move(data_folder)), signer_(signer) {}
  FileOwnership(const FileOwnership&) = delete;
  FileOwnership& operator=(const FileOwnership&) = delete;

  ~FileOwnership() {
    struct stat owner{};
    if (geteuid() != 0 || ::stat(data_.c_str(), &owner) != 0 || owner.st_uid == 0) return;
    try {
      change_owner_in(data_, {owner, began_}, 1);
      if (signer_ == nullptr) return;
      // These folders may hold unrelated files. A guard's file name starts with its key's.
      const fs::path key = fs::absolute(signer_->log_key_path());
      const Transfer key_and_guards{owner, began_, key.filename()};
      change_owner_in(key.parent_path(), key_and_guards, 0);
      if (signer_->guard_folder) change_owner_in(*signer_->guard_folder, key_and_guards, 0);
    } catch (const std::exception& error) {
      logging::warn("some files may still be root's: {}", error.what());
    }
  }

 private:
  struct Transfer {
    struct stat owner;
    std::time_t since;
    /// What the files' names start with.
    std::string prefix;
  };

  /// Uses descriptors and follows no link, since the folder's owner could point a link at any file.
  static void change_owner(const fs::path& path, const ledger::Descriptor& folder, const Transfer& transfer,
                           int depth) {
    std::error_code ignored;
    for (const fs::path& entry : fs::directory_iterator(path, ignored)) {
      if (!entry.filename().string().starts_with(transfer.prefix)) continue;
      const ledger::Descriptor file(
          openat(folder.get(), entry.filename().c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
      struct stat status{};
      if (file.get() < 0 || fstat(file.get(), &status) != 0) continue;
      const bool is_folder = S_ISDIR(status.st_mode);
      if (is_folder && depth > 0) change_owner(entry, file, transfer, depth - 1);
      const bool is_ours = status.st_uid == 0 && status.st_mtime >= transfer.since &&
                           (is_folder || (S_ISREG(status.st_mode) && status.st_nlink == 1));
      if (is_ours &&
          fchownat(file.get(), "", transfer.owner.st_uid, transfer.owner.st_gid, AT_EMPTY_PATH) != 0)
        logging::warn("{} is still root's; give it to the node's user with chown", entry.string());
    }
  }

  static void change_owner_in(const fs::path& path, const Transfer& transfer, int depth) {
    const ledger::Descriptor folder(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (struct stat status{};
        folder.get() >= 0 && fstat(folder.get(), &status) == 0 && status.st_uid == transfer.owner.st_uid)
      change_owner(path, folder, transfer, depth);
  }

  std::string data_;
  const SignerOptions* signer_;
  std::time_t began_ = std::time(nullptr);
};

}  // namespace node
