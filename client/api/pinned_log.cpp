#include "client/api/pinned_log.hpp"

#include <fmt/core.h>

#include <thread>

#include "client/api/node_memory.hpp"
#include "ledger/base/text.hpp"
#include "ledger/replay/opening.hpp"
#include "ledger/replay/replay.hpp"

namespace client {
namespace {

using ledger::Prefix;
using ledger::Tile;

Distrust unsigned_log(const std::string& url, const ledger::RootMismatch& mismatch) {
  return Distrust(fmt::format("{} serves a log that it did not sign: {}", url, mismatch.what()));
}

constexpr const char* key_warning =
    "Anyone can make a successor, so get its key by a second channel too, such as from an operator whom you "
    "know.";

std::string entries_counted(std::uint64_t count) { return ledger::counted(count, "entry", "entries"); }

/// `extends` is whether the successor's log extends the pinned checkpoint, which is saved at `kept`.
std::string describe_succession(const std::string& url, const Remembered& before,
                                const ledger::Succession& succession, bool extends,
                                const std::filesystem::path& kept) {
  const std::string seen = entries_counted(before.checkpoint.size);
  std::string text =
      fmt::format("{} has passed to a successor, which continues the ledger under a new key after {}.\n", url,
                  entries_counted(succession.index()));
  text += extends ? fmt::format("Its log extends all that was seen there, which is {}.\n", seen)
                  : fmt::format(
                        "WARNING: it has DIVERGED, as a fork does. Its log does not extend the {} that the "
                        "old key signed, so moves that you saw, perhaps your own, are lost there.\n",
                        seen);
  if (succession.follows != before.lineage.id()) {
    text +=
        "It does not follow the pinned ledger directly. There was another succession, or this one is "
        "illegal: an audit decides.\n";
  }
  return text + fmt::format("  old key  {}\n  new key  {}\nThe old key's checkpoint is kept in {}\n",
                            before.lineage.key().text(), succession.key.text(), kept.string());
}

}  // namespace

bool PinnedLog::await_size(std::uint64_t size) {
  constexpr int max_attempts = 12;
  for (int attempt = 0; !tree_ || checkpoint_.size < size; ++attempt) {
    if (attempt == max_attempts) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(100 * attempt));
    refresh();
  }
  return true;
}

void PinnedLog::require_logged(std::uint64_t index, std::string_view entry, std::string_view what) {
  if (!await_size(index + 1)) {
    throw Distrust(fmt::format(
        "{} says that {} is entry {}, but its signed log does not include it: it has only {} entries", url_,
        what, index, checkpoint_.size));
  }
  try {
    if (tree_->leaf(index) == ledger::leaf_hash(entry)) return;
  } catch (const ledger::RootMismatch& mismatch) {
    throw unsigned_log(url_, mismatch);
  }
  throw false_answer(
      url_,
      fmt::format("says that {} is entry {}, but its signed log does not include it there", what, index));
}

void PinnedLog::require_extends(const ledger::Checkpoint& sealed) {
  if (!await_size(sealed.size)) {
    throw Distrust(fmt::format("{} shows a seal of {} entries, but its signed log has only {}", url_,
                               sealed.size, checkpoint_.size));
  }
  try {
    if (tree_->extends(sealed)) return;
    throw_fork(
        NodeMemory(url_), ledger::fork_evidence(sealed, checkpoint_, *tree_),
        fmt::format("its log of {} entries does not extend its seal of {}", checkpoint_.size, sealed.size));
  } catch (const ledger::RootMismatch& mismatch) {
    throw unsigned_log(url_, mismatch);
  }
}

std::optional<std::vector<std::string>> PinnedLog::entries_from(std::uint64_t first, std::uint64_t most) {
  refresh();
  if (checkpoint_.size > first + most) return std::nullopt;
  std::vector<std::string> texts;
  try {
    for (ledger::EntryRange unread{first, checkpoint_.size}; unread.first < unread.end;)
      std::ranges::move(take_bundle(*tree_, unread), std::back_inserter(texts));
  } catch (const ledger::RootMismatch& mismatch) {
    throw unsigned_log(url_, mismatch);
  }
  return texts;
}

