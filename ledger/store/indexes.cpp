#include "ledger/store/indexes.hpp"

#include <fmt/core.h>

#include "contract/life/step.hpp"
#include "ledger/store/schema.hpp"
#include "ledger/store/stored_log.hpp"

namespace ledger {
namespace {

RevivalRecord revival_in(const Query& row) {
  return {.index = row.number(0),
          .call = {row.number(1), row.number(2), row.number(3)},
          .generation = row.number(4),
          .by = row.fixed<Account>(5),
          .entry = row.number(6)};
}

}  // namespace

Indexes::Found Indexes::search(Window window, const std::function<Keys(Window)>& candidates,
                               const std::function<bool(std::uint64_t)>& matches) {
  // Most searches end early, so candidates are read a few at a time.
  constexpr std::uint64_t batch = 128;
  Found found{.rest = window.start};
  for (std::uint64_t checked = 0;
       checked < max_candidates && found.rest && found.keys.size() < window.count;) {
    const Keys keys = candidates({*found.rest, batch + 1});
    std::size_t i = 0;
    for (; i < std::min(keys.size(), batch) && found.keys.size() < window.count; ++i, ++checked) {
      if (matches(keys[i])) found.keys.push_back(keys[i]);
    }
    found.rest = i < keys.size() ? std::optional(keys[i]) : std::nullopt;
  }
  return found;
}

std::optional<GameRecord> Indexes::game_record(GameId id) const {
  std::optional<contract::Game> now = state_.game(id);
  Query row = database_.query("SELECT entry, found, start_population FROM games WHERE game = ?", id);
  if (!now || !row.next()) return std::nullopt;
  return GameRecord{
      id, std::move(*now), row.number(0), row.number(1), row.number(2), GameCounts::read(database_, id)};
}

std::optional<GenerationRecord> Indexes::generation_record(const GameRecord& game,
                                                           std::uint64_t generation) const {
  Query row = database_.query(
      "SELECT key, entry, iif(generation = ?2, board, NULL) FROM generations LEFT JOIN accounts "
      "ON account = evolved_by WHERE game = ?1 AND generation >= ?2 ORDER BY generation LIMIT 1",
      game.id, generation);
  if (generation < contract::first_generation(game.id) || !row.next()) return std::nullopt;
  const bool has_board = !row.is_null(2);
  return GenerationRecord{
      .generation = generation,
      .board = has_board ? board_in(row, 2, state_.parameters().dim) : past_board(game, generation),
      .evolved_by = row.fixed_or_null<Account>(0),
      .entry = row.number(1),
      .may_be_revived = has_board && game.id == GameId::infinite};
}

std::optional<TokenRecord> Indexes::token_record(TokenId id) const {
  const std::optional<contract::Token> now = state_.token(id);
  Query row = database_.query(
      "SELECT key, (SELECT revival FROM tokens WHERE last = ?2) FROM generations LEFT JOIN accounts "
      "ON account = evolved_by WHERE game = ?1 AND generation >= ?2 ORDER BY generation LIMIT 1",
      GameId::infinite, id);
  if (!now || !row.next()) return std::nullopt;
  return TokenRecord{id, now->owner, row.fixed<Account>(0),
                     now->used ? std::optional(row.number(1)) : std::nullopt};
}

std::optional<RevivalRecord> Indexes::revival_record(std::uint64_t index) const {
  Query row = database_.query(
      "SELECT revival, token, row, col, generation, key, entry FROM revivals JOIN accounts USING (account) "
      "WHERE revival = ?",
      index);
  return row.next() ? std::optional(revival_in(row)) : std::nullopt;
}

Entry Indexes::entry_of(const Account& sender, std::uint64_t nonce) const {
  const std::uint64_t number = number_of(sender);
  auto index =
      database_.number("SELECT entry FROM transactions WHERE sender = ? AND nonce = ?", number, nonce);
  if (!index) {
    index = database_.number(
        "SELECT entry FROM recent WHERE sender = ? AND nonce = ? ORDER BY entry DESC LIMIT 1", number, nonce);
  }
  if (!index) throw DamagedStore("a transaction is missing from its index");
  return StoredLog(database_).entry(*index);
}

std::optional<Receipt> Indexes::find_repeat(const Verified& transaction,
                                            const contract::StateView& now) const {
  const Transaction& body = transaction.body();
  if (body.nonce >= now.holdings(body.sender).nonce) return std::nullopt;
  Receipt first = entry_of(body.sender, body.nonce).receipt;
  first.duplicate = true;
  return first.id == transaction.id() ? std::optional(first) : std::nullopt;
}

std::optional<Entry> Indexes::find_transaction(const Hash& id) const {
  StoredLog log(database_);
  const std::uint64_t prefix = schema::id_prefix(id);
  const auto match_among = [&](Query&& candidates) -> std::optional<Entry> {
    while (candidates.next()) {
      if (Entry entry = log.entry(candidates.number(0)); entry.receipt.id == id) return entry;
    }
    return std::nullopt;
  };
  // Search the newest entries first, because most requests are for them.
  auto found =
      match_among(database_.query("SELECT entry FROM recent WHERE prefix = ? ORDER BY entry DESC", prefix));
  for (std::uint64_t block = log.size() / schema::id_block_entries + 1; !found && block-- > 0;)
    found = match_among(
        database_.query("SELECT entry FROM settled_ids WHERE block = ? AND prefix = ?", block, prefix));
  return found;
}

std::vector<RevivalRecord> Indexes::revival_records(std::uint64_t generation, Window window) const {
  Query rows = database_.query(
      "SELECT revival, token, row, col, generation, key, entry FROM revivals JOIN accounts USING (account) "
      "WHERE generation = ? AND revival >= ? ORDER BY revival LIMIT ?",
      generation, window.start, window.count);
  return rows.all(revival_in);
}

// Revivals are numbered in log order, so the count before an entry is the index of its first.
std::vector<RevivalRecord> Indexes::revivals_in_entry(std::uint64_t entry) const {
  if (entry == 0) return {};
  const auto count_after = [&](std::uint64_t index) {
    return GameCounts::read(database_, GameId::infinite, index).lives_given;
  };
  Query rows = database_.query(
      "SELECT revival, token, row, col, generation, key, entry FROM revivals JOIN accounts USING (account) "
      "WHERE revival >= ? AND revival < ? ORDER BY revival",
      count_after(entry - 1), count_after(entry));
  return rows.all(revival_in);
}

life::Board Indexes::past_board(const GameRecord& game, std::uint64_t generation) const {
  if (generation == game.now.generation) return game.now.board;
  Query stored = database_.query(
      "SELECT generation, board FROM generations WHERE game = ? AND generation BETWEEN ? AND ? "
      "AND board IS NOT NULL ORDER BY generation DESC LIMIT 1",
      game.id, generation - generation % schema::board_interval, generation);
  if (!stored.next() || generation - stored.number(0) >= schema::board_interval) {
    throw DamagedStore(fmt::format("it has no board for generation {}", generation));
  }
  life::Board board = board_in(stored, 1, state_.parameters().dim);
  for (std::uint64_t reached = stored.number(0); reached < generation; ++reached)
    board = life::step(board, game.now.rule);
  return board;
}

}  // namespace ledger
