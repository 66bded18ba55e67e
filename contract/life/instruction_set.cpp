#include "contract/life/instruction_set.hpp"

#include <hwy/targets.h>

#include <algorithm>

#include "contract/base/invariant.hpp"
#include "contract/life/kernels.hpp"

namespace contract::life {
namespace {

constexpr std::int64_t scalar_targets = HWY_SCALAR | HWY_EMU128;

std::string name_of(std::int64_t target) {
  return (target & scalar_targets) != 0 ? "scalar" : hwy::TargetName(target);
}

/// Asked once, since Highway's answer leaves out what has been disabled.
const std::vector<std::int64_t>& usable_targets() {
  static const std::vector<std::int64_t> targets = [] {
    std::vector<std::int64_t> list;
    const std::int64_t usable = (hwy::SupportedTargets() | scalar_targets) & kernels::compiled_targets();
    for (std::int64_t rest = usable; rest != 0; rest &= rest - 1) list.push_back(rest & -rest);
    return list;
  }();
  return targets;
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names(usable_targets().size());
  std::ranges::transform(usable_targets(), names.begin(), name_of);
  return names;
}

std::string instruction_set() { return name_of(kernels::chosen_target()); }

void use_instruction_set(std::string_view name) {
  const auto target = std::ranges::find(usable_targets(), name, name_of);
  invariant(target != usable_targets().end(), "the processor has the instruction set");
  hwy::DisableTargets(~(*target | scalar_targets));
  invariant(kernels::chosen_target() == *target, "the engine has changed instruction set");
}

}  // namespace contract::life