void PinnedLog::require_past(const ledger::Checkpoint& seen, std::uint64_t index) {
  if (checkpoint_.size >= seen.size) return;
  const NodeMemory memory(url_);
  if (std::optional<Remembered> remembered = memory.load()) {
    remembered->conflicting = checkpoint_;
    memory.save(*remembered);
  }
  throw_fork(
      memory, ledger::two_checkpoints(seen, checkpoint_),
      fmt::format(
          "it took your new move as entry {}, though it had signed {} entries before. So it does not lag: "
          "its log was rolled back",
          index, seen.size));
}

void PinnedLog::refresh() {
  const NodeMemory memory(url_);
  const std::optional<Remembered> before = memory.load();
  try {
    if (before) {
      compare(memory, *before);
    } else {
      pin_first_contact(memory);
    }
  } catch (const ledger::RootMismatch& mismatch) {
    throw unsigned_log(url_, mismatch);
  } catch (const IoError&) {
    tree_.reset();  // It may not have been compared with the pin yet.
    throw;
  }
}

void PinnedLog::adopt(const ledger::OpenedLog& log) {
  longest_seen_ = checkpoint_ = log.checkpoint;
  ledger::TileTree& tree = tree_.emplace(remote_, checkpoint_);
  const auto illegal = [&](std::uint64_t index, const Refusal& refusal) {
    return Distrust(
        fmt::format("{}: {}\n{}", url_, refusal.detail,
                    keep_evidence({ledger::Proof::of_entry(tree, checkpoint_.note, index)}).message));
  };
  const Result<ledger::Genesis> genesis = ledger::check_genesis(tree, log.genesis);
  if (!genesis) throw illegal(0, genesis.error());
  const auto found = find_succession(tree, log);
  if (!found) throw Distrust(fmt::format("{}: {}", url_, found.error()));
  lineage_ = ledger::Lineage(*genesis);
  if (!*found) return;

  // It may follow an earlier succession, which only a replay would find.
  const ledger::Succession& succession = **found;
  const Result<void> legal = lineage_.admits({lineage_.id(), succession.after, succession.key},
                                             {succession.index(), tree.frontier(succession.index()).root()});
  if (!legal) throw illegal(succession.index(), legal.error());
  lineage_.add(succession);
}

void PinnedLog::pin_first_contact(const NodeMemory& memory) {
  const auto log = ledger::open_log(remote_, given_key_);
  if (!log) throw Distrust(fmt::format("{}: {}", url_, log.error()));
  adopt(*log);
  remember(memory);
  notice_(fmt::format("First contact with {}. Its key is now pinned: {}", url_, lineage_.key().text()));
  if (lineage_.is_successor() && !given_key_) {
    notice_(fmt::format("It is a successor of {}, and took over after {}.\n{}", lineage_.genesis().key.name,
                        entries_counted(lineage_.founded_at()), key_warning));
  }
}

bool PinnedLog::follow_successor(const NodeMemory& memory, const Remembered& before) {
  auto log = given_key_ ? ledger::open_log(remote_, given_key_) : tl::make_unexpected("");
  if (!log) log = ledger::open_log(remote_, std::nullopt);
  const ledger::Genesis& genesis = before.lineage.genesis();
  if (!log || log->genesis != genesis.text() || log->key == genesis.key || log->key == before.lineage.key())
    return false;
  adopt(*log);

  const bool extends = tree_->extends(before.checkpoint);
  const auto kept = ledger::keep_predecessor(memory.folder(), before.lineage.key(), before.checkpoint);
  std::string text = describe_succession(url_, before, lineage_.successions().back(), extends, kept);
  if (given_key_ != lineage_.key()) {
    if (given_key_ && given_key_ != before.lineage.key())
      text += "The key that you gave is NOT this successor's.\n";
    // The command leaves the key out, because the user should get it from a source other than this node.
    throw Distrust(
        fmt::format("{}{}\nTo follow it, give the new key to any command, once:\n"
                    "  lifeledger show --node {} --key NEW_KEY",
                    text, key_warning, url_));
  }
  text += "You gave the new key, so it is now pinned.";
  if (const auto policy = memory.policy_file(before.lineage.key())) {
    text +=
        fmt::format("\nA successor inherits no policy. Yours is in {}; give --policy again to keep using it.",
                    policy->string());
  }
  remember(memory);
  notice_(text);
  has_followed_successor_ = true;
  return true;
}

