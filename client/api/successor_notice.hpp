#pragma once

// The messages that tell a player about a successor.

#include "client/api/node_memory.hpp"

namespace client {

/// A successor, at an address where another key was pinned.
struct SuccessorNotice {
  const std::string& url;
  const Remembered& before;
  const ledger::Lineage& successor;
  /// Whether its log extends the pinned checkpoint.
  bool extends;
  /// Where the last checkpoint of the pinned key is saved.
  std::filesystem::path kept;

  /// For a player who has given no key, or one that is not the successor's.
  [[nodiscard]] std::string how_to_follow(const std::optional<ledger::VerifierKey>& given) const;
  /// `policy` is where the player's policy for the earlier key is.
  [[nodiscard]] std::string followed(const std::optional<std::filesystem::path>& policy) const;
};

/// For a player who had no key at all.
[[nodiscard]] std::string first_contact_notice(const ledger::Lineage& successor);

}  // namespace client
