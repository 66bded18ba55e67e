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
#include "ledger/base/limits.hpp"
#include "ledger/base/text.hpp"

namespace ledger {
namespace {

namespace fs = std::filesystem;

/// It must be distinctive, because leftover drafts are deleted from folders that hold the user's files.
constexpr std::string_view draft_prefix = ".lifeledger-draft-";

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

[[noreturn]] void fail(std::string_view action, const fs::path& path) {
  const int cause = errno;
  std::string message =
      fmt::format("cannot {} {}: {}", action, path.string(), std::generic_category().message(cause));
  if (cause == ENOSPC || cause == EDQUOT) message += "; make room in " + folder_of(path).string();
  throw DiskError(message);
}

[[noreturn]] void fail_as_too_long(const fs::path& path, std::size_t max_bytes) {
  throw BadInput("{} is longer than the limit of {} bytes", path.string(), max_bytes);
}

Descriptor open_or_fail(const fs::path& path, int flags) {
  Descriptor file(::open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (file.get() < 0) fail("open", path);
  return file;
}

std::string read_all(int fd, const fs::path& name, std::size_t max_bytes) {
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (true) {
    const ssize_t count = ::read(fd, chunk.data(), chunk.size());
    if (count == 0) return bytes;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("read", name);
    if (static_cast<std::size_t>(count) > max_bytes - bytes.size()) fail_as_too_long(name, max_bytes);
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

/// A temporary file next to its destination, which the destructor unlinks. It is locked while in use, so that
/// `sweep_drafts` can tell it from one that a killed process left behind.
class Draft {
 public:
  Draft(const fs::path& destination, mode_t mode) : destination_(destination) {
    do {
      path_ = folder_of(destination) / fmt::format("{}{:08x}", draft_prefix, randombytes_random());
      file_ = Descriptor(::open(path(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
      if (file_.get() < 0) fail("write", destination_);
      ::flock(file_.get(), LOCK_EX);
    } while (::access(path(), F_OK) != 0 && errno == ENOENT);  // It was deleted before we locked it.
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { ::unlink(path()); }

  void write(std::string_view bytes) const {
    write_all(file_.get(), destination_, bytes);
    if (::fsync(file_.get()) != 0) fail("sync", destination_);
  }

  [[nodiscard]] const char* path() const { return path_.c_str(); }

 private:
  fs::path destination_;
  fs::path path_;
  Descriptor file_;
};

std::optional<Descriptor> take_lock(const fs::path& path, int operation, int flags = 0) {
  Descriptor file = open_or_fail(path, O_RDONLY | flags);
  while (::flock(file.get(), operation) != 0) {
    if (errno == EWOULDBLOCK) return std::nullopt;
    if (errno != EINTR) fail("lock", path);
  }
  return file;
}

/// Returns the first bytes of a regular file, or an empty string for anything else.
std::string start_of(const fs::path& path) {
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return {};
  std::string start(limits::key_file_bytes, '\0');
  const ssize_t count = ::read(open_or_fail(path, O_RDONLY).get(), start.data(), start.size());
  if (count < 0) fail("read", path);
  start.resize(static_cast<std::size_t>(count));
  return start;
}

bool is_private_key(const fs::path& path) {
  using namespace std::string_view_literals;
  // The second string is the first in UTF-16, and matches in either byte order.
  const std::string start = start_of(path);
  return start.find("PRIVATE KEY-----") != std::string::npos ||
         start.find("P\0R\0I\0V\0A\0T\0E\0 \0K\0E\0Y\0-\0-\0-\0-\0-"sv) != std::string::npos;
}

/// Checks the name too, since a write-ahead log may be empty and a ledger's header may be damaged.
bool is_part_of_database(const fs::path& path) {
  std::error_code unknown;
  std::string name = fs::weakly_canonical(path, unknown);
  for (const std::string_view suffix : {"-wal", "-shm", "-journal"}) {
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
  return name.ends_with("/ledger.db") || start_of(name).starts_with("SQLite format 3");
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

std::string read_text_file(const fs::path& path, std::size_t max_bytes) {
  auto text = decode_text(read_file(path, max_bytes));
  if (!text) throw BadInput("{}: {}", path.string(), text.error());
  // UTF-16 can grow when it becomes UTF-8.
  if (text->size() > max_bytes) fail_as_too_long(path, max_bytes);
  return std::move(*text);
}

void require_replaceable(const fs::path& path) {
  if (is_private_key(path))
    throw BadInput(path.string() + " holds a private key, which is never overwritten; name another file");
  if (is_part_of_database(path))
    throw BadInput(path.string() + " is part of a database, which is never overwritten; name another file");
}

void replace_file(const fs::path& path, std::string_view bytes) {
  require_replaceable(path);
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    write_all(open_or_fail(path, O_WRONLY).get(), path, bytes);
    return;
  }
  const fs::path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path) : path;
  const Draft draft(target, 0666);
  draft.write(bytes);
  if (::rename(draft.path(), target.c_str()) != 0) fail("write", path);
  sync_to_disk(folder_of(target));
}

void replace_or_remove(const std::filesystem::path& path, const std::optional<std::string>& bytes) {
  if (bytes) {
    replace_file(path, *bytes);
  } else {
    require_replaceable(path);
    std::filesystem::remove(path);
  }
}

bool create_secret_file(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  if (fs::exists(path, ignored)) return false;
  sweep_drafts(folder_of(path));
  const Draft draft(path, 0600);
  draft.write(bytes);
  // Unlike rename, link never replaces a file that appeared meanwhile. FAT has no links.
  if (::link(draft.path(), path.c_str()) != 0) {
    if (errno == EEXIST || fs::exists(path, ignored)) return false;
    if (::rename(draft.path(), path.c_str()) != 0) fail("write", path);
  }
  sync_to_disk(folder_of(path));
  return true;
}

void warn_if_exposed(const fs::path& secret, const Notice& notice) {
  std::error_code absent;
  const fs::file_status status = fs::status(secret, absent);
  const fs::perms shared = status.permissions() & (fs::perms::group_read | fs::perms::others_read);
  if (!fs::is_regular_file(status) || shared == fs::perms::none) return;
  notice(
      fmt::format("The private key {0} can be read by other users of this computer. Run `chmod 600 {0}`, or "
                  "move it to a disk that keeps permissions.",
                  secret.string()));
}

void sweep_drafts(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& path : fs::directory_iterator(folder, ignored)) {
    if (!path.filename().string().starts_with(draft_prefix)) continue;
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (::flock(file.get(), LOCK_EX | LOCK_NB) == 0) ::unlink(path.c_str());
  }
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
  const bool is_folder = fs::is_directory(path);
  const Descriptor file = open_or_fail(path, O_RDONLY);
  if (::fsync(file.get()) == 0) return;
  // Some file systems cannot sync a folder, and then nothing more can be done for it.
  if (!is_folder || (errno != EINVAL && errno != ENOTSUP)) fail("sync", path);
}

Descriptor lock(const fs::path& path) { return *take_lock(path, LOCK_EX); }

std::optional<Descriptor> try_lock(const fs::path& path) { return take_lock(path, LOCK_EX | LOCK_NB); }

std::optional<Descriptor> try_lock_file(const fs::path& path, bool is_shared) {
  return take_lock(path, (is_shared ? LOCK_SH : LOCK_EX) | LOCK_NB, O_CREAT);
}

}  // namespace ledger