void PinnedLog::compare(const NodeMemory& memory, const Remembered& before) {
  const std::string note = remote_.checkpoint();
  if (const auto head = ledger::peek_checkpoint(note); !head || head->size == 0) {
    throw Distrust(fmt::format("{} sent a checkpoint that cannot be read: {}", url_,
                               head ? "its size is 0" : head.error()));
  }
  const auto now = ledger::open_checkpoint(note, before.lineage.key());
  if (!now && follow_successor(memory, before)) return;
  lineage_ = before.lineage;
  if (given_key_ && given_key_ != lineage_.key())
    throw_changed("was pinned with another key than the one given, " + lineage_.key().text());
  if (!now)
    throw_changed("no longer signs with the key pinned for it: its checkpoint is refused, because " +
                  now.error());
  if (!lineage_.is_covered_by(*now))
    throw Distrust(fmt::format("{} signed a checkpoint of entries from before its key took over", url_));
  checkpoint_ = *now;
  tree_.emplace(remote_, checkpoint_);

  const bool lags = now->size < before.checkpoint.size;
  longest_seen_ = lags ? before.checkpoint : *now;
  std::optional<ledger::Evidence> conflict = lags ? conflict_with_longer(before) : std::nullopt;
  if (!lags && !tree_->extends(before.checkpoint))
    conflict = ledger::fork_evidence(before.checkpoint, *now, *tree_);
  if (conflict) {
    throw_fork(memory, *conflict,
               fmt::format("its log of {} entries does not extend the {} that it signed before", now->size,
                           before.checkpoint.size));
  }
  if (lags)
    notice_(fmt::format("{} lags: it has {} of the {} entries seen there before.", url_, now->size,
                        before.checkpoint.size));
  if (now->size > before.checkpoint.size) remember(memory);
}

std::optional<ledger::Evidence> PinnedLog::conflict_with_longer(const Remembered& before) {
  RememberedLog log(before, &remote_);
  ledger::TileTree seen(log, before.checkpoint);
  ledger::Evidence without_hashes = ledger::two_checkpoints(before.checkpoint, checkpoint_);
  // The pin holds only the last tile at each level. If those cannot give the root at this size, they may give
  // it at the size rounded down to a whole tile.
  for (int height = 0; checkpoint_.size >> height > 0; height += Tile::height) {
    const std::uint64_t size = checkpoint_.size >> height << height;
    try {
      if (seen.frontier(size).root() == tree_->frontier(size).root()) break;
      return {{ledger::TwoHistories{Prefix::of(seen, before.checkpoint.note, size),
                                    Prefix::of(*tree_, checkpoint_.note, size)}}};
    } catch (const ledger::RootMismatch&) {
      return without_hashes;
    } catch (const IoError&) {
      continue;
    }
  }
  return before.conflicting && tree_->extends(*before.conflicting) ? std::optional(without_hashes)
                                                                   : std::nullopt;
}

void PinnedLog::remember(const NodeMemory& memory) {
  Remembered remembered{lineage_, checkpoint_};
  for (int level = 0; Tile::items_at(level, checkpoint_.size) > 0; ++level) {
    const std::uint64_t items = Tile::items_at(level, checkpoint_.size);
    const Tile last = Tile::in_tree(level, (items - 1) / Tile::full_width, checkpoint_.size);
    remembered.tiles[last.path()] = tree_->bytes_of(last);
  }
  memory.save(remembered);
}

void PinnedLog::throw_fork(const NodeMemory& memory, const ledger::Evidence& evidence,
                           std::string_view how) const {
  const auto& [earlier, conflicting] = std::get<ledger::TwoHistories>(evidence.content);
  ledger::replace_file(memory.folder() / "earlier.checkpoint", earlier.checkpoint);
  ledger::replace_file(memory.folder() / "conflicting.checkpoint", conflicting.checkpoint);
  throw_changed(
      fmt::format("has forked: {}. Both checkpoints are saved in {}", how, memory.folder().string()),
      keep_evidence(evidence).message + '\n');
}

void PinnedLog::throw_changed(std::string_view how, std::string_view evidence) const {
  throw Distrust(fmt::format(
      "{0} {1}.\n{2}Either it is cheating, or its ledger was replaced by a new one. If you know that it was, "
      "continue with:\n"
      "  lifeledger forget --node {0}",
      url_, how, evidence));
}

}  // namespace client
