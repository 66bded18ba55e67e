#include "ledger/log/tile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "contract/base/invariant.hpp"
#include "ledger/base/text.hpp"

namespace ledger {
namespace {

/// A tree of 2^53 entries has no hash above this level, and no tile past this index.
constexpr std::uint64_t top_level = 6;
constexpr std::uint64_t last_index = limits::max_number / Tile::full_width;

}  // namespace

std::uint64_t Tile::items_at(int level, std::uint64_t size) { return size >> (height * std::max(level, 0)); }

Tile Tile::in_tree(int level, std::uint64_t index, std::uint64_t size) {
  const std::uint64_t items = items_at(level, size);
  contract::invariant(index * full_width < items, "the tile is in the tree");
  return {level, index, std::min(items - index * full_width, full_width)};
}

std::optional<Tile> Tile::parse(std::string_view path) {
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

std::string Tile::path() const {
  std::string groups = fmt::format("{:03}", index % 1000);
  for (std::uint64_t rest = index / 1000; rest > 0; rest /= 1000)
    groups = fmt::format("x{:03}/{}", rest % 1000, groups);
  return fmt::format("tile/{}/{}{}", is_bundle() ? "entries" : std::to_string(level), groups,
                     width == full_width ? "" : fmt::format(".p/{}", width));
}

void append_to_bundle(std::string& bundle, std::string_view entry) {
  contract::invariant(entry.size() <= limits::entry_bytes, "an entry's length fits 16 bits");
  bundle += static_cast<char>(entry.size() >> 8);
  bundle += static_cast<char>(entry.size() & 0xff);
  bundle += entry;
}

std::optional<Bundle> parse_bundle(std::string_view bytes, std::uint64_t count) {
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

}  // namespace ledger
