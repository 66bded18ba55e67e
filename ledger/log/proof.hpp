#pragma once

#include <optional>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "ledger/base/text.hpp"
#include "ledger/log/tile_tree.hpp"

namespace ledger {

/// A `.tlog-proof` file. Parsing does not verify it.
struct Proof {
  /// Lifeledger's proofs put the entry here.
  std::optional<std::string> extra;
  std::uint64_t index = 0;
  std::vector<Hash> path;
  std::string checkpoint;

  /// Requires `checkpoint` to be the signed note of the tree's head, and `index` to be in the tree.
  [[nodiscard]] static Proof of_entry(TileTree& tree, const std::string& checkpoint, std::uint64_t index);
  [[nodiscard]] static tl::expected<Proof, std::string> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  /// Checks that `extra` is entry `index` of the key's log, and returns the checkpoint that proves it.
  [[nodiscard]] tl::expected<Checkpoint, std::string> check(const VerifierKey& key) const;
  bool operator==(const Proof&) const = default;
};

/// The hashes of a proof: one on each line in base64, and then an empty line.
[[nodiscard]] std::string path_text(std::span<const Hash> path);
[[nodiscard]] tl::expected<std::vector<Hash>, std::string> take_path(Lines& lines);

}  // namespace ledger
