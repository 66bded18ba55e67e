#include "tests/faults/faulty_disk.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <new>
#include <random>
#include <thread>
#include <utility>

#include "tests/support/process.hpp"

namespace faults {

namespace fs = std::filesystem;

/// SQLite's own VFS, with the four calls that change a file sent through a `FaultyDisk` first.
struct Shim {
  using Outcome = FaultyDisk::Outcome;

  /// Lies after SQLite's own part of an open file.
  struct Handle {
    FaultyDisk* disk;
    const char* path;
    const sqlite3_io_methods* real;
    sqlite3_io_methods patched;
    /// SQLite syncs the folder with a journal's first sync.
    bool syncs_folder;
  };

  static inline sqlite3_vfs* real = nullptr;
  static inline std::mutex disks_mutex;
  static inline std::vector<FaultyDisk*> disks;

  static void attach(FaultyDisk* disk) {
    static sqlite3_vfs vfs;
    const std::lock_guard lock(disks_mutex);
    disks.push_back(disk);
    if (real != nullptr) return;
    real = sqlite3_vfs_find(nullptr);
    vfs = *real;
    vfs.zName = "faulty";
    vfs.szOsFile += sizeof(Handle);
    vfs.xOpen = open;
    vfs.xDelete = remove;
    sqlite3_vfs_register(&vfs, 1);
  }

  static void detach(FaultyDisk* disk) {
    const std::lock_guard lock(disks_mutex);
    std::erase(disks, disk);
  }

  static FaultyDisk* disk_of(const char* path) {
    const std::lock_guard lock(disks_mutex);
    FaultyDisk* innermost = nullptr;
    for (FaultyDisk* disk : disks) {
      if (path == nullptr || !std::string_view(path).starts_with(disk->prefix_)) continue;
      if (innermost == nullptr || disk->prefix_.size() > innermost->prefix_.size()) innermost = disk;
    }
    return innermost;
  }

  static Handle* handle_of(sqlite3_file* file) {
    return reinterpret_cast<Handle*>(reinterpret_cast<char*>(file) + real->szOsFile);
  }

  static int open(sqlite3_vfs* /*vfs*/, const char* path, sqlite3_file* file, int flags, int* granted) {
    const int status = real->xOpen(real, path, file, flags, granted);
    FaultyDisk* disk = disk_of(path);
    if (status != SQLITE_OK || disk == nullptr) return status;
    auto* handle = new (handle_of(file))
        Handle{disk, path, file->pMethods, *file->pMethods, (flags & SQLITE_OPEN_MAIN_DB) == 0};
    handle->patched.xWrite = write;
    handle->patched.xTruncate = truncate;
    handle->patched.xSync = sync;
    file->pMethods = &handle->patched;
    const std::lock_guard lock(disk->mutex_);
    disk->file(path);
    return status;
  }

  static bool carried_out(Outcome outcome) {
    return outcome == Outcome::done || outcome == Outcome::done_but_failed;
  }

  static int write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
    const Handle& handle = *handle_of(file);
    const std::lock_guard lock(handle.disk->mutex_);
    const Outcome outcome = handle.disk->next_outcome(true);
    const int written = carried_out(outcome) ? size : outcome == Outcome::half_done ? size / 2 : 0;
    if (written > 0) {
      if (const int status = handle.real->xWrite(file, data, written, offset)) return status;
      handle.disk->file(handle.path)
          .unsynced.push_back(
              {static_cast<std::size_t>(offset), std::string(static_cast<const char*>(data), written)});
    }
    if (outcome == Outcome::half_done) return SQLITE_FULL;
    return outcome == Outcome::done ? SQLITE_OK : SQLITE_IOERR_WRITE;
  }

  static int truncate(sqlite3_file* file, sqlite3_int64 size) {
    const Handle& handle = *handle_of(file);
    const std::lock_guard lock(handle.disk->mutex_);
    const Outcome outcome = handle.disk->next_outcome(false);
    if (carried_out(outcome)) {
      if (const int status = handle.real->xTruncate(file, size)) return status;
      handle.disk->file(handle.path).unsynced.push_back({static_cast<std::size_t>(size), ""});
    }
    return outcome == Outcome::done ? SQLITE_OK : SQLITE_IOERR_TRUNCATE;
  }

