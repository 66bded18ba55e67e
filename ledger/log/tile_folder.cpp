#include "ledger/log/tile_folder.hpp"

#include "ledger/base/files.hpp"

namespace ledger {

bool TileFolder::has_checkpoint() const { return std::filesystem::exists(folder_ / "checkpoint"); }

std::string TileFolder::checkpoint() { return read_file(folder_ / "checkpoint", limits::reply_bytes); }

std::optional<std::string> TileFolder::read(const Tile& tile) {
  return read_file_if_present(folder_ / tile.path(), tile.max_bytes());
}

void TileFolder::extend(TileTree& tree, const std::string& note, std::uint64_t held,
                        const ProgressReport& progress) {
  const std::uint64_t size = tree.head().size;
  std::vector<Tile> newly_full;
  for (int level = Tile::entries_level; Tile::items_at(level, size) > Tile::items_at(level, held); ++level) {
    const std::uint64_t first = Tile::items_at(level, held) / Tile::full_width;
    for (std::uint64_t index = first; index * Tile::full_width < Tile::items_at(level, size); ++index) {
      const Tile tile = Tile::in_tree(level, index, size);
      const std::string bytes = tree.bytes_of(tile);
      make_folders((folder_ / tile.path()).parent_path());
      replace_file(folder_ / tile.path(), bytes);
      if (index == first && tile == tile.full()) newly_full.push_back(tile);
      if (tile.is_bundle() && progress) progress(tile.first() + tile.width, size);
    }
  }
  replace_file(folder_ / "checkpoint", note);
  for (const Tile& tile : newly_full) std::filesystem::remove_all(folder_ / (tile.path() + ".p"));
}

}  // namespace ledger
