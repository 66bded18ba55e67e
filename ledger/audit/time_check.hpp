#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ledger/base/cores.hpp"

namespace ledger {

/// Entries in a row whose times are more than two minutes before that of an earlier entry.
struct TimeReversal {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  /// That earlier entry.
  std::uint64_t after = 0;
  /// The most that any of them runs back.
  std::uint64_t back_ms = 0;
};

/// Finds the entries whose time runs back. They are legal, and a clock that was corrected makes them too. But
/// so does an operator who logs a move after it has expired.
class TimeCheck {
 public:
  explicit TimeCheck(Notice notice) : notice_(std::move(notice)) {}

  /// In the log's order. An entry that it has had before is passed over.
  void add(std::uint64_t index, std::uint64_t time_ms);
  /// The same for one that an earlier run has reported on.
  void recall(std::uint64_t index, std::uint64_t time_ms);
  /// Reports the reversal that the last entries are in, if any.
  void flush();

  [[nodiscard]] bool is_blank() const { return previous_.index == 0; }
  /// The first thousand. The notices tell of all.
  [[nodiscard]] const std::vector<TimeReversal>& found() const { return found_; }

 private:
  struct Stamp {
    std::uint64_t index = 0;
    std::uint64_t time_ms = 0;
  };

  Notice notice_;
  Stamp previous_;
  /// Not only the previous entry counts, or a clock could go back unseen in small steps.
  Stamp latest_;
  std::optional<TimeReversal> open_;
  std::vector<TimeReversal> found_;
};

}  // namespace ledger
