#include "ledger/store/state_store.hpp"

namespace ledger {

life::Board board_in(const Query& row, int column, int dim) {
  std::optional<life::Board> board = contract::unpack(row.bytes(column), dim);
  if (!board) row.damaged(column);
  return std::move(*board);
}

std::optional<contract::Game> game_in(Query& row, GameId id, int dim) {
  if (!row.next()) {
    if (id == GameId::infinite) throw Corruption("ledger.db is damaged: it has no Infinite game");
    return std::nullopt;
  }
  const std::optional<life::Rule> rule = life::parse_protocol_rule(row.bytes(0));
  if (!rule) row.damaged(0);
  return contract::Game{*rule, row.number(1), board_in(row, 2, dim), row.fixed_or_null<Account>(3)};
}

contract::Holdings StateStore::holdings(const Account& account) const {
  Query row = database_.query(
      "SELECT nonce, credits, tokens, unused_tokens, games FROM accounts WHERE key = ?", account);
  if (!row.next()) return {};
  return {row.number(0), row.number(1), row.number(2), row.number(3), row.number(4)};
}

std::optional<contract::Game> StateStore::game(GameId id) const {
  Query row = database_.query(
      "SELECT rule, generation, board, key FROM games LEFT JOIN accounts ON account = owner WHERE game = ?",
      id);
  return game_in(row, id, parameters_.dim);
}

std::optional<contract::Token> StateStore::token(TokenId id) const {
  Query row =
      database_.query("SELECT key, revival FROM tokens JOIN accounts ON account = owner WHERE token = ?", id);
  if (!row.next()) return std::nullopt;
  return contract::Token{.owner = row.fixed<Account>(0), .used = !row.is_null(1)};
}

std::optional<GameId> StateStore::game_started_from(const Hash& board_hash) const {
  const auto index = database_.number("SELECT game FROM games WHERE start_hash = ?", board_hash);
  return index ? std::optional(contract::creator_game(*index)) : std::nullopt;
}

std::uint64_t StateStore::creator_game_count() const {
  return database_.number("SELECT max(game) + 1 FROM games").value_or(0);
}

// This order is part of the schema.
std::uint64_t StateStore::number_accounts(const Account& sender, const contract::Diff& diff) {
  const std::uint64_t senders = number_of(sender);
  if (diff.accounts.size() == 1) return senders;
  for (const auto& [id, token] : diff.tokens) number_of(token.owner);
  for (const auto& [account, holdings] : diff.accounts) number_of(account);
  return senders;
}

void StateStore::write(const contract::Diff& diff) {
  for (const auto& [account, held] : diff.accounts) {
    database_.run(
        "UPDATE accounts SET nonce = ?, credits = ?, tokens = ?, unused_tokens = ?, games = ? "
        "WHERE account = ?",
        held.nonce, held.credits, held.tokens, held.unused_tokens, held.games, number_of(account));
  }
  for (const auto& [id, game] : diff.games) {
    database_.run(
        "INSERT INTO games VALUES (?1, ?2, ?3, 0, NULL, 0, ?4, 0, 0, 0, ?5) "
        "ON CONFLICT (game) DO UPDATE SET generation = ?4, board = ?5",
        id, game.owner ? std::optional(number_of(*game.owner)) : std::nullopt, protocol_spelling(game.rule),
        game.generation, Blob{contract::pack(game.board)});
  }
  for (const auto& [hash, id] : diff.starts)
    database_.run("UPDATE games SET start_hash = ? WHERE game = ?", hash, id);
  // A token is used if it has any revival, and is taken to be with its minter.
  for (const auto& [id, token] : diff.tokens) {
    database_.run(
        "INSERT INTO tokens VALUES (?1, ?2, ?2, ?3) "
        "ON CONFLICT (token) DO UPDATE SET owner = ?2, revival = coalesce(revival, ?3)",
        id, number_of(token.owner), token.used ? std::optional<std::uint64_t>(0) : std::nullopt);
  }
  numbers_.clear();
}

std::uint64_t StateStore::number_of(const Account& account) {
  std::uint64_t& number = numbers_[account];
  if (number == 0)
    number = database_.number("SELECT account FROM accounts WHERE key = ?", account).value_or(0);
  if (number == 0) {
    number = database_.number("SELECT max(account) FROM accounts").value_or(0) + 1;
    database_.run("INSERT INTO accounts VALUES (?, ?, 0, 0, 0, 0, 0)", number, account);
  }
  return number;
}

}  // namespace ledger
