#pragma once

#include "ledger/store/sqlite.hpp"
#include "node/score/ranking.hpp"

namespace node {

/// What is known of a Creator game so far.
struct Score {
  std::uint64_t rule = 0;
  std::optional<Account> owner;
  std::optional<std::uint64_t> copy_of;
  std::uint64_t generation = 0;
  std::optional<std::uint64_t> lifespan;
  /// JSON, or empty.
  std::string fate;
};

struct Tally {
  Account account;
  std::uint64_t steps = 0;
  std::uint64_t lives = 0;
};

/// The queries on scores.db, which the `ScoreWriter` writes.
class ScoreReader {
 public:
  explicit ScoreReader(ledger::Database& database) : database_(database) {}

  [[nodiscard]] std::optional<Score> score(std::uint64_t game) const;
  [[nodiscard]] std::optional<std::uint64_t> first_with_shape(const Hash& shape) const;
  [[nodiscard]] std::vector<Place> places(const Ranking& ranking, const Place& from,
                                          std::uint64_t count) const;

  /// How many games are ranked by lifespan under the rule, and how many of those are ahead of a place.
  [[nodiscard]] std::uint64_t ranked(std::uint64_t rule) const { return lasting(rule, 0); }
  [[nodiscard]] std::uint64_t ahead_of(std::uint64_t rule, const Place& place) const;
  /// How many ranked games live at least that long.
  [[nodiscard]] std::uint64_t lasting(std::uint64_t rule, std::uint64_t lifespan) const;

  [[nodiscard]] std::optional<std::uint64_t> player_key(const Account& account) const;
  [[nodiscard]] Tally tally(std::uint64_t player_key) const;
  /// The account's best place in the ranking by lifespan.
  [[nodiscard]] std::optional<Place> best_of(const Account& account, std::uint64_t rule) const;

 private:
  ledger::Database& database_;
};

}  // namespace node
