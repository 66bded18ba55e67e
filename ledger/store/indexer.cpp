#include "ledger/store/indexer.hpp"

#include <algorithm>

#include "ledger/store/schema.hpp"

namespace ledger {
namespace {

bool evolved(const contract::Changes& changes, GameId game) {
  return std::ranges::any_of(changes.effects, [&](const contract::Effect& effect) {
    return effect.event.kind == Event::Kind::evolved && effect.event.game == game;
  });
}

}  // namespace

void Indexer::add_game(GameId id, const life::Board& start, std::uint64_t entry) {
  tallies_[id] = {.entry = entry, .start_population = start.population()};
  add_generation(id, contract::first_generation(id), start, {.entry = entry});
}

void Indexer::add(const Verified& transaction, const contract::Changes& changes, const Author& author) {
  for (const contract::Effect& effect : changes.effects) {
    const Event& event = effect.event;
    if (event.kind == Event::Kind::evolved)
      add_generation(event.game, event.generation, effect.board, author);
    if (event.kind == Event::Kind::revived) add_revival(effect, author);
    if (event.kind == Event::Kind::spawned) add_game(event.game, effect.board, author.entry);
  }
  for (const auto& [id, token] : changes.diff.tokens) {
    if (token.owner != transaction.body().sender) handled_tokens_.try_emplace(id);
  }
  for (const auto& [id, game] : changes.diff.games) {
    database_.run("INSERT INTO game_entries VALUES (?, ?)", id, author.entry);
    if (evolved(changes, id) &&
        database_.run("INSERT OR IGNORE INTO players VALUES (?, ?)", id, author.account) > 0)
      tallies_[id].players += 1;
  }
  database_.run("INSERT INTO transactions VALUES (?, ?, ?)", author.account, transaction.body().nonce,
                author.entry);
  add_id(transaction.id(), author.entry);
}

void Indexer::flush() {
  for (const auto& [id, more] : tallies_) {
    database_.run(
        "UPDATE games SET entry = entry + ?, start_population = start_population + ?, players = players + ?, "
        "lives_given = lives_given + ?, extinctions = extinctions + ? WHERE game = ?",
        more.entry, more.start_population, more.players, more.lives_given, more.extinctions, id);
  }
  for (const auto& [id, revival] : handled_tokens_) {
    database_.run(
        "UPDATE tokens SET minted_by = (SELECT evolved_by FROM generations WHERE game = ? AND generation = "
        "token), "
        "revival = coalesce(?, revival) WHERE token = ?",
        GameId::infinite, revival, id);
  }
  tallies_.clear();
  handled_tokens_.clear();
}

void Indexer::add_generation(GameId id, std::uint64_t generation, const life::Board& board,
                             const Author& author) {
  const bool is_stored =
      generation % schema::board_interval == 0 || generation == contract::first_generation(id);
  const std::string packed = is_stored ? contract::pack(board) : "";
  const std::uint64_t population = board.population();
  database_.run("INSERT INTO generations VALUES (?, ?, ?, ?, ?, ?)", id, generation, author.account,
                author.entry, population, is_stored ? std::optional(Blob{packed}) : std::nullopt);
  if (population == 0 &&
      database_.number("SELECT population FROM generations WHERE game = ? AND generation = ? - 1", id,
                       generation) > 0U)
    tallies_[id].extinctions += 1;
}

void Indexer::add_revival(const contract::Effect& effect, const Author& author) {
  const contract::GiveLife& call = effect.revival;
  const std::uint64_t revival = database_.number("SELECT max(revival) + 1 FROM revivals").value_or(0);
  database_.run("INSERT INTO revivals VALUES (?, ?, ?, ?, ?, ?, ?)", revival, call.token,
                effect.event.generation, call.row, call.col, author.account, author.entry);
  database_.run("UPDATE generations SET population = ?, board = ? WHERE game = ? AND generation = ?",
                effect.board.population(), Blob{contract::pack(effect.board)}, GameId::infinite,
                effect.event.generation);
  tallies_[GameId::infinite].lives_given += 1;
  handled_tokens_[call.token] = revival;
}

void Indexer::add_id(const Hash& id, std::uint64_t entry) {
  database_.run("INSERT INTO recent_ids VALUES (?, ?)", entry, schema::id_prefix(id));
  if ((entry + 1) % schema::recent_ids != 0) return;
  database_.run("INSERT INTO settled_ids SELECT ?, prefix, entry FROM recent_ids ORDER BY prefix",
                entry / schema::id_block_entries);
  database_.run("DELETE FROM recent_ids");
}

}  // namespace ledger
