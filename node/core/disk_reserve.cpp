#include "node/core/disk_reserve.hpp"

#include <fmt/core.h>

namespace node {
namespace {

std::uint64_t default_reserve(const fs::path& folder) {
  std::error_code unknown;
  return std::min<std::uint64_t>(limits::disk_reserve_bytes, fs::space(folder, unknown).capacity / 10);
}

}  // namespace

// ledger.db may be a link to another disk.
DiskReserve::DiskReserve(const fs::path& database, std::optional<std::uint64_t> reserve_mib)
    : folder_(fs::weakly_canonical(database).parent_path()),
      reserve_bytes_(reserve_mib ? *reserve_mib * limits::mib : default_reserve(folder_)) {
  has_space();
}

bool DiskReserve::has_space() {
  std::error_code unknown;
  const std::uint64_t free = fs::space(folder_, unknown).available;
  if (!unknown) {
    free_bytes_ = free;
    // Resuming needs a little extra space, or every temporary file would stop and restart the writes.
    is_low_ = free < reserve_bytes_ + (is_low_ ? reserve_bytes_ / 16 : 0);
  }
  return !is_low_;
}

std::optional<std::string> DiskReserve::shortage() const {
  if (!is_low_) return std::nullopt;
  return fmt::format(
      "the node's disk is nearly full, down to its reserve of {} MiB; its operator must make room, or lower "
      "--disk-reserve",
      (reserve_bytes_ + limits::mib - 1) / limits::mib);
}

}  // namespace node
