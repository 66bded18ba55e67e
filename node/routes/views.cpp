#include "node/routes/views.hpp"

#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"

namespace node {
namespace {

using ledger::object;
using ledger::or_null;

Json account_or_null(const std::optional<Account>& account) {
  return account ? Json(account->hex()) : Json();
}

Score score_of(GameId game, Scores& scores) {
  if (game == GameId::infinite) return {};
  const auto read = [&](const Standings& standings) {
    return standings.score(static_cast<std::uint64_t>(game)).value_or(Score{});
  };
  return scores.ask(read).value_or(Score{});
}

}  // namespace

Json to_json(const ledger::GameRecord& game, const Services& services) {
  const std::optional<Account>& owner = game.now.owner;
  const Score score = score_of(game.id, services.scores);
  const auto index = static_cast<std::uint64_t>(game.id);
  const life::Board& board = game.now.board;
  const std::uint64_t population = board.population();
  // clang-format off
  return object("game", ledger::to_json(game.id),
                "name", owner ? or_null(services.names.name_of(*owner, index)) : Json(),
                "owner", account_or_null(owner),
                "owner_name", owner ? or_null(services.names.name_of(*owner)) : Json(),
                "rule", protocol_spelling(game.now.rule),
                "generation", game.now.generation,
                "population", population,
                "rows", ledger::to_json(board),
                "board_hash", contract::hash_of(board).hex(),
                "first_generation", contract::first_generation(game.id),
                "start_population", game.start_population,
                "extinct", population == 0,
                "players", game.players,
                "lives_given", game.lives_given,
                "extinctions", game.extinctions,
                "entry", game.entry,
                "copy_of", or_null(score.copy_of),
                "fate", score.fate.empty() ? Json() : ledger::parse_json(score.fate).value_or(Json()));
  // clang-format on
}

Json to_json(const ledger::GenerationRecord& generation) {
  // clang-format off
  return object("generation", generation.generation,
                "rows", ledger::to_json(generation.board),
                "board_hash", contract::hash_of(generation.board).hex(),
                "population", generation.board.population(),
                "evolved_by", account_or_null(generation.evolved_by),
                "entry", generation.entry,
                "revived", ledger::array_of(generation.revived, [](const auto& one) { return to_json(one); }));
  // clang-format on
}

Json to_json(const ledger::RevivalRecord& revival) {
  return object("index", revival.index, "token", revival.call.token, "generation", revival.generation, "row",
                revival.call.row, "col", revival.call.col, "by", revival.by.hex(), "entry", revival.entry);
}

Json to_json(const ledger::TokenRecord& token, const ledger::Indexes& indexes) {
  return object("token", token.id, "owner", token.owner.hex(), "minted_by", token.minted_by.hex(), "used",
                token.revival ? to_json(indexes.revival_record(*token.revival).value()) : Json());
}

Json to_json(const contract::Holdings& account, const Account& key) {
  return object("account", key.hex(), "nonce", account.nonce, "credits", account.credits, "tokens",
                account.tokens, "unused_tokens", account.unused_tokens, "games", account.games);
}

}  // namespace node
