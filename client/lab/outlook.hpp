#pragma once

// Classifies a fate, and describes it in words and in JSON.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "client/lab/cycle.hpp"
#include "client/lab/ships.hpp"
#include "ledger/base/json.hpp"

namespace client::lab {

struct FateReport {
  Fate fate;
  std::uint64_t limit = 0;
  std::optional<Ship> ship;

  /// `dies`, `still life`, `oscillator`, `ship` or `not settled`.
  [[nodiscard]] std::string_view kind() const;
  [[nodiscard]] bool dies() const;
  /// Such as "settles after 70 generations as an oscillator of period 2".
  [[nodiscard]] std::string summary() const;
};

[[nodiscard]] FateReport fate_report_of(const life::Board& start, const life::Rule& rule, std::uint64_t limit,
                                        const StepCallback& on_steps = {});

/// The form of a game's `fate` in the API.
[[nodiscard]] ledger::Json to_json(const FateReport& outlook);

/// The generation by which a Creator game's start must repeat to be ranked, on a `dim` by `dim` board.
[[nodiscard]] constexpr std::uint64_t contest_limit(int dim) { return dim <= 64 ? 1'000'000 : 100'000; }

}  // namespace client::lab
