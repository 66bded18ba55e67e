#pragma once

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "node/core/options.hpp"

namespace node {

/// Removes this machine's file paths from replies. The operator's log still shows them.
class PrivatePaths {
 public:
  explicit PrivatePaths(const RoleOptions& role) {
    std::error_code unknown;
    const auto add = [&](const fs::path& path, std::string_view placeholder) {
      if (path.empty()) return;
      for (const fs::path& spelling : {fs::absolute(path), fs::weakly_canonical(path, unknown)}) {
        const std::string quoted = ledger::dump(Json(spelling.string()));
        if (spelling.has_relative_path())
          paths_.emplace_back(quoted.substr(1, quoted.size() - 2), placeholder);
      }
    };
    const LedgerOptions& options = *part_of<LedgerOptions>(role);
    add(options.data, "DIR");
    // ledger.db may be a link to another disk.
    add(fs::weakly_canonical(options.database(), unknown).parent_path(), "DIR");
    if (const auto* signer = part_of<SignerOptions>(role)) {
      add(signer->log_key.value_or(""), "LOG_KEY");
      add(signer->guard_folder.value_or(""), "GUARD_FOLDER");
      add(signer->second_guard_folder.value_or(""), "STATE_FOLDER");
    }
    std::ranges::sort(paths_, std::greater(), [](const auto& path) { return path.first.size(); });
  }

  /// Replaces each path with a placeholder, such as `DIR`.
  void hide_in(std::string& json) const {
    for (const auto& [path, placeholder] : paths_) {
      for (std::size_t at = 0; (at = json.find(path, at)) != std::string::npos; ++at) {
        const bool is_whole =
            path.ends_with('/') || std::isalnum(static_cast<unsigned char>(json[at + path.size()])) == 0;
        if (is_whole) json.replace(at, path.size(), placeholder);
      }
    }
  }

 private:
  /// Each path as it appears in JSON, with its placeholder. The longest comes first.
  std::vector<std::pair<std::string, std::string_view>> paths_;
};

}  // namespace node
