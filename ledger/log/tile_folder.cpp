#include "ledger/log/tile_folder.hpp"

#include <algorithm>

#include "ledger/base/files.hpp"

namespace ledger {

bool TileFolder::has_checkpoint() const { return std::filesystem::exists(folder_ / "checkpoint"); }

std::string TileFolder::checkpoint() { return read_file(folder_ / "checkpoint", limits::reply_bytes); }

std::optional<std::string> TileFolder::read(const Tile& tile) {
  return read_file_if_present(folder_ / tile.path(), tile.max_bytes());
}

std::optional<std::string> TileFolder::seal() {
  return read_file_if_present(folder_ / "seal", limits::seal_bytes);
}

std::optional<std::string> TileFolder::policy() {
  return read_file_if_present(folder_ / "policy", limits::policy_bytes);
}

std::optional<std::string> TileFolder::succession() {
  return read_file_if_present(folder_ / "succession", limits::hint_bytes);
}

void TileFolder::set_succession(std::uint64_t index) {
  replace_or_remove(folder_ / "succession",
                    index > 0 ? std::optional(std::to_string(index) + '\n') : std::nullopt);
}

void TileFolder::drop_seal() {
  std::filesystem::remove(folder_ / "seal");
  std::filesystem::remove(folder_ / "policy");
}

std::uint64_t TileFolder::complete(TileTree& tree, const std::string& note, std::uint64_t held,
                                   const ProgressReport& progress) {
  const std::uint64_t size = tree.head().size;
  std::uint64_t repaired = 0;
  for (int level = Tile::entries_level; Tile::items_at(level, size) > 0; ++level) {
    const std::uint64_t held_items = Tile::items_at(level, held);
    for (std::uint64_t index = 0; index * Tile::full_width < Tile::items_at(level, size); ++index) {
      const Tile tile = Tile::in_tree(level, index, size);
      const bool is_new = tile.first() + tile.width > held_items;
      if (const std::optional<std::string> kept = read(tile); !kept || !tree.matches(tile, *kept)) {
        const std::string bytes = tree.bytes_of(tile);
        make_folders((folder_ / tile.path()).parent_path());
        replace_file(folder_ / tile.path(), bytes);
        repaired += is_new ? 0 : 1;
      }
      if (tile.is_bundle() && progress) progress(tile.first() + tile.width, size);
    }
  }
  if (size > held) replace_file(folder_ / "checkpoint", note);
  remove_stale_files(size);
  return repaired;
}

void TileFolder::remove_stale_files(std::uint64_t size) {
  namespace fs = std::filesystem;
  std::vector<fs::path> folders{folder_};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_ / "tile")) {
    if (entry.is_directory()) folders.push_back(entry);
  }
  for (const fs::path& folder : folders) {
    sweep_drafts(folder);
    if (folder == folder_ || folder.extension() != ".p") continue;
    std::vector<Tile> partials;
    for (const fs::path& file : fs::directory_iterator(folder)) {
      if (const auto partial = Tile::parse(file.lexically_relative(folder_).string()))
        partials.push_back(*partial);
    }
    std::ranges::sort(partials, std::greater(), &Tile::width);
    int kept = 0;
    for (const Tile& partial : partials) {
      const std::uint64_t items = Tile::items_at(partial.level, size);
      const bool is_at_edge =
          partial.first() + partial.width <= items && items < partial.first() + Tile::full_width;
      if (!is_at_edge || ++kept > 2) fs::remove(folder_ / partial.path());
    }
    if (fs::is_empty(folder)) fs::remove(folder);
  }
}

}  // namespace ledger
