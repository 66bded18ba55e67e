#include "ledger/replay/replay.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

#include "ledger/base/cores.hpp"

namespace ledger {
namespace {

/// A batch of entries whose signatures are verified in parallel.
struct Round {
  std::vector<std::string> texts;
  /// One for each text, once the signatures are checked.
  std::vector<Result<VerifiedEntry>> verified;
};

/// Reads a range of entries in rounds. A round ends before a succession, because the signatures after it are
/// for a new ledger id.
class RoundReader {
 public:
  RoundReader(TileTree& tree, EntryRange range) : tree_(tree), unread_(range) {}

  /// Returns no entries if the next one is a succession, or if none are left.
  std::vector<std::string> take_round() {
    // Enough to keep the other cores busy while this thread waits for a disk.
    constexpr std::size_t round_entries = 1024;
    constexpr std::size_t round_bytes = 4 * limits::mib;

    std::vector<std::string> texts;
    for (std::size_t bytes = 0; texts.size() < round_entries && bytes < round_bytes && has_more() &&
                                !Succession::has_heading(ready_.front());)
      bytes += texts.emplace_back(take()).size();
    return texts;
  }

  bool has_more() {
    if (ready_.empty() && unread_.first < unread_.end)
      std::ranges::move(take_bundle(tree_, unread_), std::back_inserter(ready_));
    return !ready_.empty();
  }

  /// The index of the entry that `take` returns next.
  [[nodiscard]] std::uint64_t index() const { return unread_.first - ready_.size(); }

  std::string take() {
    std::string text = std::move(ready_.front());
    ready_.pop_front();
    return text;
  }

 private:
  TileTree& tree_;
  EntryRange unread_;
  std::deque<std::string> ready_;
};

Result<Succession> check_succession(const Lineage& lineage, TileTree& tree, std::uint64_t index,
                                    std::string_view text) {
  return Succession::parse(index, text).and_then([&](const Succession& succession) {
    return lineage.admits(succession, {index, tree.frontier(index).root()}).map([&] { return succession; });
  });
}

Result<void> apply_and_accept(std::uint64_t index, std::string_view text, const Result<VerifiedEntry>& entry,
                              ReplayTarget& target) {
  require_known_version(index, text);
  if (!entry) return refuse(entry.error());
  auto changes = contract::apply_entry(target.state(), entry->transaction.body(), {index, entry->time_ms},
                                       entry->event_lines);
  if (!changes) return refuse(changes.error());
  target.accept({index, text, entry->transaction, entry->time_ms, std::move(*changes)});
  return {};
}

/// Verifying signatures is the slowest step, and needs no state. So other cores verify one round, while this
/// thread applies the previous round and reads the next. `read` returns no entries at the end.
Replayed replay_rounds(const std::function<std::vector<std::string>()>& read, std::uint64_t index,
                       ReplayTarget& target, const std::function<void(std::uint64_t)>& reached) {
  const Hash ledger_id = target.lineage().id();
  Replayed replayed;
  Round checked;
  Round unchecked{read()};
  Round ahead;
  const auto check = [&](std::uint64_t i) {
    unchecked.verified[i] = verify_entry(unchecked.texts[i], ledger_id);
  };
  const auto apply_and_read = [&] {
    for (std::size_t i = 0; i < checked.texts.size(); ++i) {
      if (Result<void> legal = apply_and_accept(index, checked.texts[i], checked.verified[i], target);
          !legal) {
        replayed = tl::make_unexpected(IllegalEntry{index, std::move(legal.error())});
        return;
      }
      reached(++index);
    }
    checked = {};
    ahead = {read()};
  };

  while (replayed && !(checked.texts.empty() && unchecked.texts.empty())) {
    unchecked.verified.assign(unchecked.texts.size(), refuse(Code::malformed, ""));
    parallel_for(unchecked.texts.size(), check, {.grain = signature_grain, .meanwhile = apply_and_read});
    checked = std::exchange(unchecked, std::exchange(ahead, {}));
  }
  return replayed;
}

}  // namespace

std::vector<std::string> take_bundle(TileTree& tree, EntryRange& unread) {
  std::vector<std::string> bundle = tree.entries(unread.first / Tile::full_width);
  bundle.erase(bundle.begin(), bundle.begin() + static_cast<std::ptrdiff_t>(unread.first % Tile::full_width));
  bundle.resize(std::min(bundle.size(), unread.end - unread.first));
  unread.first += bundle.size();
  return bundle;
}

Replayed replay(TileTree& tree, EntryRange range, ReplayTarget& target, const ProgressReport& progress) {
  const auto reached = [&](std::uint64_t done) {
    if (progress && (done % Tile::full_width == 0 || done == range.end)) progress(done, tree.head().size);
  };
  for (RoundReader reader(tree, range);;) {
    Replayed replayed = replay_rounds([&] { return reader.take_round(); }, reader.index(), target, reached);
    if (!replayed || !reader.has_more()) return replayed;

    const std::uint64_t index = reader.index();
    const Result<Succession> succession = check_succession(target.lineage(), tree, index, reader.take());
    if (!succession) return tl::make_unexpected(IllegalEntry{index, succession.error()});
    target.accept(*succession);
    reached(index + 1);
  }
}

Replayed replay(std::vector<std::string> entries, std::uint64_t first, ReplayTarget& target) {
  return replay_rounds([&] { return std::exchange(entries, {}); }, first, target, [](std::uint64_t) {});
}

Replayed replay_unsigned(TileTree& tree, EntryRange range, const UnsignedReplayTarget& target) {
  const auto apply_unsigned = [&](std::uint64_t index, std::string_view text) -> Result<void> {
    if (Succession::has_heading(text))
      return check_succession(target.lineage, tree, index, text).map(target.accept_succession);
    return split_entry(text)
        .and_then([&](const EntryParts& parts) {
          return contract::apply_entry(target.state, parts.transaction.body, {index, parts.time_ms},
                                       parts.event_lines);
        })
        .map([&](contract::Changes&& changes) { target.accept_diff(index, std::move(changes.diff)); });
  };
  for (RoundReader reader(tree, range); reader.has_more();) {
    const std::uint64_t index = reader.index();
    if (Result<void> legal = apply_unsigned(index, reader.take()); !legal)
      return tl::make_unexpected(IllegalEntry{index, std::move(legal.error())});
  }
  return {};
}

}  // namespace ledger
