#include "client/api/source.hpp"

#include <fmt/core.h>

#include "client/api/remote_log.hpp"
#include "ledger/base/files.hpp"

namespace client {

using ledger::Finding;
using ledger::Verdict;

Source::Source(const std::string& name) {
  if (is_url(name)) {
    log_ = std::make_unique<RemoteLog>(http_.emplace(name));
  } else if (ledger::DataFolder::is_one(name)) {
    data_.emplace(name);
  } else if (ledger::TileFolder(name).has_checkpoint()) {
    log_ = std::make_unique<ledger::TileFolder>(name);
  } else {
    throw ledger::BadInput(
        fmt::format("{} is neither an http(s) URL nor a folder that holds ledger.db or checkpoint", name));
  }
}

tl::expected<Exported, Finding> export_log(ledger::LogSource& source, const std::filesystem::path& folder,
                                           const std::optional<ledger::VerifierKey>& key,
                                           const ledger::ProgressReport& progress) {
  const auto opened = ledger::open_log(source, key);
  if (!opened) return tl::make_unexpected(opened.error());
  ledger::make_folders(folder);
  const ledger::Descriptor only_writer = ledger::lock(folder);

  ledger::TileFolder copy(folder);
  ledger::TreeHead held{0, ledger::Frontier().root()};
  if (copy.has_checkpoint()) {
    const auto checkpoint = ledger::open_checkpoint(copy.checkpoint(), opened->key);
    if (!checkpoint) {
      return tl::make_unexpected(Finding{
          Verdict::bad_checkpoint, fmt::format("{} holds another ledger's checkpoint, or a damaged one: {}",
                                               folder.string(), checkpoint.error())});
    }
    held = *checkpoint;
  }

  const auto fork = [&] {
    return tl::make_unexpected(
        Finding{Verdict::fork,
                fmt::format("the source has forked: its {} entries and the {} in {} are not one history",
                            opened->checkpoint.size, held.size, folder.string())});
  };
  try {
    if (opened->checkpoint.size < held.size) {
      if (!ledger::TileTree(copy, held).extends(opened->checkpoint)) return fork();
      return Exported{opened->key, held};
    }
    ledger::TileTree tree(source, opened->checkpoint);
    if (!tree.extends(held)) return fork();
    if (tree.head().size > held.size) copy.extend(tree, opened->checkpoint.note, held.size, progress);
    return Exported{opened->key, tree.head(), tree.head().size - held.size};
  } catch (const ledger::RootMismatch& mismatch) {
    return tl::make_unexpected(Finding{Verdict::root_mismatch, mismatch.what()});
  }
}

}  // namespace client
