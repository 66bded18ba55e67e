#pragma once

#include <string>
#include <vector>

#include "ledger/store/indexes.hpp"
#include "node/routes/routes.hpp"

namespace node {

/// Games as the API shows them, with their names and scores. For speed, each database is read once for all
/// the games, and no JSON tree is built.
class GameViews {
 public:
  GameViews(std::vector<ledger::GameRecord> games, const Services& services);
  /// Requires each key to be the number of a Creator game that exists.
  GameViews(const std::vector<std::uint64_t>& keys, const ledger::Indexes& indexes, const Services& services);

  [[nodiscard]] std::string json_text(std::size_t position) const;

 private:
  std::vector<ledger::GameRecord> games_;
  std::vector<Score> scores_;
  /// Two for each game: its own name, and then its owner's.
  std::vector<std::optional<std::string>> names_;
};

[[nodiscard]] Response game_response(ledger::GameRecord game, const Services& services);

}  // namespace node