  static int sync(sqlite3_file* file, int /*flags*/) {
    Handle& handle = *handle_of(file);
    while (handle.disk->hanging_) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const std::lock_guard lock(handle.disk->mutex_);
    const Outcome outcome = handle.disk->next_outcome(false);
    if (outcome == Outcome::frozen) return SQLITE_IOERR_FSYNC;
    FaultyDisk::File& state = handle.disk->file(handle.path);
    if (carried_out(outcome)) {
      for (const FaultyDisk::Change& change : state.unsynced) change.apply_to(state.synced);
      if (std::exchange(handle.syncs_folder, false)) handle.disk->removed_.clear();
    }
    state.unsynced.clear();
    return outcome == Outcome::done ? SQLITE_OK : SQLITE_IOERR_FSYNC;
  }

  static int remove(sqlite3_vfs* /*vfs*/, const char* path, int syncs_folder) {
    FaultyDisk* disk = disk_of(path);
    if (disk == nullptr || !fs::exists(path)) return real->xDelete(real, path, syncs_folder);
    const std::lock_guard lock(disk->mutex_);
    const Outcome outcome = disk->next_outcome(false);
    if (carried_out(outcome)) {
      disk->removed_.try_emplace(path, disk->file(path).synced);
      disk->files_.erase(path);
      if (syncs_folder != 0) disk->removed_.clear();
      if (const int status = real->xDelete(real, path, 0)) return status;
    }
    return outcome == Outcome::done ? SQLITE_OK : SQLITE_IOERR_DELETE;
  }
};

std::string_view name_of(Fault fault) {
  constexpr std::array names = {"io_error", "disk_full", "failed_but_written", "death"};
  return names.at(static_cast<std::size_t>(fault));
}

FaultyDisk::FaultyDisk(const fs::path& folder) : prefix_(fs::weakly_canonical(folder) / "") {
  Shim::attach(this);
}

FaultyDisk::~FaultyDisk() { Shim::detach(this); }

void FaultyDisk::plan(Fault fault, std::uint64_t operations) {
  const std::lock_guard lock(mutex_);
  planned_ = fault;
  countdown_ = operations;
  struck_ = false;
}

bool FaultyDisk::struck() const {
  const std::lock_guard lock(mutex_);
  return struck_;
}

void FaultyDisk::repair() {
  const std::lock_guard lock(mutex_);
  planned_.reset();
  hanging_ = full_ = frozen_ = false;
}

void FaultyDisk::freeze() {
  const std::lock_guard lock(mutex_);
  frozen_ = true;
  hanging_ = false;
}

void FaultyDisk::cut_power(Unsynced unsynced, std::uint64_t seed) {
  constexpr std::size_t sector_bytes = 512;
  repair();
  const std::lock_guard lock(mutex_);
  std::mt19937_64 random(seed);
  // Mostly kept, or a torn commit would hardly ever get past its first page.
  const std::uint64_t odds = std::uint64_t{2} << random() % 6;
  const auto survives = [&] {
    return unsynced == Unsynced::torn ? random() % odds != 0 : unsynced == Unsynced::kept;
  };

  for (auto& [path, state] : files_) {
    if (!fs::exists(path)) continue;
    for (const Change& change : state.unsynced) {
      if (change.bytes.empty() && survives()) change.apply_to(state.synced);
      for (std::size_t at = 0; at < change.bytes.size();) {
        const std::size_t size = sector_bytes - (change.offset + at) % sector_bytes;
        if (survives()) Change{change.offset + at, change.bytes.substr(at, size)}.apply_to(state.synced);
        at += size;
      }
    }
    support::write(path, state.synced);
    fs::remove(path + "-shm");
  }
  for (const auto& [path, bytes] : removed_) {
    if (!survives()) support::write(path, bytes);
  }
  files_.clear();
  removed_.clear();
}

void FaultyDisk::Change::apply_to(std::string& image) const {
  image.resize(bytes.empty() ? offset : std::max(image.size(), offset + bytes.size()));
  image.replace(offset, bytes.size(), bytes);
}

FaultyDisk::Outcome FaultyDisk::next_outcome(bool needs_room) {
  if (frozen_) return Outcome::frozen;
  if (!planned_ || countdown_-- > 0) return full_ && needs_room ? Outcome::half_done : Outcome::done;
  struck_ = true;
  switch (*std::exchange(planned_, std::nullopt)) {
    case Fault::io_error:
      return Outcome::failed;
    case Fault::failed_but_written:
      return Outcome::done_but_failed;
    case Fault::disk_full:
      full_ = true;
      return needs_room ? Outcome::half_done : Outcome::failed;
    case Fault::death:
      break;
  }
  frozen_ = true;
  return Outcome::frozen;
}

FaultyDisk::File& FaultyDisk::file(const std::string& path) {
  const auto [place, is_new] = files_.try_emplace(path);
  // Closing any descriptor of a file drops the process's locks on it; none is held at the first opening.
  if (is_new) place->second.synced = support::read(path);
  return place->second;
}

}  // namespace faults
