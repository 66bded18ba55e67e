#pragma once

#include <string>
#include <vector>

#include "ledger/store/indexes.hpp"
#include "node/routes/routes.hpp"

namespace node {

/// Games as the API shows them, with their names and scores. Each file is read once for all of them, and no
/// JSON tree is built: those two were over half the cost of a page.
class GameViews {
 public:
  GameViews(std::vector<ledger::GameRecord> games, const Services& services);
  /// Of Creator games that exist.
  GameViews(const std::vector<std::uint64_t>& keys, const ledger::Indexes& indexes, const Services& services);

  [[nodiscard]] std::string json_text(std::size_t position) const;

 private:
  std::vector<ledger::GameRecord> games_;
  std::vector<Score> scores_;
  /// Each game's, and then its owner's.
  std::vector<std::optional<std::string>> names_;
};

[[nodiscard]] Response game_response(ledger::GameRecord game, const Services& services);

}  // namespace node
