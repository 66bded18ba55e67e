#include "ledger/store/past_state.hpp"

#include <algorithm>
#include <iterator>

#include "ledger/store/compact_text.hpp"

namespace ledger {

// The sender of an entry in the last, unfilled batch is only in `recent`.
contract::Holdings PastState::holdings(const Account& account) const {
  Query row = database_.query(
      "SELECT entry, nonce, credits, tokens, unused_tokens, games FROM account_entries "
      "WHERE account = ?1 AND entry <= ?2 UNION ALL "
      "SELECT entry, nonce + 1, credits, tokens, unused_tokens, games FROM recent WHERE sender = ?1 "
      "AND entry BETWEEN (SELECT max(entry) FROM recent) / ?3 * ?3 AND ?2 ORDER BY entry DESC LIMIT 1",
      state_.find_number(account), entry_, schema::recent_senders);
  if (!row.next()) return {};
  return {row.number(1), row.number(2), row.number(3), row.number(4), row.number(5)};
}

contract::KeyList PastState::keys(const Account& account) const {
  Query row = database_.query(
      "SELECT record FROM key_lists WHERE account = ? AND entry <= ? ORDER BY entry DESC LIMIT 1",
      state_.find_number(account), entry_);
  return row.next() ? parse_record<records::Keys>(expand(row.bytes(0))).value : contract::first_keys(account);
}

std::uint64_t PastState::generation_of(GameId id) const {
  return database_
      .number("SELECT generation FROM game_entries WHERE game = ? AND entry <= ? ORDER BY entry DESC LIMIT 1",
              id, entry_)
      .value_or(contract::first_generation(id));
}

std::optional<GameRecord> PastState::game_record(GameId id) const {
  std::optional<GameRecord> game = indexes_.game_record(id);
  if (!game || game->entry > entry_) return std::nullopt;
  std::optional<GenerationRecord> generation = indexes_.generation_record(*game, generation_of(id));
  if (!generation) throw DamagedStore("a generation is missing from its index");

  // A generation's board includes all its revivals, and each was of a dead cell.
  if (generation->may_be_revived) {
    Query later = database_.query("SELECT row, col FROM revivals WHERE generation = ? AND entry > ?",
                                  generation->generation, entry_);
    while (later.next()) {
      if (std::max(later.number(0), later.number(1)) >= static_cast<std::uint64_t>(state_.parameters().dim))
        later.damaged(0);
      generation->board.set({.x = static_cast<int>(later.number(1)), .y = static_cast<int>(later.number(0))},
                            false);
    }
  }
  game->now.generation = generation->generation;
  game->now.board = std::move(generation->board);
  game->counts = GameCounts::read(database_, id, entry_);
  return game;
}

std::optional<TokenRecord> PastState::token_record(TokenId id) const {
  // A token's id is the generation of Infinite that minted it.
  std::optional<TokenRecord> token = indexes_.token_record(id);
  if (!token || id > generation_of(GameId::infinite)) return std::nullopt;
  Query sent = database_.query(
      "SELECT key FROM token_transfers JOIN accounts ON account = recipient WHERE token = ? AND entry <= ? "
      "ORDER BY entry DESC LIMIT 1",
      id, entry_);
  token->owner = sent.next() ? sent.fixed<Account>(0) : token->minted_by;
  if (token->revival && indexes_.revival_record(*token->revival).value().entry > entry_)
    token->revival.reset();
  return token;
}

// A token that the owner had then is either unchanged, or was used or sent away by that owner later.
Indexes::Found PastState::tokens_of(const Account& owner, bool only_unused, Indexes::Window window) const {
  const Indexes::Window scan{window.start, Indexes::max_candidates + 1};
  Indexes::Keys candidates;
  std::ranges::set_union(indexes_.tokens_of(owner, only_unused, scan), tokens_spent_later(owner, scan),
                         std::back_inserter(candidates));
  candidates.erase(std::ranges::upper_bound(candidates, generation_of(GameId::infinite)), candidates.end());
  return Indexes::select(candidates, window.count, [&](TokenId id) {
    const TokenRecord token = token_record(id).value();
    return token.owner == owner && !(only_unused && token.revival);
  });
}

// It descends only into blocks in which something was spent later, so earlier history costs nothing.
Indexes::Keys PastState::tokens_spent_later(const Account& account, Indexes::Window window) const {
  static_assert(schema::spending_levels == 3);
  return database_.numbers(
      "SELECT token.block FROM spent_tokens large CROSS JOIN spent_tokens small CROSS JOIN spent_tokens "
      "token "
      "WHERE large.account = ?1 AND large.level = 2 AND large.entry > ?2 AND large.block >= ?3 / ?5 / ?5 "
      "AND small.account = ?1 AND small.level = 1 AND small.entry > ?2 "
      "AND small.block BETWEEN max(large.block * ?5, ?3 / ?5) AND large.block * ?5 + ?5 - 1 "
      "AND token.account = ?1 AND token.level = 0 AND token.entry > ?2 "
      "AND token.block BETWEEN max(small.block * ?5, ?3) AND small.block * ?5 + ?5 - 1 "
      "ORDER BY large.block, small.block, token.block LIMIT ?4",
      state_.find_number(account), entry_, window.start, window.count, schema::spending_block);
}

}  // namespace ledger
