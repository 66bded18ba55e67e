#pragma once

#include <atomic>
#include <filesystem>
#include <optional>

#include "ledger/base/errors.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

/// Only the reserve is left free. The store itself is not damaged.
struct DiskLow : DiskError {
  using DiskError::DiskError;
};

/// Free space that the ledger does not grow into, so that the node can still seal, log, restart and be backed
/// up. Thread-safe.
class DiskReserve {
 public:
  /// Requires the data folder to exist.
  DiskReserve(const fs::path& database, std::optional<std::uint64_t> reserve_mib);

  /// Checks the disk, and returns whether more than the reserve is free.
  bool has_space();
  void require_space() {
    if (!has_space()) throw DiskLow(shortage().value_or("the disk was nearly full"));
  }

  /// These report the last check, so a stalled disk does not block them.
  [[nodiscard]] std::optional<std::string> shortage() const;
  [[nodiscard]] std::uint64_t free_bytes() const { return free_bytes_; }
  [[nodiscard]] std::uint64_t reserve_bytes() const { return reserve_bytes_; }

 private:
  fs::path folder_;
  std::uint64_t reserve_bytes_;
  std::atomic<std::uint64_t> free_bytes_ = 0;
  std::atomic<bool> is_low_ = false;
};

}  // namespace node
