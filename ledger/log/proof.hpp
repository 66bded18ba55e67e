#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <vector>

#include "ledger/base/errors.hpp"
#include "ledger/base/text.hpp"
#include "ledger/log/tile_tree.hpp"

namespace ledger {

/// The hashes of a proof: one on each line in base64, and then an empty line.
[[nodiscard]] inline std::string path_text(std::span<const Hash> path) {
  std::string text;
  for (const Hash& hash : path) text += to_base64(hash.raw()) + '\n';
  return text + '\n';
}

[[nodiscard]] inline OrError<std::vector<Hash>> take_path(Lines& lines) {
  std::vector<Hash> path;
  for (auto line = lines.take(); line != ""; line = lines.take()) {
    if (!line) return reject("it ends before its checkpoint");
    const auto hash = Hash::from_raw(from_base64(*line).value_or(""));
    if (!hash) return reject("hash {} of its path is not 32 bytes in base64", path.size() + 1);
    path.push_back(*hash);
  }
  return path;
}

/// A `.tlog-proof` file. Parsing does not verify it.
struct Proof {
  /// Lifeledger's proofs put the entry here.
  std::optional<std::string> extra;
  std::uint64_t index = 0;
  std::vector<Hash> path;
  std::string checkpoint;

  /// Requires `checkpoint` to be the signed note of the tree's head, and `index` to be in the tree.
  [[nodiscard]] static Proof of_entry(TileTree& tree, const std::string& checkpoint, std::uint64_t index) {
    return {.extra = tree.entries(index / Tile::full_width).at(index % Tile::full_width),
            .index = index,
            .path = tree.prove(index),
            .checkpoint = checkpoint};
  }

  [[nodiscard]] static OrError<Proof> parse(std::string_view text) {
    Lines lines(text);
    if (lines.take() != first_line) return reject("its first line is not {}", first_line);

    Proof proof;
    if (const auto extra = lines.take_field("extra")) {
      proof.extra = from_base64(*extra);
      if (!proof.extra) return reject("its extra line is not base64");
    }
    const auto index = parse_number(lines.take_field("index").value_or(""));
    if (!index) return reject("it has no index line");
    proof.index = *index;

    auto path = take_path(lines);
    if (!path) return reject(path.error());
    proof.path = std::move(*path);
    proof.checkpoint = lines.rest();
    return proof;
  }

  [[nodiscard]] std::string text() const {
    std::string text = fmt::format("{}\n", first_line);
    if (extra) text += fmt::format("extra {}\n", to_base64(*extra));
    return text + fmt::format("index {}\n", index) + path_text(path) + checkpoint;
  }

  /// Checks that `extra` is entry `index` of the key's log, and returns the checkpoint that proves it.
  [[nodiscard]] OrError<Checkpoint> check(const VerifierKey& key) const {
    auto head = open_checkpoint(checkpoint, key);
    if (!head) return reject("its checkpoint is refused, because " + head.error());
    if (!extra) return reject("it has no 'extra' line, so there is no entry to check");
    if (!check_inclusion(path, leaf_hash(*extra), index, head->size, head->root))
      return reject("its entry and path do not lead to the signed root");
    return head;
  }

  bool operator==(const Proof&) const = default;

 private:
  static constexpr std::string_view first_line = "c2sp.org/tlog-proof@v1";
};

}  // namespace ledger
