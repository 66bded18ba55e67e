#pragma once

#include <map>

#include "node/score/score_reader.hpp"

namespace node {

/// The games in scores.db that need a long stage of the search for their fate.
class WaitingGames {
 public:
  explicit WaitingGames(ledger::Database& database) : database_(database) {}

  void add(const Score& game, std::uint64_t stage) {
    database_.run("INSERT INTO waiting VALUES (?, ?, ?, ?, ?)", game.order.game, stage, game.rule,
                  game.owner.value_or(Account{}), game.order.found);
  }

  /// Returns false if the game was not waiting in that stage.
  bool remove(std::uint64_t game, std::uint64_t stage) {
    return database_.run("DELETE FROM waiting WHERE game = ? AND stage = ?", game, stage) > 0;
  }

  /// The game whose turn it is. Turns go to the next owner, then to the next rule, and then to Life, so a
  /// flood cannot take them all by using many rules, many accounts, or both.
  [[nodiscard]] std::optional<std::uint64_t> next_in(std::uint64_t stage) {
    Turns& turns = turns_[stage];
    switch (turns.taken++ % 3) {
      case 0:
        return of_next_owner(stage, turns.owner);
      case 1:
        return of_next_rule(stage, turns.rule);
      default:
        const std::optional<std::uint64_t> life = oldest_of_rule(stage, rule_key(life::Rule{}));
        return life ? life : next_in(stage);
    }
  }

 private:
  struct Turns {
    std::uint64_t taken = 0;
    /// Those that had the last turn of their kind.
    Account owner;
    std::uint64_t rule = 0;
  };

  std::optional<std::uint64_t> of_next_owner(std::uint64_t stage, Account& owner) {
    {
      ledger::Query row = database_.query(
          "SELECT coalesce((SELECT min(owner) FROM waiting WHERE stage = ?1 AND owner > ?2), "
          "(SELECT min(owner) FROM waiting WHERE stage = ?1))",
          stage, owner);
      if (!row.next() || row.is_null(0)) return std::nullopt;
      owner = row.fixed<Account>(0);
    }
    return database_.number("SELECT min(game) FROM waiting WHERE stage = ? AND owner = ?", stage, owner);
  }

  std::optional<std::uint64_t> of_next_rule(std::uint64_t stage, std::uint64_t& rule) {
    rule = database_
               .number(
                   "SELECT coalesce((SELECT min(rule) FROM waiting WHERE stage = ?1 AND rule > ?2), "
                   "(SELECT min(rule) FROM waiting WHERE stage = ?1))",
                   stage, rule)
               .value_or(0);
    return oldest_of_rule(stage, rule);
  }

  std::optional<std::uint64_t> oldest_of_rule(std::uint64_t stage, std::uint64_t rule) {
    return database_.number("SELECT min(game) FROM waiting WHERE stage = ? AND rule = ?", stage, rule);
  }

  ledger::Database& database_;
  std::map<std::uint64_t, Turns> turns_;
};

}  // namespace node
