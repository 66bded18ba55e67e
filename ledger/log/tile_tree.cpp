#include "ledger/log/tile_tree.hpp"
#include "ledger/log/checkpoint.hpp"

namespace ledger {
namespace {

struct Fetched {
  Tile tile;
  std::string bytes;
};

/// A source may delete a partial tile once it has a wider one. So this also tries the full tile, and the
/// partial tile of the source's newest checkpoint.
Fetched fetch(LogSource& source, const Tile& tile) {
  constexpr int max_attempts = 3;
  Tile asked = tile;
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    if (auto bytes = source.read(asked)) return {asked, std::move(*bytes)};
    if (asked == tile.full()) break;
    if (auto bytes = source.read(tile.full())) return {tile.full(), std::move(*bytes)};
    const std::uint64_t size = peek_checkpoint(source.checkpoint()).value_or(TreeHead()).size;
    if (Tile::items_at(tile.level, size) <= asked.first() + asked.width) break;
    asked = Tile::in_tree(tile.level, tile.index, size);
  }
  throw MissingTile("{} is missing, though the checkpoint covers it", tile.path());
}

std::vector<Hash> first_hashes(std::string_view bytes, std::size_t count) {
  std::vector<Hash> hashes(count);
  for (std::size_t i = 0; i < count; ++i)
    hashes[i] = *Hash::from_raw(bytes.substr(i * Hash::size, Hash::size));
  return hashes;
}

std::vector<Hash> fetch_hashes(LogSource& source, const Tile& wanted) {
  const auto [tile, bytes] = fetch(source, wanted);
  if (bytes.size() < tile.width * Hash::size) throw MissingTile("{} is cut short", tile.path());
  if (bytes.size() > tile.width * Hash::size)
    throw RootMismatch(tile.path() + " has bytes after its last hash");
  return first_hashes(bytes, wanted.width);
}

Bundle fetch_bundle(LogSource& source, const Tile& wanted) {
  const auto [tile, bytes] = fetch(source, wanted);
  std::optional<Bundle> bundle = parse_bundle(bytes, tile.width);
  if (!bundle) throw MissingTile("{} is cut short", tile.path());
  bundle->entries.resize(wanted.width);
  return std::move(*bundle);
}

}  // namespace

TileTree::TileTree(LogSource& source, const TreeHead& head) : source_(source), head_(head) {
  for (int level = 0; Tile::items_at(level, head.size) > 0; ++level) {
    const std::uint64_t items = Tile::items_at(level, head.size);
    if (items % Tile::full_width == 0) continue;
    partial_tiles_[level] = fetch_hashes(source, Tile::in_tree(level, items / Tile::full_width, head.size));
  }
  if (frontier(head.size).root() != head.root)
    throw RootMismatch("the hash tiles do not give the signed root of {} entries", head.size);
}

bool TileTree::matches(const Tile& name, std::string_view bytes) {
  if (name != name.full()) return bytes == bytes_of(name);
  if (!name.is_bundle()) {
    return bytes.size() == name.width * Hash::size &&
           root_of(first_hashes(bytes, name.width)) == subtree(Tile::height * (name.level + 1), name.index);
  }
  const std::optional<Bundle> bundle = parse_bundle(bytes, name.width);
  if (!bundle || bundle->has_trailing_bytes) return false;
  Frontier entries;
  for (const std::string& entry : bundle->entries) entries.append(leaf_hash(entry));
  return entries.root() == subtree(Tile::height, name.index);
}

std::vector<std::string> TileTree::entries(std::uint64_t bundle_index) {
  const Tile name = Tile::in_tree(Tile::entries_level, bundle_index, head_.size);
  Bundle bundle = fetch_bundle(source_, name);
  if (bundle.has_trailing_bytes) throw RootMismatch(name.path() + " has bytes after its last entry");
  const std::vector<Hash>& leaves = tile(0, bundle_index);
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    if (leaf_hash(bundle.entries[i]) != leaves[i])
      throw RootMismatch("entry {} is not the one that the checkpoint covers", name.first() + i);
  }
  return std::move(bundle.entries);
}

std::string TileTree::bytes_of(const Tile& name) {
  std::string bytes;
  if (name.is_bundle()) {
    for (const std::string& entry : entries(name.index)) append_to_bundle(bytes, entry);
  } else {
    for (const Hash& hash : tile(name.level, name.index)) bytes += hash.raw();
  }
  return bytes;
}

const std::vector<Hash>& TileTree::tile(int level, std::uint64_t index) {
  const Tile name = Tile::in_tree(level, index, head_.size);
  if (name != name.full()) return partial_tiles_.at(level);

  CachedTile& cached = last_full_tiles_[level];
  if (cached.hashes.empty() || cached.index != index) {
    std::vector<Hash> hashes = fetch_hashes(source_, name);
    if (root_of(hashes) != subtree(Tile::height * (level + 1), index)) {
      throw RootMismatch(name.path() + " does not hash to the signed root");
    }
    cached = {index, std::move(hashes)};
  }
  return cached.hashes;
}

Hash TileTree::subtree(int height, std::uint64_t position) {
  const std::uint64_t count = std::uint64_t{1} << (height % Tile::height);
  const std::uint64_t first = position * count;
  const std::span<const Hash> hashes = tile(height / Tile::height, first / Tile::full_width);
  return root_of(hashes.subspan(first % Tile::full_width, count));
}

std::string peek_entry(LogSource& source, std::uint64_t index, std::uint64_t size) {
  const Tile bundle = Tile::in_tree(Tile::entries_level, index / Tile::full_width, size);
  // A node serves a bundle of any width, so first try one that ends at this entry.
  if (const Tile narrow{bundle.level, bundle.index, index - bundle.first() + 1}; narrow != bundle) {
    const std::optional<Bundle> start = parse_bundle(source.read(narrow).value_or(""), narrow.width);
    if (start && !start->has_trailing_bytes) return start->entries.back();
  }
  return fetch_bundle(source, bundle).entries.at(index - bundle.first());
}

}  // namespace ledger
