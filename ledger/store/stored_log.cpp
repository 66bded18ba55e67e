#include "ledger/store/stored_log.hpp"

#include <fmt/core.h>

#include "ledger/replay/opening.hpp"

namespace ledger {
namespace {

void require_hash(std::uint64_t index, std::string_view entry, std::string_view hash) {
  if (leaf_hash(entry).raw() != hash)
    throw DamagedStore(fmt::format("entry {} does not match its hash", index));
}

}  // namespace

std::optional<std::string> StoredLog::read(const Tile& tile) {
  const std::uint64_t last = tile.first() + tile.width - 1;
  Query rows =
      tile.is_bundle()
          ? database_.query("SELECT text FROM entries WHERE entry BETWEEN ? AND ? ORDER BY entry",
                            tile.first(), last)
          : database_.query(
                "SELECT hash FROM hashes WHERE level = ? AND position BETWEEN ? AND ? ORDER BY position",
                static_cast<std::uint64_t>(tile.level), tile.first(), last);
  std::string bytes;
  std::uint64_t count = 0;
  for (; rows.next(); ++count) {
    if (!tile.is_bundle()) {
      bytes += rows.fixed<Hash>(0).raw();
    } else if (rows.bytes(0).size() <= limits::entry_bytes) {
      append_to_bundle(bytes, rows.bytes(0));
    } else {
      rows.damaged(0);
    }
  }
  if (count != tile.width) return std::nullopt;
  return bytes;
}

std::optional<std::string> StoredLog::succession() {
  const std::vector<std::uint64_t> indexes = succession_indexes();
  return indexes.empty() ? std::nullopt : std::optional(fmt::format("{}\n", indexes.back()));
}

std::optional<std::string> StoredLog::read_checked(const Tile& tile) {
  std::optional<std::string> bytes = read(tile);
  if (!bytes && tile.first() + tile.width <= Tile::items_at(tile.level, size()))
    throw DamagedStore(tile.path() + " is incomplete");
  if (!bytes || !tile.is_bundle()) return bytes;
  std::string hashes = read({0, tile.index, tile.width}).value_or("");
  hashes.resize(tile.width * Hash::size);
  const Bundle bundle = parse_bundle(*bytes, tile.width).value();
  for (std::size_t i = 0; i < tile.width; ++i)
    require_hash(tile.first() + i, bundle.entries[i],
                 std::string_view(hashes).substr(i * Hash::size, Hash::size));
  return bytes;
}

Lineage StoredLog::lineage() {
  Lineage lineage(genesis());
  for (const std::uint64_t index : succession_indexes()) {
    const Result<Succession> succession = Succession::parse(index, entry_text(index).value_or(""));
    if (!succession) throw DamagedStore(fmt::format("entry {}: {}", index, succession.error().detail));
    if (succession->follows != lineage.id())
      throw DamagedStore(fmt::format("it cannot find the ledger that entry {} follows", index));
    lineage.add(*succession);
  }
  return lineage;
}

Frontier StoredLog::check_ends(const TreeHead& head, const Lineage& lineage) {
  if (head.size != size() || exceeds(head.size))
    throw DamagedStore(
        fmt::format("its checkpoint covers {} entries, but its tables do not end there", head.size));
  return read_tree(head, [&](TileTree& tree) {
    (void)check_genesis(tree, lineage.genesis().text());
    if (lineage.is_successor()) (void)tree.entries(lineage.founded_at() / Tile::full_width);
    (void)tree.entries((head.size - 1) / Tile::full_width);
    return tree.frontier(head.size);
  });
}

std::optional<std::string> StoredLog::entry_text(std::uint64_t index) {
  Query row = database_.query(
      "SELECT text, hash FROM entries LEFT JOIN hashes ON level = 0 AND position = entry WHERE entry = ?",
      index);
  if (!row.next()) return std::nullopt;
  require_hash(index, row.bytes(0), row.bytes(1));
  return std::string(row.bytes(0));
}

void StoredLog::read_entries(std::uint64_t first, std::uint64_t end,
                             const std::function<void(std::uint64_t, std::string_view)>& read) {
  Query texts = database_.query("SELECT text FROM entries WHERE entry >= ? ORDER BY entry", first);
  Query hashes =
      database_.query("SELECT hash FROM hashes WHERE level = 0 AND position >= ? ORDER BY position", first);
  for (std::uint64_t index = first; index < end; ++index) {
    if (!texts.next() || !hashes.next()) throw DamagedStore(fmt::format("entry {} is missing", index));
    require_hash(index, texts.bytes(0), hashes.bytes(0));
    read(index, texts.bytes(0));
  }
}

Entry StoredLog::entry(std::uint64_t index) {
  Result<Entry> entry = parse_entry(index, entry_text(index).value_or(""));
  if (!entry) throw DamagedStore(fmt::format("entry {}: {}", index, entry.error().detail));
  return std::move(*entry);
}

}  // namespace ledger
