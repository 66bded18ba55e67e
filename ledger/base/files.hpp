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

/// Owns a file descriptor, or none when negative.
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

/// `-` is standard input. A file longer than `max_bytes` is `BadInput`.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);
[[nodiscard]] std::optional<std::string> read_file_if_present(const std::filesystem::path& path,
                                                              std::size_t max_bytes);
/// `read_file` and then `decode_text`, for any file that a person may have edited. Throws `BadInput` if it is
/// not text.
[[nodiscard]] std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Throws `BadInput` if the path leads to a private key, or to a part of a database.
void require_replaceable(const std::filesystem::path& path);

/// After a crash the file is wholly old or wholly new. A device or a pipe is simply written to. It checks
/// `require_replaceable` first.
void replace_file(const std::filesystem::path& path, std::string_view bytes);
/// The same, or with no bytes it removes the file.
void replace_or_remove(const std::filesystem::path& path, const std::optional<std::string>& bytes);

/// Makes a file of mode 0600, whole or not at all. Returns false, and changes nothing, if it exists.
[[nodiscard]] bool create_secret_file(const std::filesystem::path& path, std::string_view bytes);

/// Says so if other users may read the file.
void warn_if_exposed(const std::filesystem::path& secret, const Notice& notice);

/// Removes the half-written files that killed processes have left directly in the folder, as far as it can.
void sweep_drafts(const std::filesystem::path& folder);

/// Makes the folder and its parents, durably.
void make_folders(const std::filesystem::path& path, mode_t mode = 0777);

/// Flushes a file, or a folder's list of names, to the disk.
void sync_to_disk(const std::filesystem::path& path);

/// An exclusive advisory lock on an existing file or folder, held until the descriptor closes.
[[nodiscard]] Descriptor lock(const std::filesystem::path& path);
[[nodiscard]] std::optional<Descriptor> try_lock(const std::filesystem::path& path);
/// The same on a file that is made if need be. Shared locks keep out only an exclusive one.
[[nodiscard]] std::optional<Descriptor> try_lock_file(const std::filesystem::path& path, bool is_shared);

}  // namespace ledger
