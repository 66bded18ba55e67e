#pragma once

// A generation may hold a revival for each of its cells, which is too much to read or to write at once.

#include "ledger/store/indexes.hpp"
#include "node/routes/routes.hpp"

namespace node {

/// The revivals that a generation had when it was read, in log order. Each piece may come from a later view.
class Revivals {
 public:
  Revivals(const ledger::GameRecord& game, const ledger::GenerationRecord& record)
      : generation_(record.generation), end_(record.may_be_revived ? game.lives_given : 0) {}

  [[nodiscard]] bool done() const { return next_ >= end_; }
  /// Returns the next piece. It is empty only when there are no more.
  [[nodiscard]] std::vector<ledger::RevivalRecord> take(const ledger::Indexes& indexes);

 private:
  std::uint64_t generation_;
  std::uint64_t next_ = 0;
  std::uint64_t end_;
};

struct GenerationText {
  std::string start;
  /// Empty if `start` is the whole JSON. Each piece takes its own view of the store.
  Pieces rest;
};

/// The result's `start` holds at least one piece of revivals, and more until it is `least_bytes` long.
[[nodiscard]] GenerationText generation_text(const Services& services, const ledger::Indexes& indexes,
                                             const ledger::GameRecord& game, std::uint64_t generation,
                                             std::size_t least_bytes = 0);

}  // namespace node
