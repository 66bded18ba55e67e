#pragma once

// The C2SP tlog-tiles layout, and the interface for reading any copy of a log.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ledger/base/limits.hpp"

namespace ledger {

/// Identifies a tile of hashes, or a bundle of entries.
struct Tile {
  static constexpr int height = 8;
  static constexpr std::uint64_t full_width = 256;
  static constexpr int entries_level = -1;

  int level = 0;
  std::uint64_t index = 0;
  std::uint64_t width = full_width;

  /// How many hashes, or entries, a tree of `size` entries has at a level.
  [[nodiscard]] static std::uint64_t items_at(int level, std::uint64_t size);
  /// The tile with the width that it has in a tree of `size` entries. Requires that width to be at least 1.
  [[nodiscard]] static Tile in_tree(int level, std::uint64_t index, std::uint64_t size);
  /// Accepts only the exact form that `path` returns.
  [[nodiscard]] static std::optional<Tile> parse(std::string_view path);

  /// Such as `tile/entries/x001/234.p/56`.
  [[nodiscard]] std::string path() const;
  [[nodiscard]] std::uint64_t first() const { return index * full_width; }
  [[nodiscard]] bool is_bundle() const { return level == entries_level; }
  [[nodiscard]] Tile full() const { return {level, index, full_width}; }
  [[nodiscard]] std::size_t max_bytes() const { return is_bundle() ? limits::bundle_bytes : 1 * limits::mib; }

  bool operator==(const Tile&) const = default;
};

/// Requires the entry to be shorter than 64 KiB.
void append_to_bundle(std::string& bundle, std::string_view entry);

struct Bundle {
  std::vector<std::string> entries;
  bool has_trailing_bytes = false;
};

/// Returns `nullopt` if the bytes hold fewer than `count` entries.
[[nodiscard]] std::optional<Bundle> parse_bundle(std::string_view bytes, std::uint64_t count);

/// A copy of a log: a node, a data folder, or a folder of tiles. Nothing that it returns is trusted.
class LogSource {
 public:
  virtual ~LogSource() = default;

  [[nodiscard]] virtual std::string checkpoint() = 0;
  /// Returns `nullopt` if the copy has no such tile.
  [[nodiscard]] virtual std::optional<std::string> read(const Tile& tile) = 0;

  /// Optional files that come with the log.
  [[nodiscard]] virtual std::optional<std::string> seal() { return std::nullopt; }
  [[nodiscard]] virtual std::optional<std::string> policy() { return std::nullopt; }
  /// An untrusted hint: a line with the index of the entry that names the current key. It is absent for entry
  /// 0.
  [[nodiscard]] virtual std::optional<std::string> succession() { return std::nullopt; }
};

}  // namespace ledger
