#pragma once

#include "node/core/options.hpp"

namespace node {

/// Removes this machine's file paths from replies. The operator's log still shows them.
class PrivatePaths {
 public:
  explicit PrivatePaths(const RoleOptions& role);

  /// Replaces each path with a placeholder, such as `DIR`.
  void hide_in(std::string& json) const;

 private:
  /// Each path as it appears in JSON, with its placeholder. The longest comes first.
  std::vector<std::pair<std::string, std::string_view>> paths_;
};

}  // namespace node
