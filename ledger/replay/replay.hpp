#pragma once

// The one loop that takes a log's entries through the transition. An audit, a replica, a cluster member and
// a restore all run it, and differ only in their `Destination`.

#include <string>
#include <vector>

#include "ledger/format/entry.hpp"
#include "ledger/format/lineage.hpp"
#include "ledger/log/tile_tree.hpp"

namespace ledger {

/// Where diffs go.
class Destination {
 public:
  /// An entry that is legal after those before it.
  struct Accepted {
    std::uint64_t index;
    std::string_view text;
    const Verified& transaction;
    std::uint64_t time_ms;
    contract::Changes changes;
  };

  virtual ~Destination() = default;

  /// These are as of every entry accepted so far.
  [[nodiscard]] virtual const contract::StateView& state() = 0;
  [[nodiscard]] virtual const Lineage& lineage() = 0;

  virtual void accept(Accepted entry) = 0;
  virtual void accept(const Succession& succession) = 0;
};

struct IllegalEntry {
  std::uint64_t index = 0;
  Refusal refusal;

  /// Such as "entry 5, call 0: token 2 is used up".
  [[nodiscard]] std::string fault() const;
};

/// After an illegal entry, the destination has all that came before it.
using Replayed = tl::expected<void, IllegalEntry>;

/// The entries from `first`, and before `end`. `first` is at least 1: the genesis is not a transaction.
struct Stretch {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

/// The next of a stretch's entries, as far as their bundle goes. They leave the stretch.
[[nodiscard]] std::vector<std::string> take_bundle(TileTree& tree, Stretch& unread);

/// Throws what the tree throws, and `NewerFormat` for an entry that it cannot judge.
[[nodiscard]] Replayed replay(TileTree& tree, Stretch stretch, Destination& destination,
                              const ProgressReport& progress = {});
/// The same, for transactions that are at hand.
[[nodiscard]] Replayed replay(std::vector<std::string> entries, std::uint64_t first,
                              Destination& destination);

/// Where a replay without signatures goes. Each sink must take what it gets into the state or the lineage.
struct UnsignedDestination {
  const contract::StateView& state;
  const Lineage& lineage;
  std::function<void(std::uint64_t index, contract::Diff diff)> accept_diff;
  std::function<void(const Succession&)> accept_succession;
};

/// All of a replay but the signatures, for a node that goes over entries which it has verified already.
[[nodiscard]] Replayed replay_unsigned(TileTree& tree, Stretch stretch,
                                       const UnsignedDestination& destination);

}  // namespace ledger
