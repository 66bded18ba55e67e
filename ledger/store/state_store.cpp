#include "ledger/store/state_store.hpp"

#include <limits>

#include "ledger/store/checksum.hpp"

namespace ledger {
namespace {

// The names in the directory.
std::string account_name(const Account& account) { return std::string("a").append(account.raw()); }
std::string start_name(const Hash& board_hash) { return std::string("s").append(board_hash.raw()); }
constexpr std::string_view account_count_name = "count of accounts";
constexpr std::string_view game_count_name = "count of games";

// An owner is summed by its key, which checks the way from the row to that key too.
std::uint64_t checksum_of(std::uint64_t number, const Account& account, const contract::Holdings& held) {
  return Checksum::of("account", number, account.raw(), held.nonce, held.credits, held.tokens,
                      held.unused_tokens, held.games);
}

std::uint64_t checksum_of(GameId id, const contract::Game& game) {
  return Checksum::of("game", id, game.owner ? game.owner->raw() : "", protocol_spelling(game.rule),
                      game.generation, contract::pack(game.board));
}

/// Past every token, if it minted none.
TokenId first_minted_in(const contract::Changes& changes) {
  for (const contract::Effect& effect : changes.effects) {
    if (effect.event.kind == Event::Kind::evolved && effect.event.game == GameId::infinite)
      return effect.event.generation;
  }
  return std::numeric_limits<TokenId>::max();
}

[[noreturn]] void changed(const std::string& record) { throw DamagedStore(record + " fails its checksum"); }
[[noreturn]] void lost(const std::string& record) { throw DamagedStore(record + " is missing"); }

}  // namespace

life::Board board_in(const Query& row, int column, int dim) {
  std::optional<life::Board> board = contract::unpack(row.bytes(column), dim);
  if (!board) row.damaged(column);
  return std::move(*board);
}

contract::Holdings StateStore::holdings(const Account& account) const {
  const std::optional<std::uint64_t> number = find_number(account);
  if (!number) return {};
  Query row = database_.query(
      "SELECT nonce, credits, tokens, unused_tokens, games, key, checksum FROM accounts WHERE account = ?",
      *number);
  if (!row.next()) lost("account " + account.hex());
  const contract::Holdings held{row.number(0), row.number(1), row.number(2), row.number(3), row.number(4)};
  if (row.bytes(5) != account.raw() || row.number(6) != checksum_of(*number, account, held))
    changed("account " + account.hex());
  return held;
}

std::optional<contract::Game> StateStore::game(GameId id) const {
  Query row = database_.query(
      "SELECT rule, generation, board, key, games.checksum FROM games LEFT JOIN accounts ON account = owner "
      "WHERE game = ?",
      id);
  if (!row.next()) {
    if (id < contract::creator_game(creator_game_count())) lost("game " + to_string(id));
    return std::nullopt;
  }
  const std::optional<life::Rule> rule = life::parse_protocol_rule(row.bytes(0));
  if (!rule) row.damaged(0);
  contract::Game game{*rule, row.number(1), board_in(row, 2, parameters_.dim), row.fixed_or_null<Account>(3)};
  if (row.number(4) != checksum_of(id, game)) changed("game " + to_string(id));
  return game;
}

std::optional<contract::Token> StateStore::token(TokenId id) const {
  std::optional<contract::Token> token = tokens_.find(id);
  // Each step of Infinite has minted one.
  if (!token && id > contract::first_generation(GameId::infinite) &&
      id <= game(GameId::infinite).value().generation)
    lost("token " + std::to_string(id));
  return token;
}

std::optional<GameId> StateStore::game_started_from(const Hash& board_hash) const {
  const std::optional<std::uint64_t> index = directory_.find(start_name(board_hash));
  return index ? std::optional(contract::creator_game(*index)) : std::nullopt;
}

std::uint64_t StateStore::creator_game_count() const { return directory_.find(game_count_name).value_or(0); }

std::vector<Account> StateStore::accounts_between(const Account& least, const Account& most,
                                                  std::uint64_t count) const {
  std::vector<Account> accounts;
  for (const std::string& name : directory_.names_between(account_name(least), account_name(most), count)) {
    if (const auto account = Account::from_raw(name.substr(1))) accounts.push_back(*account);
  }
  return accounts;
}

std::optional<std::uint64_t> StateStore::find_number(const Account& account) const {
  if (const auto known = numbers_.find(account); known != numbers_.end()) return known->second;
  const std::optional<std::uint64_t> number = directory_.find(account_name(account));
  if (number) remember(account, *number);
  return number;
}

// The order in which accounts get their numbers is part of the schema.
std::uint64_t StateStore::write_at_once(const Account& sender, const contract::Changes& changes) {
  const contract::Diff& diff = changes.diff;
  const std::uint64_t senders = number_of(sender);
  if (diff.accounts.size() > 1) {
    for (const auto& [id, token] : diff.tokens) number_of(token.owner);
    for (const auto& [account, holdings] : diff.accounts) number_of(account);
  }
  tokens_.write(diff.tokens, first_minted_in(changes), sender,
                [&](const Account& owner) { return owner == sender ? senders : number_of(owner); });
  return senders;
}

void StateStore::write_genesis(const contract::Diff& state) {
  directory_.create();
  write(state);
}

void StateStore::write(const contract::Diff& diff) {
  for (const auto& [account, held] : diff.accounts) {
    const std::uint64_t number = number_of(account);
    database_.run("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", number, account,
                  held.nonce, held.credits, held.tokens, held.unused_tokens, held.games,
                  checksum_of(number, account, held));
  }
  for (const auto& [id, game] : diff.games) {
    database_.run(
        "INSERT INTO games VALUES (?1, ?2, ?3, 0, 0, ?4, 0, 0, 0, ?5, ?6) "
        "ON CONFLICT (game) DO UPDATE SET generation = ?4, board = ?5, checksum = ?6",
        id, game.owner ? std::optional(number_of(*game.owner)) : std::nullopt, protocol_spelling(game.rule),
        game.generation, Blob{contract::pack(game.board)}, checksum_of(id, game));
  }
  for (const auto& [hash, id] : diff.starts) directory_.put(start_name(hash), static_cast<std::uint64_t>(id));
  if (!diff.starts.empty()) directory_.put(game_count_name, creator_game_count() + diff.starts.size());
}

std::uint64_t StateStore::number_of(const Account& account) {
  if (const std::optional<std::uint64_t> known = find_number(account)) return *known;
  const std::uint64_t number = directory_.find(account_count_name).value_or(0) + 1;
  directory_.put(account_count_name, number);
  directory_.put(account_name(account), number);
  remember(account, number);
  return number;
}

void StateStore::remember(const Account& account, std::uint64_t number) const {
  constexpr std::size_t most_remembered = 16384;
  if (numbers_.size() == most_remembered) numbers_.clear();
  numbers_.emplace(account, number);
}

}  // namespace ledger
