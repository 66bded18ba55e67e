#pragma once

// Whole-file reads and durable writes. Failures throw `DiskError`, with the path and the cause.

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ledger/base/cores.hpp"

namespace ledger {

/// Owns a file descriptor. A negative value means none.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return fd_; }

 private:
  int fd_;
};

/// `-` means standard input. Throws `BadInput` if the file is longer than `max_bytes`.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);
[[nodiscard]] std::optional<std::string> read_file_if_present(const std::filesystem::path& path,
                                                              std::size_t max_bytes);
/// For any file that a person may have edited. It uses `decode_text`, and throws `BadInput` if that fails.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Throws `BadInput` if the path leads to a private key, or to a part of a database.
void require_replaceable(const std::filesystem::path& path);

/// Atomic and durable, and checks `require_replaceable` first. A device or a pipe is written directly.
void replace_file(const std::filesystem::path& path, std::string_view bytes);
/// Like `replace_file`, but removes the file if `bytes` is `nullopt`.
void replace_or_remove(const std::filesystem::path& path, const std::optional<std::string>& bytes);

/// Atomically creates a file with mode 0600. Returns false, and changes nothing, if it exists.
[[nodiscard]] bool create_secret_file(const std::filesystem::path& path, std::string_view bytes);

/// Warns if other users can read the file.
void warn_if_exposed(const std::filesystem::path& secret, const Notice& notice);

/// Removes the temporary files that killed processes left in the folder. It ignores errors and subfolders.
void sweep_drafts(const std::filesystem::path& folder);

/// Also makes the parents, and is durable.
void make_folders(const std::filesystem::path& path, mode_t mode = 0777);

/// Flushes a file, or a folder's list of names, to the disk.
void sync_to_disk(const std::filesystem::path& path);

/// Takes an exclusive advisory lock on an existing file or folder, until the descriptor is closed.
[[nodiscard]] Descriptor lock(const std::filesystem::path& path);
[[nodiscard]] std::optional<Descriptor> try_lock(const std::filesystem::path& path);
/// Like `try_lock`, but creates the file if necessary, and can take a shared lock.
[[nodiscard]] std::optional<Descriptor> try_lock_file(const std::filesystem::path& path, bool is_shared);

}  // namespace ledger
