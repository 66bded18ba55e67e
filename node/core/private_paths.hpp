#pragma once

#include "node/core/options.hpp"

namespace node {

/// Keeps this machine's paths out of what the public is told. The log has them.
class PrivatePaths {
 public:
  explicit PrivatePaths(const RoleOptions& role);

  /// Puts a placeholder, such as `DIR`, in the place of each.
  void hide_in(std::string& json) const;

 private:
  /// Each as JSON spells it, with its placeholder. The longest comes first.
  std::vector<std::pair<std::string, std::string_view>> paths_;
};

}  // namespace node
