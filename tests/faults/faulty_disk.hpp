// A disk that fails on request and loses what was not synced, which no signal to a process can imitate.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faults {

enum class Fault {
  /// One operation does nothing. After a failed sync, as on Linux, no later one writes what it dropped.
  io_error,
  /// A write is cut short, and every write fails until `mend`.
  disk_full,
  /// One operation is carried out, and reported as failed.
  failed_but_written,
  /// This operation and all after it do nothing: the process, or the machine, has died here.
  death,
};

inline constexpr Fault every_fault[] = {Fault::io_error, Fault::disk_full, Fault::failed_but_written,
                                        Fault::death};

[[nodiscard]] std::string_view name_of(Fault fault);

/// Stands between SQLite and the databases in one folder, as a VFS. The files are real and play the part of
/// the kernel's cache; what has reached the disk is kept in memory. Thread-safe, and must outlive every
/// connection to the folder.
class FaultyDisk {
 public:
  /// What a power cut leaves of the writes that were not synced.
  enum class Unsynced { dropped, torn, kept };

  explicit FaultyDisk(const std::filesystem::path& folder);
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  /// Lets this many writes, truncations, syncs and removals pass first.
  void plan(Fault fault, std::uint64_t operations);
  /// Whether the planned fault has come.
  [[nodiscard]] bool struck() const;
  /// Ends the fault, and forgets the plan.
  void repair();
  /// Until `mend` or `freeze`, every sync waits.
  void hang() { hanging_ = true; }
  /// From now on nothing changes a file, so a node can be destroyed as if it had been killed.
  void freeze();
  /// Leaves in the files only what was on the disk, and mends. Requires every connection to be closed.
  void cut_power(Unsynced unsynced, std::uint64_t seed);

 private:
  friend struct Shim;

  /// A write; or, without bytes, a truncation.
  struct Change {
    std::size_t offset;
    std::string bytes;

    void apply_to(std::string& image) const;
  };

  struct File {
    std::string synced;
    std::vector<Change> unsynced;
  };

  enum class Outcome { done, done_but_failed, failed, half_done, frozen };

  /// These require the lock.
  Outcome next_outcome(bool needs_room);
  File& file(const std::string& path);

  std::string prefix_;
  mutable std::mutex mutex_;
  std::map<std::string, File> files_;
  /// Removed since the folder was last synced, so a power cut may bring them back.
  std::map<std::string, std::string> removed_;
  std::optional<Fault> planned_;
  std::uint64_t countdown_ = 0;
  bool struck_ = false;
  bool full_ = false;
  bool frozen_ = false;
  std::atomic<bool> hanging_ = false;
};

}  // namespace faults
