#include "ledger/audit/export.hpp"

#include <fmt/core.h>

#include "ledger/audit/seal_check.hpp"
#include "ledger/base/files.hpp"
#include "ledger/log/tile_folder.hpp"
#include "ledger/replay/opening.hpp"

namespace ledger {
namespace {

/// Requires the folder's log to cover the seal. It never takes the place of a larger one.
void write_seal(const Seal& seal, const std::optional<std::string>& policy,
                const std::filesystem::path& folder, const Opened& log) {
  TileFolder copy(folder);
  const std::optional<Seal> held =
      usable_seal(offered_seal(copy, unheeded), log.key, log.checkpoint, unheeded);
  if (held && held->head.size > seal.head.size) return;
  if (policy) {
    replace_file(folder / "policy", *policy);
  } else {
    std::filesystem::remove(folder / "policy");
  }
  replace_file(folder / "seal", seal.text());
}

}  // namespace

tl::expected<Exported, Finding> export_log(LogSource& source, const std::filesystem::path& folder,
                                           const std::optional<VerifierKey>& key,
                                           const ProgressReport& progress, const Notice& notice) {
  const std::optional<std::string> seal_text = offered_seal(source, notice);
  const auto opened = open_log(source, key);
  if (!opened) return found(Verdict::bad_checkpoint, opened.error());
  const std::optional<Seal> seal = usable_seal(seal_text, opened->key, opened->checkpoint, notice);
  const std::optional<std::string> policy = offered_policy(source, notice);
  make_folders(folder);
  const Descriptor only_writer = lock(folder);

  TileFolder copy(folder);
  Checkpoint held = Checkpoint::none();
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
    if (auto fork = seal ? fork_from(*seal, longer, tree) : std::nullopt) return tl::make_unexpected(*fork);
    const std::uint64_t mended = copy.complete(tree, longer.note, held.size, progress);
    if (seal) {
      write_seal(*seal, policy, folder, {opened->key, longer});
    } else if (policy) {
      replace_file(folder / "policy", *policy);
    }
    return Exported{opened->key, longer, longer.size - held.size, mended};
  } catch (const RootMismatch& mismatch) {
    return found(Verdict::root_mismatch, lags ? beyond_mending(mismatch) : mismatch.what());
  } catch (const MissingTile& gap) {
    if (lags) throw IoError(beyond_mending(gap));
    throw;
  }
}

}  // namespace ledger
