#include "client/api/pinned_log.hpp"

#include <fmt/core.h>

#include <thread>

#include "ledger/replay/opening.hpp"

namespace client {
namespace {

using ledger::Tile;

/// Our remembered tiles first, then the node's.
class RememberedLog : public ledger::LogSource {
 public:
  RememberedLog(const Remembered& remembered, LogSource& node) : remembered_(remembered), node_(node) {}

  std::string checkpoint() override { return remembered_.checkpoint.note; }
  std::optional<std::string> read(const Tile& tile) override {
    const auto kept = remembered_.tiles.find(tile.path());
    return kept != remembered_.tiles.end() ? kept->second : node_.read(tile);
  }

 private:
  const Remembered& remembered_;
  LogSource& node_;
};

/// True also when the node lags so far that the tiles between are not to be had. A fork then shows as
/// soon as it has caught up.
bool may_be_prefix(const ledger::TreeHead& older, const Remembered& before, ledger::LogSource& node) {
  try {
    RememberedLog log(before, node);
    return ledger::TileTree(log, before.checkpoint).extends(older);
  } catch (const ledger::RootMismatch&) {
    return false;
  } catch (const IoError&) {
    return true;
  }
}

}  // namespace

PinnedLog::PinnedLog(Http& http, const std::optional<ledger::VerifierKey>& key, Notice notice)
    : url_(http.url()), remote_(http), given_key_(key), notice_(std::move(notice)) {
  refresh();
}

void PinnedLog::require_logged(std::uint64_t index, std::string_view entry, std::string_view what) {
  constexpr int most_looks = 12;
  for (int look = 0; !tree_ || index >= checkpoint_.size; ++look) {
    if (look == most_looks) {
      throw Distrust(fmt::format(
          "{} says that {} is entry {}, but its signed log does not include it: it has only {} entries", url_,
          what, index, checkpoint_.size));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(100 * look));
    refresh();
  }
  try {
    if (tree_->leaf(index) == ledger::leaf_hash(entry)) return;
  } catch (const ledger::RootMismatch& mismatch) {
    throw Distrust(fmt::format("{} serves a log that it did not sign: {}", url_, mismatch.what()));
  }
  throw Distrust(
      fmt::format("{0} says that {1} is entry {2}, but its signed log does not include it there. Do not "
                  "trust this node; check it with: lifeledger audit {0}",
                  url_, what, index));
}

void PinnedLog::refresh() {
  const NodeMemory memory(url_);
  const std::optional<Remembered> before = memory.load();
  try {
    if (before) {
      compare(memory, *before);
    } else {
      meet();
      remember(memory);
      notice_(fmt::format("First contact with {}. Its key is now pinned: {}", url_, genesis_.key.text()));
    }
  } catch (const ledger::RootMismatch& mismatch) {
    throw Distrust(fmt::format("{} serves a log that it did not sign: {}", url_, mismatch.what()));
  } catch (const IoError&) {
    tree_.reset();  // It may not have been compared yet.
    throw;
  }
}

void PinnedLog::meet() {
  const auto opened = ledger::open_log(remote_, given_key_);
  if (!opened) throw Distrust(fmt::format("{}: {}", url_, opened.error()));
  checkpoint_ = opened->checkpoint;
  const Result<ledger::Genesis> genesis =
      ledger::check_genesis(tree_.emplace(remote_, checkpoint_), opened->genesis);
  if (!genesis) throw Distrust(fmt::format("{}: {}", url_, genesis.error().detail));
  genesis_ = *genesis;
}

void PinnedLog::compare(const NodeMemory& memory, const Remembered& before) {
  genesis_ = before.genesis;
  if (given_key_ && given_key_ != genesis_.key)
    history_changed("was pinned with another key than the one given, " + genesis_.key.text());
  const std::string note = remote_.checkpoint();
  if (const auto head = ledger::peek_checkpoint(note); !head || head->size == 0) {
    throw Distrust(fmt::format("{} sent a checkpoint that cannot be read: {}", url_,
                               head ? "its size is 0" : head.error()));
  }
  const auto now = ledger::open_checkpoint(note, genesis_.key);
  if (!now)
    history_changed("no longer signs with the key pinned for it: its checkpoint is refused, because " +
                    now.error());
  checkpoint_ = *now;
  tree_.emplace(remote_, checkpoint_);

  const bool lags = now->size < before.checkpoint.size;
  if (lags ? !may_be_prefix(*now, before, remote_) : !tree_->extends(before.checkpoint)) {
    ledger::replace_file(memory.folder() / "earlier.checkpoint", before.checkpoint.note);
    ledger::replace_file(memory.folder() / "conflicting.checkpoint", note);
    history_changed(
        fmt::format("has forked: its log of {} entries does not extend the {} that it signed before. Both "
                    "checkpoints are saved in {}",
                    now->size, before.checkpoint.size, memory.folder().string()));
  }
  if (lags)
    notice_(fmt::format("{} lags: it has {} of the {} entries seen there before.", url_, now->size,
                        before.checkpoint.size));
  if (now->size > before.checkpoint.size) remember(memory);
}

void PinnedLog::remember(const NodeMemory& memory) {
  Remembered remembered{genesis_, checkpoint_};
  for (int level = 0; Tile::items_at(level, checkpoint_.size) > 0; ++level) {
    const std::uint64_t items = Tile::items_at(level, checkpoint_.size);
    const Tile last = Tile::in_tree(level, (items - 1) / Tile::full_width, checkpoint_.size);
    remembered.tiles[last.path()] = tree_->bytes_of(last);
  }
  memory.save(remembered);
}

void PinnedLog::history_changed(std::string_view how) const {
  throw Distrust(fmt::format(
      "{0} {1}.\nEither it is cheating, or its ledger was made anew. If you know that it was, go on with:\n"
      "  lifeledger forget --node {0}",
      url_, how));
}

}  // namespace client
