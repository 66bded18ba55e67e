#include "ledger/store/state_store.hpp"

#include <limits>

#include "ledger/store/checksum.hpp"

namespace ledger {
namespace {

constexpr std::string_view game_count_name = "count of games";

// The checksum covers the owner's key instead of its number, so it also verifies the join with `accounts`.
std::uint64_t checksum_of(GameId id, const contract::Game& game) {
  return Checksum::of("game", id, game.owner ? game.owner->raw() : "", protocol_spelling(game.rule),
                      game.generation, contract::pack(game.board));
}

/// The id of the first token that the transaction minted, or the largest possible id if it minted none.
TokenId first_minted_in(const contract::Changes& changes) {
  for (const contract::Effect& effect : changes.effects) {
    if (effect.event.kind == Event::Kind::evolved && effect.event.game == GameId::infinite)
      return effect.event.generation;
  }
  return std::numeric_limits<TokenId>::max();
}

}  // namespace

life::Board board_in(const Query& row, int column, int dim) {
  std::optional<life::Board> board = contract::unpack(row.bytes(column), dim);
  if (!board) row.damaged(column);
  return std::move(*board);
}

std::optional<contract::Game> StateStore::read(records::Games /*kind*/, GameId id) const {
  Query row = database_.query(
      "SELECT rule, generation, board, key, games.checksum FROM games LEFT JOIN accounts ON account = owner "
      "WHERE game = ?",
      id);
  if (!row.next()) {
    if (id < contract::creator_game(creator_game_count()))
      throw DamagedStore("game " + to_string(id) + " is missing");
    return std::nullopt;
  }
  const std::optional<life::Rule> rule = life::parse_protocol_rule(row.bytes(0));
  if (!rule) row.damaged(0);
  contract::Game game{*rule, row.number(1), board_in(row, 2, parameters_.dim), row.fixed_or_null<Account>(3)};
  if (row.number(4) != checksum_of(id, game))
    throw DamagedStore("game " + to_string(id) + " fails its checksum");
  return game;
}

std::optional<contract::Token> StateStore::read(records::Tokens /*kind*/, TokenId id) const {
  std::optional<contract::Token> token = tokens_.find(id);
  // Each step of Infinite mints one token, whose id is the new generation. So these tokens must exist.
  if (!token && id > contract::first_generation(GameId::infinite) &&
      id <= game(GameId::infinite).value().generation)
    throw DamagedStore("token " + std::to_string(id) + " is missing");
  return token;
}

std::optional<GameId> StateStore::read(records::Starts /*kind*/, const Hash& board_hash) const {
  const std::optional<std::uint64_t> index = directory_.find(directory_name<records::Starts>(board_hash));
  return index ? std::optional(contract::creator_game(*index)) : std::nullopt;
}

std::uint64_t StateStore::creator_game_count() const { return directory_.find(game_count_name).value_or(0); }

std::vector<Account> StateStore::accounts_between(const Account& lowest, const Account& highest,
                                                  std::uint64_t count) const {
  std::vector<Account> accounts;
  for (const std::string& name : directory_.names_between(
           directory_name<records::Accounts>(lowest), directory_name<records::Accounts>(highest), count)) {
    if (const auto account = Account::from_raw(name.substr(1))) accounts.push_back(*account);
  }
  return accounts;
}

// The order in which rows are numbered is part of the stored format: the sender, then the owners of tokens,
// then the rest in key order.
std::uint64_t StateStore::write_unbuffered(const Account& sender, const contract::Changes& changes) {
  const contract::Diff& diff = changes.diff;
  RecordTable<records::Accounts>& accounts = table<records::Accounts>();
  const std::uint64_t sender_number = accounts.number_of(sender);
  if (diff.accounts.size() > 1) {
    for (const auto& [id, token] : diff.tokens) accounts.number_of(token.owner);
  }
  tables_.for_each_kind([&]<typename Kind>(Kind /*kind*/) {
    for (const auto& [key, value] : diff.*Kind::in_diff) table<Kind>().number_of(key);
  });
  tokens_.write(diff.tokens, first_minted_in(changes), sender, [&](const Account& owner) {
    return owner == sender ? sender_number : accounts.number_of(owner);
  });
  for (const auto& [account, keys] : diff.keys) keys_.write(account, keys);
  return sender_number;
}

void StateStore::write(const contract::Diff& diff) {
  tables_.for_each_kind([&]<typename Kind>(Kind /*kind*/) {
    for (const auto& [key, value] : diff.*Kind::in_diff) table<Kind>().write(key, value);
  });
  for (const auto& [id, game] : diff.games) {
    database_.run(
        "INSERT INTO games VALUES (?1, ?2, ?3, 0, 0, 0, ?4, ?5, ?6) "
        "ON CONFLICT (game) DO UPDATE SET generation = ?4, board = ?5, checksum = ?6",
        id, game.owner ? std::optional(table<records::Accounts>().number_of(*game.owner)) : std::nullopt,
        protocol_spelling(game.rule), game.generation, Blob{contract::pack(game.board)},
        checksum_of(id, game));
  }
  for (const auto& [hash, id] : diff.starts)
    directory_.put(directory_name<records::Starts>(hash), static_cast<std::uint64_t>(id));
  if (!diff.starts.empty()) directory_.put(game_count_name, creator_game_count() + diff.starts.size());
}

}  // namespace ledger
