#include "ledger/store/indexes.hpp"

#include <fmt/core.h>

#include "contract/life/evolution.hpp"
#include "ledger/store/schema.hpp"
#include "ledger/store/stored_log.hpp"

namespace ledger {
namespace {

std::optional<Account> account_in(const Query& row, int column) {
  return row.is_null(column) ? std::nullopt : std::optional(row.fixed<Account>(column));
}

Reader::Keys keys_in(Query&& rows) {
  Reader::Keys keys;
  while (rows.next()) keys.push_back(rows.number(0));
  return keys;
}

RevivalRecord revival_in(const Query& row) {
  return {.index = row.number(0),
          .call = {row.number(1), row.number(2), row.number(3)},
          .generation = row.number(4),
          .by = row.fixed<Account>(5),
          .entry = row.number(6)};
}

}  // namespace

std::uint64_t Reader::credits(const Account& account) const { return account_record(account).credits; }

std::optional<contract::Game> Reader::game(GameId id) const {
  std::optional<GameRecord> record = game_record(id);
  return record ? std::optional(std::move(record->now)) : std::nullopt;
}

std::optional<contract::Token> Reader::token(TokenId id) const {
  const std::optional<TokenRecord> record = token_record(id);
  return record ? std::optional(contract::Token{record->owner, record->revival.has_value()}) : std::nullopt;
}

std::uint64_t Reader::creator_game_count() const {
  return database_.number("SELECT max(game) + 1 FROM games").value_or(0);
}

std::optional<GameId> Reader::game_started_from(const Hash& board_hash) const {
  const auto index = database_.number("SELECT game FROM games WHERE start_hash = ?", board_hash);
  return index ? std::optional(contract::creator_game(*index)) : std::nullopt;
}

AccountRecord Reader::account_record(const Account& account) const {
  Query row = database_.query(
      "SELECT account, nonce, credits, tokens, unused_tokens, games FROM accounts WHERE key = ?", account);
  if (!row.next()) return {};
  return {row.number(0), row.number(1), row.number(2), row.number(3), row.number(4), row.number(5)};
}

std::optional<GameRecord> Reader::game_record(GameId id) const {
  Query row = database_.query(
      "SELECT rule, generation, board, key, entry, start_population, players, lives_given, extinctions "
      "FROM games LEFT JOIN accounts ON account = owner WHERE game = ?",
      id);
  if (!row.next()) {
    if (id == GameId::infinite) throw Corruption("ledger.db is damaged: it has no Infinite game");
    return std::nullopt;
  }
  const std::optional<life::Rule> rule = life::parse_protocol_rule(row.bytes(0));
  if (!rule) row.damaged(0);
  return GameRecord{.id = id,
                    .now = {*rule, row.number(1), board_in(row, 2)},
                    .owner = account_in(row, 3),
                    .entry = row.number(4),
                    .start_population = row.number(5),
                    .players = row.number(6),
                    .lives_given = row.number(7),
                    .extinctions = row.number(8)};
}

std::optional<GenerationRecord> Reader::generation_record(const GameRecord& game,
                                                          std::uint64_t generation) const {
  Query row = database_.query(
      "SELECT key, entry, board FROM generations LEFT JOIN accounts ON account = evolved_by "
      "WHERE game = ? AND generation = ?",
      game.id, generation);
  if (!row.next()) return std::nullopt;
  const bool has_board = !row.is_null(2);
  GenerationRecord record{.generation = generation,
                          .board = has_board ? board_in(row, 2) : past_board(game, generation),
                          .evolved_by = account_in(row, 0),
                          .entry = row.number(1)};
  if (has_board && game.id == GameId::infinite) {
    Query revivals = database_.query(
        "SELECT revival, token, row, col, generation, key, entry FROM revivals JOIN accounts USING (account) "
        "WHERE generation = ? ORDER BY revival",
        generation);
    while (revivals.next()) record.revived.push_back(revival_in(revivals));
  }
  return record;
}

std::optional<TokenRecord> Reader::token_record(TokenId id) const {
  Query row = database_.query(
      "SELECT holder.key, minter.key, revival FROM tokens JOIN accounts holder ON holder.account = owner "
      "JOIN accounts minter ON minter.account = minted_by WHERE token = ?",
      id);
  if (!row.next()) return std::nullopt;
  return TokenRecord{id, row.fixed<Account>(0), row.fixed<Account>(1),
                     row.is_null(2) ? std::nullopt : std::optional(row.number(2))};
}

std::optional<RevivalRecord> Reader::revival_record(std::uint64_t index) const {
  Query row = database_.query(
      "SELECT revival, token, row, col, generation, key, entry FROM revivals JOIN accounts USING (account) "
      "WHERE revival = ?",
      index);
  return row.next() ? std::optional(revival_in(row)) : std::nullopt;
}

std::optional<std::uint64_t> Reader::population(GameId game, std::uint64_t generation) const {
  return database_.number("SELECT population FROM generations WHERE game = ? AND generation = ?", game,
                          generation);
}

std::optional<std::uint64_t> Reader::entry_of(const AccountRecord& sender, std::uint64_t nonce) const {
  return database_.number("SELECT entry FROM transactions WHERE sender = ? AND nonce = ?", sender.number,
                          nonce);
}

std::optional<Entry> Reader::find_transaction(const Hash& id) const {
  StoredLog log(database_);
  const std::uint64_t prefix = schema::id_prefix(id);
  Keys candidates = keys_in(database_.query("SELECT entry FROM recent_ids WHERE prefix = ?", prefix));
  const std::uint64_t last_block = log.size() / schema::id_block_entries;
  for (std::uint64_t block = 0; block <= last_block; ++block) {
    Query rows =
        database_.query("SELECT entry FROM settled_ids WHERE block = ? AND prefix = ?", block, prefix);
    while (rows.next()) candidates.push_back(rows.number(0));
  }
  for (const std::uint64_t index : candidates) {
    if (Entry record = log.entry(index); record.receipt.id == id) return record;
  }
  return std::nullopt;
}

Reader::Keys Reader::tokens_of(const AccountRecord& owner, bool only_unused, Window window) const {
  constexpr const char* unused =
      "SELECT token FROM tokens WHERE owner = ?1 AND revival IS NULL AND token >= ?2 ORDER BY token LIMIT ?3";
  constexpr const char* all =
      "SELECT token FROM tokens WHERE owner = ?1 AND revival IS NULL AND token >= ?2 UNION ALL "
      "SELECT token FROM tokens WHERE owner = ?1 AND revival IS NOT NULL AND token >= ?2 "
      "ORDER BY token LIMIT ?3";
  return keys_in(database_.query(only_unused ? unused : all, owner.number, window.start, window.count));
}

Reader::Keys Reader::games_of(const AccountRecord& owner, Window window) const {
  return keys_in(
      database_.query("SELECT game FROM games WHERE owner = ? AND game <= ? ORDER BY game DESC LIMIT ?",
                      owner.number, window.start, window.count));
}

Reader::Keys Reader::entries_of(GameId game, Window window) const {
  return keys_in(database_.query(
      "SELECT entry FROM game_entries WHERE game = ? AND entry <= ? ORDER BY entry DESC LIMIT ?", game,
      window.start, window.count));
}

Reader::Keys Reader::revivals_of(std::uint64_t generation, Window window) const {
  return keys_in(database_.query(
      "SELECT revival FROM revivals WHERE generation = ? AND revival <= ? ORDER BY revival DESC LIMIT ?",
      generation, window.start, window.count));
}

life::Board Reader::board_in(const Query& row, int column) const {
  std::optional<life::Board> board = contract::unpack(row.bytes(column), parameters_.dim);
  if (!board) row.damaged(column);
  return std::move(*board);
}

life::Board Reader::past_board(const GameRecord& game, std::uint64_t generation) const {
  if (generation == game.now.generation) return game.now.board;
  Query stored = database_.query(
      "SELECT generation, board FROM generations WHERE game = ? AND generation BETWEEN ? AND ? "
      "AND board IS NOT NULL ORDER BY generation DESC LIMIT 1",
      game.id, generation - generation % schema::board_interval, generation);
  if (!stored.next() || generation - stored.number(0) >= schema::board_interval) {
    throw Corruption(fmt::format("ledger.db is damaged: it has no board for generation {}", generation));
  }
  life::Evolution evolution(board_in(stored, 1), game.now.rule);
  evolution.advance(generation - stored.number(0));
  return evolution.board();
}

}  // namespace ledger
