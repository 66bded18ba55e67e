#include "ledger/store/indexer.hpp"

#include <algorithm>
#include <utility>

#include "contract/transition.hpp"
#include "ledger/store/schema.hpp"

namespace ledger {
namespace {

constexpr std::size_t cached_accounts = 65536;
constexpr std::size_t cached_games = 1024;

bool is_empty(const life::Board& board) {
  return std::ranges::all_of(board.words(), [](std::uint64_t word) { return word == 0; });
}

bool evolved(const contract::Changes& changes, GameId game) {
  return std::ranges::any_of(changes.effects, [&](const contract::Effect& effect) {
    return effect.event.kind == Event::Kind::evolved && effect.event.game == game;
  });
}

}  // namespace

std::optional<contract::Game> State::game(GameId id) const {
  const Cached<GameRecord>* cached = find_game(id);
  return cached != nullptr ? std::optional(cached->record.now) : std::nullopt;
}

AccountRecord State::holdings(const Account& account) const {
  if (const auto cached = accounts_.find(account); cached != accounts_.end()) return cached->second.record;
  const AccountRecord record = account_record(account);
  if (record.number != 0) accounts_.emplace(account, Cached<AccountRecord>{record});
  return record;
}

void State::record_genesis() {
  for (const auto& [id, start] : contract::genesis_games(parameters().dim)) add_game(id, start, {.entry = 0});
}

void State::record(std::uint64_t entry, const Verified& transaction, const contract::Changes& changes) {
  AccountRecord& sender = edit(transaction.body().sender);
  const Author author{entry, sender.number};
  const TokenId newest_token = find_game(GameId::infinite)->record.now.generation;
  sender.nonce += 1;

  std::map<TokenId, std::uint64_t> revivals;
  for (const contract::Effect& effect : changes.effects) {
    const GameId id = effect.event.game;
    if (effect.event.kind == Event::Kind::evolved) record_step(effect, author);
    if (effect.event.kind == Event::Kind::revived)
      revivals[effect.revival.token] = record_revival(effect, author);
    if (effect.event.kind == Event::Kind::spawned) {
      add_game(id, {changes.games.at(id).rule, 0, effect.board}, author);
      sender.games += 1;
    }
  }
  for (const auto& [id, token] : changes.tokens) {
    const auto revival = revivals.find(id);
    record_token(id, token, id <= newest_token ? token_record(id) : std::nullopt,
                 revival != revivals.end() ? std::optional(revival->second) : std::nullopt, author);
  }
  for (const auto& [account, balance] : changes.credits) edit(account).credits = balance;

  if (keep_ == Keep::everything) index_transaction(transaction, changes, author);
  if (accounts_.size() > cached_accounts || games_.size() > cached_games) flush();
}

void State::flush() {
  for (Cached<AccountRecord>* cached : dirty_accounts_) {
    const AccountRecord& account = cached->record;
    database().run(
        "UPDATE accounts SET nonce = ?, credits = ?, tokens = ?, unused_tokens = ?, games = ? "
        "WHERE account = ?",
        account.nonce, account.credits, account.tokens, account.unused_tokens, account.games, account.number);
    cached->dirty = false;
  }
  for (Cached<GameRecord>* cached : dirty_games_) {
    const GameRecord& game = cached->record;
    database().run(
        "UPDATE games SET generation = ?, players = ?, lives_given = ?, extinctions = ?, board = ? "
        "WHERE game = ?",
        game.now.generation, game.players, game.lives_given, game.extinctions,
        Blob{contract::pack(game.now.board)}, game.id);
    cached->dirty = false;
  }
  dirty_accounts_.clear();
  dirty_games_.clear();
  if (accounts_.size() > cached_accounts) accounts_.clear();
  if (games_.size() > cached_games) games_.clear();
}

void State::forget() {
  dirty_accounts_.clear();
  dirty_games_.clear();
  accounts_.clear();
  games_.clear();
}

State::Cached<GameRecord>* State::find_game(GameId id) const {
  if (const auto cached = games_.find(id); cached != games_.end()) return &cached->second;
  std::optional<GameRecord> record = game_record(id);
  return record ? &games_.emplace(id, Cached<GameRecord>{std::move(*record)}).first->second : nullptr;
}

AccountRecord& State::edit(const Account& account) {
  const auto [place, is_new] = accounts_.try_emplace(account);
  Cached<AccountRecord>& cached = place->second;
  if (is_new) cached.record = account_record(account);
  if (cached.record.number == 0) {
    cached.record.number = database().number("SELECT max(account) FROM accounts").value_or(0) + 1;
    database().run("INSERT INTO accounts VALUES (?, ?, 0, 0, 0, 0, 0)", cached.record.number, account);
  }
  if (!std::exchange(cached.dirty, true)) dirty_accounts_.push_back(&cached);
  return cached.record;
}

GameRecord& State::edit(GameId id) {
  Cached<GameRecord>* cached = find_game(id);
  if (cached == nullptr) throw Corruption("ledger.db is damaged: it lost a game");
  if (!std::exchange(cached->dirty, true)) dirty_games_.push_back(cached);
  return cached->record;
}

void State::add_game(GameId id, const contract::Game& start, const Author& author) {
  const auto start_hash =
      id == GameId::infinite ? std::nullopt : std::optional(contract::hash_of(start.board));
  database().run("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, 0, 0, 0, ?)", id, author.account,
                 protocol_spelling(start.rule), author.entry, start_hash, start.board.population(),
                 start.generation, Blob{contract::pack(start.board)});
  add_generation(id, start.generation, start.board, {.entry = author.entry});
}

void State::add_generation(GameId id, std::uint64_t generation, const life::Board& board,
                           const Author& author) {
  if (keep_ != Keep::everything) return;
  const bool is_stored =
      generation % schema::board_interval == 0 || generation == contract::first_generation(id);
  const std::string packed = is_stored ? contract::pack(board) : "";
  database().run("INSERT INTO generations VALUES (?, ?, ?, ?, ?, ?)", id, generation, author.account,
                 author.entry, board.population(), is_stored ? std::optional(Blob{packed}) : std::nullopt);
}

void State::record_step(const contract::Effect& effect, const Author& author) {
  GameRecord& game = edit(effect.event.game);
  if (is_empty(effect.board) && !is_empty(game.now.board)) game.extinctions += 1;
  game.now.generation = effect.event.generation;
  game.now.board = effect.board;
  add_generation(game.id, game.now.generation, effect.board, author);
}

std::uint64_t State::record_revival(const contract::Effect& effect, const Author& author) {
  GameRecord& game = edit(GameId::infinite);
  game.now.board = effect.board;
  if (keep_ == Keep::everything) {
    const contract::GiveLife& call = effect.revival;
    database().run("INSERT INTO revivals VALUES (?, ?, ?, ?, ?, ?, ?)", game.lives_given, call.token,
                   game.now.generation, call.row, call.col, author.account, author.entry);
    database().run("UPDATE generations SET population = ?, board = ? WHERE game = ? AND generation = ?",
                   effect.board.population(), Blob{contract::pack(effect.board)}, game.id,
                   game.now.generation);
  }
  return game.lives_given++;
}

void State::record_token(TokenId id, const contract::Token& token, std::optional<TokenRecord> before,
                         std::optional<std::uint64_t> revival, const Author& author) {
  AccountRecord& owner = edit(token.owner);
  owner.tokens += 1;
  owner.unused_tokens += token.used ? 0 : 1;
  if (!before) {
    database().run("INSERT INTO tokens VALUES (?, ?, ?, ?)", id, owner.number, author.account, revival);
    return;
  }
  AccountRecord& last_owner = edit(before->owner);
  last_owner.tokens -= 1;
  last_owner.unused_tokens -= before->revival ? 0 : 1;
  database().run("UPDATE tokens SET owner = ?, revival = ? WHERE token = ?", owner.number,
                 revival ? revival : before->revival, id);
}

void State::index_transaction(const Verified& transaction, const contract::Changes& changes,
                              const Author& author) {
  database().run("INSERT INTO transactions VALUES (?, ?, ?)", author.account, transaction.body().nonce,
                 author.entry);
  for (const auto& [id, game] : changes.games) {
    database().run("INSERT INTO game_entries VALUES (?, ?)", id, author.entry);
    if (!evolved(changes, id)) continue;
    edit(id).players += database().run("INSERT OR IGNORE INTO players VALUES (?, ?)", id, author.account);
  }

  database().run("INSERT INTO recent_ids VALUES (?, ?)", author.entry, schema::id_prefix(transaction.id()));
  if ((author.entry + 1) % schema::recent_ids == 0) {
    database().run("INSERT INTO settled_ids SELECT ?, prefix, entry FROM recent_ids ORDER BY prefix",
                   author.entry / schema::id_block_entries);
    database().run("DELETE FROM recent_ids");
  }
}

}  // namespace ledger
