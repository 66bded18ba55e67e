#pragma once

#include <optional>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "ledger/base/text.hpp"
#include "ledger/log/tile_tree.hpp"

namespace ledger {

/// A `.tlog-proof` file. Nothing in it is checked by parsing.
struct Proof {
  /// Ours carry the entry here.
  std::optional<std::string> extra;
  std::uint64_t index = 0;
  std::vector<Hash> path;
  std::string checkpoint;

  /// Requires `checkpoint` to be the note of the tree's head, and the index to be within it.
  [[nodiscard]] static Proof of_entry(TileTree& tree, const std::string& checkpoint, std::uint64_t index);
  [[nodiscard]] static tl::expected<Proof, std::string> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  /// The checkpoint under which the key logged `extra` at `index`, or why that is not shown.
  [[nodiscard]] tl::expected<Checkpoint, std::string> check(const VerifierKey& key) const;
  bool operator==(const Proof&) const = default;
};

/// Hashes as proofs hold them: one a line in base64, and then an empty line.
[[nodiscard]] std::string path_text(std::span<const Hash> path);
[[nodiscard]] tl::expected<std::vector<Hash>, std::string> take_path(Lines& lines);

}  // namespace ledger
