#pragma once

// A replay runs a log's entries through the transition, and checks that each one is legal. There are two
// loops. `replay` also verifies signatures, and is used for all entries that come from elsewhere: by audits,
// replicas, cluster members and restores. `replay_unsigned` skips signatures, and is used by a node's sealer
// on the node's own log. Both check a transaction with `contract::apply_entry`.

#include <fmt/core.h>

#include <string>
#include <vector>

#include "ledger/format/entry.hpp"
#include "ledger/log/tile_tree.hpp"

namespace ledger {

/// Supplies the state that a replay checks each entry against, and receives the entries that pass.
class ReplayTarget {
 public:
  /// An entry that passed, and the changes that it makes.
  struct Accepted {
    std::uint64_t index;
    std::string_view text;
    const Verified& transaction;
    std::uint64_t time_ms;
    contract::Changes changes;
  };

  virtual ~ReplayTarget() = default;

  /// These reflect every entry accepted so far.
  [[nodiscard]] virtual const contract::StateView& state() = 0;
  [[nodiscard]] virtual const Lineage& lineage() = 0;

  virtual void accept(Accepted entry) = 0;
  virtual void accept(const Succession& succession) = 0;
};

struct IllegalEntry {
  std::uint64_t index = 0;
  Refusal refusal;

  /// Such as "entry 5, call 0: token 2 is used up".
  [[nodiscard]] std::string fault() const {
    const std::string call = refusal.call ? fmt::format(", call {}", *refusal.call) : "";
    return fmt::format("entry {}{}: {}", index, call, refusal.detail);
  }
};

/// A replay stops at the first illegal entry. The target has then accepted all entries before it.
using Replayed = tl::expected<void, IllegalEntry>;

/// The entries in [first, end). To be replayed, `first` must be at least 1, because entry 0 is the genesis.
struct EntryRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

/// Reads the first entries of `unread`, up to the end of their bundle, and removes them from `unread`.
[[nodiscard]] std::vector<std::string> take_bundle(TileTree& tree, EntryRange& unread);

/// Throws the tree's errors, and `NewerFormat` for an entry from a later version of the protocol.
[[nodiscard]] Replayed replay(TileTree& tree, EntryRange range, ReplayTarget& target,
                              const ProgressReport& progress = {});
/// Replays entries that are already in memory. They must all be transactions.
[[nodiscard]] Replayed replay(std::vector<std::string> entries, std::uint64_t first, ReplayTarget& target);

/// The target of `replay_unsigned`. The callbacks must update `state` and `lineage`.
struct UnsignedReplayTarget {
  const contract::StateView& state;
  const Lineage& lineage;
  std::function<void(std::uint64_t index, contract::Diff diff)> accept_diff;
  std::function<void(const Succession&)> accept_succession;
};

/// Replays on one thread without verifying transactions' signatures, for entries that were verified before.
[[nodiscard]] Replayed replay_unsigned(TileTree& tree, EntryRange range, const UnsignedReplayTarget& target);

}  // namespace ledger
