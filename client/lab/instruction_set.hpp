#pragma once

// The engine uses the best vector instructions that the processor has. All give the same boards.

#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "client/lab/kernels.hpp"
#include "contract/base/invariant.hpp"

namespace client::lab {

inline constexpr std::int64_t scalar_targets = HWY_SCALAR | HWY_EMU128;

inline std::string target_name(std::int64_t target) {
  return (target & scalar_targets) != 0 ? "scalar" : hwy::TargetName(target);
}

/// Cached, since Highway leaves out the targets that we later disable.
inline const std::vector<std::int64_t>& usable_targets() {
  static const std::vector<std::int64_t> targets = [] {
    std::vector<std::int64_t> list;
    const std::int64_t usable = (hwy::SupportedTargets() | scalar_targets) & kernels::compiled_targets();
    for (std::int64_t rest = usable; rest != 0; rest &= rest - 1) list.push_back(rest & -rest);
    return list;
  }();
  return targets;
}

/// The instruction sets that this build can use on this processor, best first. The last is "scalar".
[[nodiscard]] inline std::vector<std::string> instruction_sets() {
  std::vector<std::string> names(usable_targets().size());
  std::ranges::transform(usable_targets(), names.begin(), target_name);
  return names;
}

[[nodiscard]] inline std::string instruction_set() { return target_name(kernels::chosen_target()); }

/// Affects the whole process, so no thread may be stepping. Requires one of `instruction_sets()`.
inline void use_instruction_set(std::string_view name) {
  const auto target = std::ranges::find(usable_targets(), name, target_name);
  contract::invariant(target != usable_targets().end(), "the processor has the instruction set");
  hwy::DisableTargets(~(*target | scalar_targets));
  contract::invariant(kernels::chosen_target() == *target, "the engine has changed instruction set");
}

/// Applies `LIFELEDGER_SIMD`, which is `on`, `off` or an instruction set. Throws `std::invalid_argument`.
inline void choose_instruction_set() {
  const char* const variable = std::getenv("LIFELEDGER_SIMD");
  const std::string wanted = variable == nullptr ? "" : variable;
  if (wanted.empty() || wanted == "on") return;
  const std::vector<std::string> names = instruction_sets();
  if (wanted != "off" && std::ranges::count(names, wanted) == 0) {
    throw std::invalid_argument(
        fmt::format("LIFELEDGER_SIMD is '{}'; here it can be on, off, {}", wanted, fmt::join(names, ", ")));
  }
  use_instruction_set(wanted == "off" ? names.back() : wanted);
}

}  // namespace client::lab
