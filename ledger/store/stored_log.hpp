#pragma once

#include "ledger/format/entry.hpp"
#include "ledger/log/tile_tree.hpp"
#include "ledger/store/hash_rows.hpp"

namespace ledger {

/// Reads the log from ledger.db. The `LogSource` methods return unverified data, for a `TileTree` to verify.
/// The other methods check each entry against its stored hash, and throw `DamagedStore` on a mismatch.
class StoredLog : public LogSource {
 public:
  explicit StoredLog(Database& database) : database_(database), hashes_(database) {}

  [[nodiscard]] std::string checkpoint() override {
    Query row = database_.query("SELECT note FROM checkpoint WHERE id = 0");
    if (!row.next()) throw DamagedStore("it has no checkpoint");
    return std::string(row.bytes(0));
  }

  [[nodiscard]] std::optional<std::string> read(const Tile& tile) override;
  [[nodiscard]] std::optional<std::string> succession() override;

  /// Like `read`, but checks entries against their hashes. Requires a `Snapshot` if the log may be growing.
  [[nodiscard]] std::optional<std::string> read_checked(const Tile& tile);
  [[nodiscard]] std::uint64_t size() {
    return database_.number("SELECT max(entry) + 1 FROM entries").value_or(0);
  }

  [[nodiscard]] Genesis genesis() {
    const std::string text = entry_text(0).value_or("");
    require_known_version(0, text);
    Result<Genesis> genesis = Genesis::parse(text);
    if (!genesis) throw DamagedStore(genesis.error().detail);
    return std::move(*genesis);
  }

  [[nodiscard]] Lineage lineage();

  [[nodiscard]] Checkpoint checkpoint_under(const VerifierKey& key) {
    auto opened = open_checkpoint(checkpoint(), key);
    if (!opened) throw DamagedStore("its checkpoint is refused, because " + opened.error());
    return std::move(*opened);
  }

  /// Verifies the founding entries and the newest entries against `head`, without reading the rest.
  Frontier check_ends(const TreeHead& head, const Lineage& lineage);
  [[nodiscard]] std::optional<std::string> entry_text(std::uint64_t index);
  /// Calls `read` for each entry in [first, end). Requires them all to be in the log.
  void read_entries(std::uint64_t first, std::uint64_t end,
                    const std::function<void(std::uint64_t index, std::string_view text)>& read);
  /// Requires the entry to be a transaction.
  [[nodiscard]] Entry entry(std::uint64_t index);

  /// Whether the store has entries or hashes beyond a tree of this size.
  [[nodiscard]] bool exceeds(std::uint64_t size) {
    for (int level = 0; level < 64 / Tile::height; ++level) {
      if (hashes_.exceeds(level, Tile::items_at(level, size))) return true;
    }
    return this->size() > size;
  }

  /// Calls `reader` with the tree for `head`. The store is known to hold that tree, so a wrong or missing
  /// tile throws `DamagedStore`.
  template <typename Reader>
  auto read_tree(const TreeHead& head, const Reader& reader) {
    try {
      TileTree tree(*this, head);
      return reader(tree);
    } catch (const RootMismatch& mismatch) {
      throw DamagedStore(mismatch.what());
    } catch (const MissingTile& gap) {
      throw DamagedStore(gap.what());
    }
  }

 private:
  [[nodiscard]] std::vector<std::uint64_t> succession_indexes() {
    return database_.numbers(
        "SELECT entry FROM entries WHERE substr(text, 1, 23) = 'lifeledger/2 succession' ORDER BY entry");
  }

  Database& database_;
  HashRows hashes_;
};

}  // namespace ledger
