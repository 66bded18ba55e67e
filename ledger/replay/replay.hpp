#pragma once

// The one loop that takes a log's entries through the transition. An audit, a replica, a cluster member and
// a restore all run it, and differ only in their `Destination`.

#include <string>
#include <vector>

#include "ledger/format/entry.hpp"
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
    contract::Changes changes;
  };

  virtual ~Destination() = default;

  /// After every entry accepted so far.
  [[nodiscard]] virtual const contract::StateView& state() = 0;
  virtual void accept(Accepted entry) = 0;
};

struct IllegalEntry {
  std::uint64_t index = 0;
  Refusal refusal;

  /// Such as "entry 5, call 0: token 2 is used up".
  [[nodiscard]] std::string fault() const;
};

/// After an illegal entry, the destination has all that came before it.
using Replayed = tl::expected<void, IllegalEntry>;

/// Replays a tree's entries from `first` on, which is at least 1: the genesis is not a transaction. Throws
/// what the tree throws, and `NewerFormat` for an entry that it cannot judge.
[[nodiscard]] Replayed replay(TileTree& tree, std::uint64_t first, const Hash& ledger_id,
                              Destination& destination, const ProgressReport& progress = {});
/// The same, for entries that are at hand.
[[nodiscard]] Replayed replay(std::vector<std::string> entries, std::uint64_t first, const Hash& ledger_id,
                              Destination& destination);

}  // namespace ledger
