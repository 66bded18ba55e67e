#pragma once

#include <optional>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "ledger/log/merkle.hpp"

namespace ledger {

/// A `.tlog-proof` file. Nothing in it is checked by parsing.
struct Proof {
  /// Ours carry the entry here.
  std::optional<std::string> extra;
  std::uint64_t index = 0;
  std::vector<Hash> path;
  std::string checkpoint;

  [[nodiscard]] static tl::expected<Proof, std::string> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  bool operator==(const Proof&) const = default;
};

}  // namespace ledger
