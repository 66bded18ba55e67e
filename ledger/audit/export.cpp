#include "ledger/audit/export.hpp"

#include <fmt/core.h>

#include "ledger/base/files.hpp"
#include "ledger/log/tile_folder.hpp"
#include "ledger/replay/opening.hpp"

namespace ledger {

tl::expected<Exported, Finding> export_log(LogSource& source, const std::filesystem::path& folder,
                                           const std::optional<VerifierKey>& key,
                                           const ProgressReport& progress) {
  const auto opened = open_log(source, key);
  if (!opened) return found(Verdict::bad_checkpoint, opened.error());
  make_folders(folder);
  const Descriptor only_writer = lock(folder);

  TileFolder copy(folder);
  TreeHead held{0, Frontier().root()};
  if (copy.has_checkpoint()) {
    const auto checkpoint = open_checkpoint(copy.checkpoint(), opened->key);
    if (!checkpoint) {
      return found(Verdict::bad_checkpoint,
                   fmt::format("{} holds another ledger's checkpoint, or a damaged one: {}", folder.string(),
                               checkpoint.error()));
    }
    held = *checkpoint;
  }

  const auto fork = [&] {
    return found(Verdict::fork,
                 fmt::format("the source has forked: its {} entries and the {} in {} are not one history",
                             opened->checkpoint.size, held.size, folder.string()));
  };
  try {
    if (opened->checkpoint.size < held.size) {
      if (!TileTree(copy, held).extends(opened->checkpoint)) return fork();
      return Exported{opened->key, held};
    }
    TileTree tree(source, opened->checkpoint);
    if (!tree.extends(held)) return fork();
    if (tree.head().size > held.size) copy.extend(tree, opened->checkpoint.note, held.size, progress);
    return Exported{opened->key, tree.head(), tree.head().size - held.size};
  } catch (const RootMismatch& mismatch) {
    return found(Verdict::root_mismatch, mismatch.what());
  }
}

}  // namespace ledger
