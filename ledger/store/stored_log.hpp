#pragma once

#include "ledger/format/entry.hpp"
#include "ledger/format/lineage.hpp"
#include "ledger/log/tile_tree.hpp"
#include "ledger/store/sqlite.hpp"

namespace ledger {

/// The log in a store. As a `LogSource` it gives what is there, for a `TileTree` to judge. Otherwise each
/// entry is checked against its stored hash, and a misfit is `DamagedStore`.
class StoredLog : public LogSource {
 public:
  explicit StoredLog(Database& database) : database_(database) {}

  [[nodiscard]] std::string checkpoint() override;
  [[nodiscard]] std::optional<std::string> read(const Tile& tile) override;
  [[nodiscard]] std::optional<std::string> succession() override;

  /// Requires a `Snapshot`, if the log may grow meanwhile.
  [[nodiscard]] std::optional<std::string> read_checked(const Tile& tile);
  [[nodiscard]] std::uint64_t size();
  [[nodiscard]] Genesis genesis();
  [[nodiscard]] Lineage lineage();
  [[nodiscard]] Checkpoint checkpoint_under(const VerifierKey& key);
  /// Checks the founding entries and the newest against the head, and reads no other history.
  Frontier check_ends(const TreeHead& head, const Lineage& lineage);
  [[nodiscard]] std::optional<std::string> entry_text(std::uint64_t index);
  /// Gives `read` the entries from `first`, and before `end`. Requires them to be in the log.
  void read_entries(std::uint64_t first, std::uint64_t end,
                    const std::function<void(std::uint64_t index, std::string_view text)>& read);
  /// Requires the index to be a transaction's.
  [[nodiscard]] Entry entry(std::uint64_t index);
  /// Whether there are entries or hashes that a tree of this size does not have.
  [[nodiscard]] bool exceeds(std::uint64_t size);

  /// Gives `reader` the tree under a head that the store is known to hold, so any misfit is `DamagedStore`.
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
  [[nodiscard]] std::vector<std::uint64_t> succession_indexes();

  Database& database_;
};

}  // namespace ledger
