#pragma once

// The keys that may sign for an account.

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string_view>

#include "contract/base/crypto.hpp"

namespace contract {

/// Each role may do less than the one before it. `check_permission` in transition.hpp has the rules.
enum class KeyRole { owner, full, play };
inline constexpr std::array<std::string_view, 3> role_names = {"owner", "full", "play"};

[[nodiscard]] constexpr std::string_view name_of(KeyRole role) {
  return role_names.at(static_cast<std::size_t>(role));
}

[[nodiscard]] inline std::optional<KeyRole> parse_role(std::string_view name) {
  const auto* const found = std::ranges::find(role_names, name);
  if (found == role_names.end()) return std::nullopt;
  return static_cast<KeyRole>(found - role_names.begin());
}

struct KeyRights {
  KeyRole role = KeyRole::owner;
  /// The last Unix millisecond at which the key can sign.
  std::optional<std::uint64_t> until;

  [[nodiscard]] bool has_expired(std::uint64_t time_ms) const { return until && time_ms > *until; }
  bool operator==(const KeyRights&) const = default;
};

using KeyList = std::map<PublicKey, KeyRights>;

/// The keys of an account that has made no grant and no revocation.
[[nodiscard]] inline KeyList first_keys(const PublicKey& account) { return {{account, {}}}; }

}  // namespace contract
