#pragma once

// The C2SP tlog-tiles layout, and the interface for reading any copy of a log.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "contract/base/invariant.hpp"
#include "ledger/base/limits.hpp"
#include "ledger/base/text.hpp"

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
  [[nodiscard]] static std::uint64_t items_at(int level, std::uint64_t size) {
    return size >> (height * std::max(level, 0));
  }

  /// The tile with the width that it has in a tree of `size` entries. Requires that width to be at least 1.
  [[nodiscard]] static Tile in_tree(int level, std::uint64_t index, std::uint64_t size) {
    const std::uint64_t items = items_at(level, size);
    contract::invariant(index * full_width < items, "the tile is in the tree");
    return {level, index, std::min(items - index * full_width, full_width)};
  }

  /// The hash tiles on the right edge of a tree of `size` entries.
  [[nodiscard]] static std::vector<Tile> last_of_each_level(std::uint64_t size) {
    std::vector<Tile> tiles;
    for (int level = 0; items_at(level, size) > 0; ++level)
      tiles.push_back(in_tree(level, (items_at(level, size) - 1) / full_width, size));
    return tiles;
  }

  /// Accepts only the exact form that `path` returns.
  [[nodiscard]] static std::optional<Tile> parse(std::string_view path) {
    const std::size_t partial = path.find(".p/");
    const std::vector<std::string_view> parts = split(path.substr(0, partial), '/');
    if (parts.size() < 3) return std::nullopt;

    Tile tile{.level = entries_level};
    if (const auto level = parse_number(parts[1]); level && *level <= top_level)
      tile.level = static_cast<int>(*level);
    if (partial != std::string_view::npos) tile.width = parse_number(path.substr(partial + 3)).value_or(0);
    for (std::size_t i = 2; i < parts.size() && tile.index <= last_index; ++i) {
      const std::string_view digits = parts[i].substr(parts[i].starts_with('x') ? 1 : 0, 3);
      std::uint64_t group = 0;
      std::from_chars(digits.data(), digits.data() + digits.size(), group);
      tile.index = tile.index * 1000 + group;
    }
    // The parsing above is lenient, so format the tile again and compare.
    if (tile.width == 0 || tile.width > full_width || tile.index > last_index || tile.path() != path)
      return std::nullopt;
    return tile;
  }

  /// Such as `tile/entries/x001/234.p/56`.
  [[nodiscard]] std::string path() const {
    std::string groups = fmt::format("{:03}", index % 1000);
    for (std::uint64_t rest = index / 1000; rest > 0; rest /= 1000)
      groups = fmt::format("x{:03}/{}", rest % 1000, groups);
    return fmt::format("tile/{}/{}{}", is_bundle() ? "entries" : std::to_string(level), groups,
                       width == full_width ? "" : fmt::format(".p/{}", width));
  }

  [[nodiscard]] std::uint64_t first() const { return index * full_width; }
  [[nodiscard]] bool is_bundle() const { return level == entries_level; }
  [[nodiscard]] Tile full() const { return {level, index, full_width}; }
  [[nodiscard]] std::size_t max_bytes() const { return is_bundle() ? limits::bundle_bytes : 1 * limits::mib; }

  bool operator==(const Tile&) const = default;

 private:
  /// A tree of 2^53 entries has no hash above this level, and no tile past this index.
  static constexpr std::uint64_t top_level = 6;
  static constexpr std::uint64_t last_index = limits::max_number / Tile::full_width;
};

/// Requires the entry to be shorter than 64 KiB.
inline void append_to_bundle(std::string& bundle, std::string_view entry) {
  contract::invariant(entry.size() <= limits::entry_bytes, "an entry's length fits 16 bits");
  bundle += static_cast<char>(entry.size() >> 8);
  bundle += static_cast<char>(entry.size() & 0xff);
  bundle += entry;
}

struct Bundle {
  std::vector<std::string> entries;
  bool has_trailing_bytes = false;
};

/// Returns `nullopt` if the bytes hold fewer than `count` entries.
[[nodiscard]] inline std::optional<Bundle> parse_bundle(std::string_view bytes, std::uint64_t count) {
  Bundle bundle;
  while (bundle.entries.size() < count) {
    if (bytes.size() < 2) return std::nullopt;
    const std::size_t length =
        std::size_t{static_cast<std::uint8_t>(bytes[0])} << 8 | static_cast<std::uint8_t>(bytes[1]);
    if (bytes.size() - 2 < length) return std::nullopt;
    bundle.entries.emplace_back(bytes.substr(2, length));
    bytes.remove_prefix(2 + length);
  }
  bundle.has_trailing_bytes = !bytes.empty();
  return bundle;
}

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
  /// An untrusted hint: a line with the index of the entry that names the current key, unless that is 0.
  [[nodiscard]] virtual std::optional<std::string> succession() { return std::nullopt; }
};

}  // namespace ledger
