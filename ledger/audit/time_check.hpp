#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ledger/base/cores.hpp"

namespace ledger {

/// Consecutive entries whose times are more than two minutes before that of an earlier entry.
struct TimeReversal {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  /// The index of that earlier entry.
  std::uint64_t after = 0;
  /// The largest step back in time among them.
  std::uint64_t back_ms = 0;
};

/// Finds entries whose time goes backwards. They are legal, and can come from a corrected clock. But they can
/// also come from an operator who logs a move after it has expired.
class TimeCheck {
 public:
  explicit TimeCheck(Notice notice) : notice_(std::move(notice)) {}

  /// Call this in log order. An entry that was already added is ignored.
  void add(std::uint64_t index, std::uint64_t time_ms);
  /// Records an entry's time without checking it, because an earlier run already did.
  void restore(std::uint64_t index, std::uint64_t time_ms);
  /// Reports the reversal that is in progress, if any.
  void flush();

  [[nodiscard]] bool is_empty() const { return previous_.index == 0; }
  /// The first 1,000 reversals. Later ones are reported only as notices.
  [[nodiscard]] const std::vector<TimeReversal>& found() const { return found_; }

 private:
  struct Stamp {
    std::uint64_t index = 0;
    std::uint64_t time_ms = 0;
  };

  Notice notice_;
  Stamp previous_;
  /// The highest time so far. Comparing only with the previous entry would miss many small steps back.
  Stamp latest_;
  std::optional<TimeReversal> current_;
  std::vector<TimeReversal> found_;
};

}  // namespace ledger
