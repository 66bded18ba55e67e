#include "ledger/store/stored_log.hpp"

#include <fmt/core.h>

#include "ledger/replay/opening.hpp"
#include "ledger/store/compact_text.hpp"

namespace ledger {
namespace {

/// `hashes` are the stored leaves from that of entry `first` on.
void require_hash(std::uint64_t index, std::string_view entry, std::uint64_t first, std::string_view hashes) {
  hashes.remove_prefix(std::min(hashes.size(), (index - first) * Hash::size));
  if (!hashes.starts_with(leaf_hash(entry).raw()))
    throw DamagedStore(fmt::format("entry {} does not match its hash", index));
}

std::string text_in(const Query& row) {
  if (row.bytes(0).size() > limits::entry_bytes) row.damaged(0);
  std::string text = expand(row.bytes(0));
  if (text.size() > limits::entry_bytes) row.damaged(0);
  return text;
}

}  // namespace

std::optional<std::string> StoredLog::read(const Tile& tile) {
  if (!tile.is_bundle()) {
    std::string hashes = hashes_.read(tile.level, tile.first(), tile.width);
    return hashes.size() == tile.width * Hash::size ? std::optional(std::move(hashes)) : std::nullopt;
  }
  Query rows = database_.query("SELECT text FROM entries WHERE entry BETWEEN ? AND ? ORDER BY entry",
                               tile.first(), tile.first() + tile.width - 1);
  std::string bundle;
  std::uint64_t count = 0;
  for (; rows.next(); ++count) append_to_bundle(bundle, text_in(rows));
  return count == tile.width ? std::optional(std::move(bundle)) : std::nullopt;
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
  const std::string hashes = hashes_.read(0, tile.first(), tile.width);
  const Bundle bundle = parse_bundle(*bytes, tile.width).value();
  for (std::size_t i = 0; i < tile.width; ++i)
    require_hash(tile.first() + i, bundle.entries[i], tile.first(), hashes);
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
  Query row = database_.query("SELECT text FROM entries WHERE entry = ?", index);
  if (!row.next()) return std::nullopt;
  std::string text = text_in(row);
  require_hash(index, text, index, hashes_.read(0, index, 1));
  return text;
}

void StoredLog::read_entries(std::uint64_t first, std::uint64_t end,
                             const std::function<void(std::uint64_t, std::string_view)>& read) {
  Query texts = database_.query("SELECT text FROM entries WHERE entry >= ? ORDER BY entry", first);
  const std::string hashes = hashes_.read(0, first, end - first);
  for (std::uint64_t index = first; index < end; ++index) {
    if (!texts.next()) throw DamagedStore(fmt::format("entry {} is missing", index));
    const std::string text = text_in(texts);
    require_hash(index, text, first, hashes);
    read(index, text);
  }
}

Entry StoredLog::entry(std::uint64_t index) {
  Result<Entry> entry = parse_entry(index, entry_text(index).value_or(""));
  if (!entry) throw DamagedStore(fmt::format("entry {}: {}", index, entry.error().detail));
  return std::move(*entry);
}

}  // namespace ledger
