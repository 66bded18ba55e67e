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
  Checkpoint held{{0, Frontier().root()}, ""};
  if (copy.has_checkpoint()) {
    const auto checkpoint = open_checkpoint(copy.checkpoint(), opened->key);
    if (!checkpoint) {
      return found(Verdict::bad_checkpoint,
                   fmt::format("{} holds another ledger's checkpoint, or a damaged one: {}", folder.string(),
                               checkpoint.error()));
    }
    held = *checkpoint;
  }

  // The longer log is the one to end with. If that is the folder's own, it is only checked.
  const Checkpoint& offered = opened->checkpoint;
  const bool lags = offered.size < held.size;
  const Checkpoint& longer = lags ? held : offered;
  const auto beyond_mending = [&](const std::exception& fault) {
    return fmt::format("{} is damaged, and the source is too far behind to mend it: {}", folder.string(),
                       fault.what());
  };
  try {
    TileTree tree(lags ? copy : source, longer);
    if (!tree.extends(lags ? offered : held)) {
      return found(Verdict::fork,
                   fmt::format("the source has forked: its {} entries and the {} in {} are not one history",
                               offered.size, held.size, folder.string()),
                   fork_evidence(held, offered, tree));
    }
    return Exported{opened->key, longer, longer.size - held.size,
                    copy.complete(tree, longer.note, held.size, progress)};
  } catch (const RootMismatch& mismatch) {
    return found(Verdict::root_mismatch, lags ? beyond_mending(mismatch) : mismatch.what());
  } catch (const MissingTile& gap) {
    if (lags) throw IoError(beyond_mending(gap));
    throw;
  }
}

}  // namespace ledger
