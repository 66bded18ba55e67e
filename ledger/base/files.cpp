#include "ledger/base/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sodium.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "ledger/base/errors.hpp"

namespace ledger {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path) {
  const std::string cause = std::generic_category().message(errno);
  throw IoError(fmt::format("cannot {} {}: {}", action, path.string(), cause));
}

Descriptor open_or_fail(const fs::path& path, int flags) {
  Descriptor file(::open(path.c_str(), flags | O_CLOEXEC));
  if (file.get() < 0) fail("open", path);
  return file;
}

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

std::string read_all(int fd, const fs::path& name, std::size_t max_bytes) {
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (true) {
    const ssize_t count = ::read(fd, chunk.data(), chunk.size());
    if (count == 0) return bytes;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("read", name);
    if (static_cast<std::size_t>(count) > max_bytes - bytes.size()) {
      throw BadInput(fmt::format("{} is longer than the limit of {} bytes", name.string(), max_bytes));
    }
    bytes.append(chunk.data(), static_cast<std::size_t>(count));
  }
}

void write_all(int fd, const fs::path& name, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("write", name);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

/// A file beside its destination, whose temporary name goes away with this object.
class Draft {
 public:
  explicit Draft(const fs::path& destination)
      : destination_(destination),
        path_(folder_of(destination) / fmt::format(".draft-{:08x}", randombytes_random())) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { ::unlink(path_.c_str()); }

  void write(std::string_view bytes, mode_t mode) const {
    const Descriptor file(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (file.get() < 0) fail("write", destination_);
    write_all(file.get(), destination_, bytes);
    if (::fsync(file.get()) != 0) fail("sync", destination_);
  }
  [[nodiscard]] const char* path() const { return path_.c_str(); }

 private:
  fs::path destination_;
  fs::path path_;
};

std::optional<Descriptor> take_lock(const fs::path& path, int operation) {
  Descriptor file = open_or_fail(path, O_RDONLY);
  while (::flock(file.get(), operation) != 0) {
    if (errno == EWOULDBLOCK) return std::nullopt;
    if (errno != EINTR) fail("lock", path);
  }
  return file;
}

}  // namespace

Descriptor::~Descriptor() {
  if (fd_ >= 0) ::close(fd_);
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  if (path == "-") return read_all(STDIN_FILENO, "standard input", max_bytes);
  return read_all(open_or_fail(path, O_RDONLY).get(), path, max_bytes);
}

std::optional<std::string> read_file_if_present(const fs::path& path, std::size_t max_bytes) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0 && errno == ENOENT) return std::nullopt;
  if (file.get() < 0) fail("open", path);
  return read_all(file.get(), path, max_bytes);
}

void replace_file(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    write_all(open_or_fail(path, O_WRONLY).get(), path, bytes);
    return;
  }
  const fs::path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path) : path;
  const Draft draft(target);
  draft.write(bytes, 0666);
  if (::rename(draft.path(), target.c_str()) != 0) fail("write", path);
  sync_to_disk(folder_of(target));
}

void replace_or_remove(const std::filesystem::path& path, const std::optional<std::string>& bytes) {
  if (bytes) {
    replace_file(path, *bytes);
  } else {
    std::filesystem::remove(path);
  }
}

bool create_secret_file(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  if (fs::exists(path, ignored)) return false;
  const Draft draft(path);
  draft.write(bytes, 0600);
  // Unlike rename, link never replaces a file that appeared meanwhile.
  if (::link(draft.path(), path.c_str()) != 0) {
    if (errno == EEXIST) return false;
    fail("write", path);
  }
  sync_to_disk(folder_of(path));
  return true;
}

void make_folders(const fs::path& path, mode_t mode) {
  std::error_code ignored;
  if (path.empty() || fs::is_directory(path, ignored)) return;
  make_folders(path.parent_path(), mode);
  if (::mkdir(path.c_str(), mode) != 0) {
    const int cause = errno;
    if (fs::is_directory(path, ignored)) return;
    errno = cause;
    fail("make the folder", path);
  }
  sync_to_disk(folder_of(path));
}

void sync_to_disk(const fs::path& path) {
  if (::fsync(open_or_fail(path, O_RDONLY).get()) != 0) fail("sync", path);
}

Descriptor lock(const fs::path& path) { return *take_lock(path, LOCK_EX); }

std::optional<Descriptor> try_lock(const fs::path& path) { return take_lock(path, LOCK_EX | LOCK_NB); }

}  // namespace ledger
