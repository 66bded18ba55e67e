#pragma once

// A generation may hold a revival for each of its cells, which is too much to read or to write at once.

#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"
#include "ledger/store/indexes.hpp"
#include "node/routes/arguments.hpp"
#include "node/routes/routes.hpp"
#include "node/routes/views.hpp"

namespace node {

inline constexpr std::string_view end_of_generation = "]}";

/// The generation's JSON, up to and including the `[` of `revived`.
inline std::string opening_of(const ledger::GenerationRecord& record) {
  // clang-format off
  std::string text = ledger::dump(ledger::object(
      "generation", record.generation,
      "rows", ledger::to_json(record.board),
      "board_hash", contract::hash_of(record.board).hex(),
      "population", record.board.population(),
      "evolved_by", record.evolved_by ? Json(record.evolved_by->hex()) : Json(),
      "entry", record.entry,
      "revived", Json::array()));
  // clang-format on
  text.resize(text.size() - end_of_generation.size());
  return text;
}

inline void append_piece(std::string& text, Revivals& revivals, const ledger::Indexes& indexes) {
  for (const ledger::RevivalRecord& revival : revivals.take(indexes))
    text.append(text.ends_with('[') ? "" : ",").append(ledger::dump(to_json(revival)));
  if (revivals.done()) text += end_of_generation;
}

/// The revivals that a generation had when it was read, in log order. Each piece may come from a later view.
class Revivals {
 public:
  Revivals(const ledger::GameRecord& game, const ledger::GenerationRecord& record)
      : generation_(record.generation), end_(record.may_be_revived ? game.lives_given : 0) {}

  [[nodiscard]] bool done() const { return next_ >= end_; }

  /// Returns the next piece. It is empty only when there are no more.
  [[nodiscard]] std::vector<ledger::RevivalRecord> take(const ledger::Indexes& indexes) {
    if (done()) return {};
    // One more than a piece, to learn whether this is the last.
    std::vector<ledger::RevivalRecord> piece =
        indexes.revival_records(generation_, {next_, limits::revivals_per_piece + 1});
    std::erase_if(piece, [this](const ledger::RevivalRecord& revival) { return revival.index >= end_; });
    next_ = piece.size() > limits::revivals_per_piece ? piece.back().index : end_;
    if (!done()) piece.pop_back();
    return piece;
  }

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
[[nodiscard]] inline GenerationText generation_text(const Services& services, const ledger::Indexes& indexes,
                                                    const ledger::GameRecord& game, std::uint64_t generation,
                                                    std::size_t least_bytes = 0) {
  const ledger::GenerationRecord record =
      found(indexes.generation_record(game, generation), "generation of that game");
  Revivals revivals(game, record);
  std::string start = opening_of(record);
  do {
    append_piece(start, revivals, indexes);
  } while (!revivals.done() && start.size() < least_bytes);
  if (revivals.done()) return {std::move(start)};

  return {std::move(start), [&services, revivals]() mutable {
            std::string piece;
            try {
              if (!revivals.done()) append_piece(piece, revivals, services.store.view().indexes);
            } catch (const DamagedStore& damage) {
              services.damage.raise(damage);
              throw;
            }
            return piece;
          }};
}

}  // namespace node
