#include "tests/support/model.hpp"

#include <algorithm>

#include "tests/support/naive_life.hpp"

namespace support {
namespace {

using namespace ledger::vocabulary;
using contract::KeyRole;
using Outcome = std::optional<Code>;

bool bit_of(const contract::Row& row, int bit) {
  return (row.words.at(static_cast<std::size_t>(bit / 64)) >> (bit % 64) & 1) != 0;
}

std::optional<life::Board> board_from(const std::vector<contract::Row>& rows, int dim) {
  if (std::ssize(rows) != dim) return std::nullopt;
  life::Board board(dim, dim);
  for (int y = 0; y < dim; ++y) {
    for (int bit = 0; bit < 256; ++bit) {
      if (!bit_of(rows[static_cast<std::size_t>(y)], bit)) continue;
      if (bit >= dim) return std::nullopt;
      board.set({dim - 1 - bit, y});
    }
  }
  return board;
}

std::vector<contract::Row> acorn_rows(int dim) {
  std::vector<contract::Row> rows(static_cast<std::size_t>(dim));
  auto y = static_cast<std::size_t>(3 * dim / 8);
  for (const std::uint64_t row : {32, 8, 103}) rows[y++] = {{row}};
  return rows;
}

template <typename Map>
std::optional<typename Map::mapped_type> value_in(const Map& map, const typename Map::key_type& key) {
  return map.contains(key) ? std::optional(map.at(key)) : std::nullopt;
}

/// The protocol's table of calls, row by row.
struct Rules {
  Model& model;
  Account sender;
  std::vector<Event> events;

  static bool permits(KeyRole role, const ledger::PublicKey& signer, const Call& call) {
    if (const auto* grant = std::get_if<contract::Grant>(&call))
      return role == KeyRole::owner && grant->key != signer;
    if (const auto* revoke = std::get_if<contract::Revoke>(&call))
      return (role == KeyRole::owner) != (revoke->key == signer);
    return role != KeyRole::play || !name_of(call).starts_with("send_");
  }

  void announce(Event::Kind kind, GameId id) {
    const contract::Game& game = model.games.at(id);
    events.push_back({kind, id, game.generation, naive_hash(game.board)});
  }

  Outcome operator()(const contract::Evolve& call) {
    if (!model.games.contains(call.game)) return Code::unknown_game;
    contract::Game& game = model.games.at(call.game);
    game.board = naive_step(game.board, game.rule);
    ++game.generation;
    if (call.game == GameId::infinite) model.tokens[game.generation] = {sender, false};
    if (call.game != GameId::infinite) ++model.balances[sender];
    announce(Event::Kind::evolved, call.game);
    return {};
  }

  Outcome operator()(const contract::GiveLife& call) {
    if (!model.tokens.contains(call.token)) return Code::unknown_token;
    contract::Token& token = model.tokens.at(call.token);
    if (token.owner != sender) return Code::not_token_owner;
    if (token.used) return Code::token_used;
    if (std::cmp_greater_equal(std::max(call.row, call.col), model.settings.dim)) return Code::out_of_range;
    life::Board& board = model.games.at(GameId::infinite).board;
    const life::Cell cell{static_cast<int>(call.col), static_cast<int>(call.row)};
    if (board.alive(cell)) return Code::cell_alive;
    board.set(cell);
    token.used = true;
    announce(Event::Kind::revived, GameId::infinite);
    return {};
  }

  Outcome operator()(const contract::Spawn& call) {
    const std::optional<life::Board> board = board_from(call.rows, model.settings.dim);
    if (!board) return Code::bad_board;
    const auto claimed = call.salt ? value_in(model.claims, naive_claim(sender, call)) : std::nullopt;
    if (call.salt && !claimed) return Code::unknown_claim;
    if (model.game_started_from(naive_hash(*board))) return Code::duplicate_game;
    if (model.credits(sender) < model.settings.spawn_cost) return Code::insufficient_credits;
    model.balances[sender] -= model.settings.spawn_cost;
    const GameId id = contract::creator_game(model.starts.size());
    model.games.emplace(id, contract::Game{call.rule, 0, *board, sender});
    model.starts.push_back(naive_hash(*board));
    announce(Event::Kind::spawned, id);
    events.back().claimed = claimed;
    return {};
  }

  Outcome operator()(const contract::Expect& call) const {
    if (!model.games.contains(call.game)) return Code::unknown_game;
    const contract::Game& game = model.games.at(call.game);
    if (game.generation != call.generation) return Code::stale_board;
    if (call.board_hash && call.board_hash != naive_hash(game.board)) return Code::stale_board;
    return {};
  }

  Outcome operator()(const contract::SendToken& call) {
    if (!model.tokens.contains(call.token)) return Code::unknown_token;
    if (model.tokens.at(call.token).owner != sender) return Code::not_token_owner;
    model.tokens.at(call.token).owner = call.to;
    return {};
  }

  Outcome operator()(const contract::SendCredits& call) {
    if (call.amount == 0) return Code::out_of_range;
    if (model.credits(sender) < call.amount) return Code::insufficient_credits;
    model.balances[sender] -= call.amount;
    model.balances[call.to] += call.amount;
    return {};
  }

  Outcome operator()(const contract::Grant& call) {
    contract::KeyList keys = model.keys(sender);
    if (!contract::has_prime_order(call.key)) return Code::bad_key;
    if (!keys.contains(call.key) && keys.size() == 16) return Code::too_many_keys;
    keys[call.key] = {call.role, call.until};
    model.key_lists[sender] = keys;
    return {};
  }

  Outcome operator()(const contract::Revoke& call) {
    contract::KeyList keys = model.keys(sender);
    if (keys.erase(call.key) == 0) return Code::unknown_key;
    model.key_lists[sender] = keys;
    return {};
  }

  Outcome operator()(const contract::Claim& call) {
    model.claims.emplace(call.hash, model.size);
    return {};
  }
};

/// The keys that `CallMaker` grants.
const std::vector<ledger::SigningKey>& device_keys() {
  static const auto keys = [] {
    std::vector<ledger::SigningKey> made;
    for (std::uint64_t seed = 9000; seed < 9006; ++seed) made.push_back(key_from(seed));
    return made;
  }();
  return keys;
}

}  // namespace

Hash naive_hash(const life::Board& board) {
  std::string bytes;
  for (int y = 0; y < board.height(); ++y) {
    int byte = 0;
    for (int x = 0; x < board.width(); ++x) {
      byte = 2 * byte + (board.alive({x, y}) ? 1 : 0);
      if ((board.width() - 1 - x) % 8 == 0) bytes += static_cast<char>(std::exchange(byte, 0));
    }
  }
  return contract::sha256({bytes});
}

life::Board naive_least_shift(const life::Board& board) {
  const int dim = board.width();
  const auto alive = [&](life::Cell shift, int cell) {
    return board.alive({(cell % dim + shift.x) % dim, (cell / dim + shift.y) % dim});
  };
  life::Cell best;
  for (int place = 0; place < dim * dim; ++place) {
    const life::Cell shift{place % dim, place / dim};
    int cell = 0;
    while (cell < dim * dim && alive(shift, cell) == alive(best, cell)) ++cell;
    if (cell < dim * dim && !alive(shift, cell)) best = shift;
  }
  life::Board least(dim, dim);
  for (int cell = 0; cell < dim * dim; ++cell) least.set({cell % dim, cell / dim}, alive(best, cell));
  return least;
}

Hash naive_claim(const Account& sender, const contract::Spawn& spawn) {
  const life::Board start = board_from(spawn.rows, static_cast<int>(spawn.rows.size())).value();
  return contract::sha256({"lifeledger/2 claim\nsender ", sender.hex(), "\nsalt ", spawn.salt.value().hex(),
                           "\nrule ", protocol_spelling(spawn.rule), "\nstart ",
                           naive_hash(naive_least_shift(start)).hex(), "\n"});
}

Model::Model(const contract::Parameters& chosen) : settings(chosen) {
  const life::Board acorn = board_from(acorn_rows(chosen.dim), chosen.dim).value();
  games.emplace(GameId::infinite, contract::Game{{}, 1, acorn});
  games.emplace(contract::creator_game(0), contract::Game{{}, 0, acorn});
  starts.push_back(naive_hash(acorn));
}

Result<std::vector<Event>> Model::run(const Account& sender, const std::vector<Call>& calls,
                                      const std::optional<ledger::PublicKey>& signer) {
  const KeyRole role = keys(sender).at(signer.value_or(sender)).role;
  Model trial = *this;
  Rules rules{trial, sender, {}};
  for (std::size_t position = 0; position < calls.size(); ++position) {
    if (!Rules::permits(role, signer.value_or(sender), calls[position]))
      return refuse({.code = Code::not_allowed, .call = position});
    if (const Outcome code = std::visit(rules, calls[position]))
      return refuse({.code = *code, .call = position});
  }
  *this = trial;
  ++size;
  return rules.events;
}

Result<std::vector<Event>> Model::apply(const ledger::Transaction& transaction, std::uint64_t time_ms) {
  const auto rights = value_in(keys(transaction.sender), transaction.signer.value_or(transaction.sender));
  if (!rights || time_ms > rights->until.value_or(time_ms)) return refuse({.code = Code::bad_signer});
  const std::uint64_t expected = nonce(transaction.sender);
  if (transaction.nonce != expected) return refuse({.code = Code::bad_nonce, .expected_nonce = expected});
  if (transaction.expires_ms && time_ms > *transaction.expires_ms) return refuse({.code = Code::expired});
  auto events = run(transaction.sender, transaction.calls, transaction.signer);
  if (events) ++nonces[transaction.sender];
  return events;
}

std::uint64_t Model::nonce(const Account& account) const { return value_in(nonces, account).value_or(0); }
std::uint64_t Model::credits(const Account& account) const { return value_in(balances, account).value_or(0); }

void Model::look_up(const AnyLookup& lookup) const {
  std::visit([&](const auto& each) { each.found = read(each.kind, each.key); }, lookup);
}

contract::Holdings Model::read(records::Accounts /*kind*/, const Account& account) const {
  contract::Holdings counted{.nonce = nonce(account), .credits = credits(account)};
  for (const auto& [id, token] : tokens) {
    counted.tokens += token.owner == account ? 1 : 0;
    counted.unused_tokens += token.owner == account && !token.used ? 1 : 0;
  }
  for (const auto& [id, game] : games) counted.games += game.owner == account ? 1 : 0;
  return counted;
}

std::optional<contract::Game> Model::read(records::Games /*kind*/, GameId id) const {
  return value_in(games, id);
}
std::optional<contract::Token> Model::read(records::Tokens /*kind*/, TokenId id) const {
  return value_in(tokens, id);
}

std::optional<GameId> Model::read(records::Starts /*kind*/, const Hash& hash) const {
  const auto found = std::ranges::find(starts, hash);
  if (found == starts.end()) return std::nullopt;
  return contract::creator_game(static_cast<std::uint64_t>(found - starts.begin()));
}

std::optional<contract::KeyList> Model::read(records::Keys /*kind*/, const Account& account) const {
  return value_in(key_lists, account);
}
std::optional<std::uint64_t> Model::read(records::Claims /*kind*/, const Hash& hash) const {
  return value_in(claims, hash);
}

std::vector<Call> CallMaker::calls(const Model& model, const Account& sender) {
  std::vector<Call> made(below(2) == 0 ? 1 : 1 + below(4));
  for (Call& each : made) each = call(model, sender);
  return made;
}

std::vector<Call> CallMaker::legal_calls(const Model& model, const Account& sender) {
  while (true) {
    std::vector<Call> made = calls(model, sender);
    if (Model(model).run(sender, made)) return made;
  }
}

ledger::SignedTransaction CallMaker::transaction(const Model& model, const Player& sender) {
  ledger::Transaction body = sender.draft(calls(model, sender.account()));
  body.nonce = model.nonce(sender.account()) + (below(16) == 0 ? 1 : 0);
  if (below(10) == 0) body.expires_ms = below(2) == 0 ? 1 : contract::limits::max_number;
  const ledger::PublicKey chosen = key(model, sender.account());
  if (chosen == sender.account()) return ledger::sign(body, sender.key());
  body.signer = chosen;
  return ledger::sign(body, *std::ranges::find(device_keys(), chosen, &ledger::SigningKey::public_key));
}

Call CallMaker::call(const Model& model, const Account& sender) {
  const auto dim = static_cast<std::uint64_t>(model.settings.dim);
  const Account& to = accounts_[below(accounts_.size())];
  const std::uint64_t kind = below(16);
  if (kind < 6) return contract::Evolve{game(model)};
  if (kind < 8) return contract::GiveLife{token(model, sender), below(dim + 1), below(dim + 1)};
  if (kind == 8) return spawn(model.settings.dim);
  if (kind == 9) return expect(model);
  if (kind == 10) return contract::SendToken{token(model, sender), to};
  if (kind == 11) return grant(model, sender);
  if (kind == 12) return contract::Revoke{key(model, sender)};
  if (kind < 15) return claim_or_claimed_spawn(model.settings.dim, sender);
  return contract::SendCredits{below(model.credits(sender) + 2), to};
}

GameId CallMaker::game(const Model& model) {
  if (below(3) == 0) return GameId::infinite;
  return contract::creator_game(below(model.starts.size() + (below(8) == 0 ? 1 : 0)));
}

TokenId CallMaker::token(const Model& model, const Account& sender) {
  if (below(4) != 0) {
    for (const auto& [id, token] : model.tokens)
      if (token == contract::Token{sender, false}) return id;
  }
  return below(model.tokens.size() + 4);
}

contract::Spawn CallMaker::spawn(int dim) {
  constexpr std::array shapes{life::Neighbourhood::moore, life::Neighbourhood::hexagonal,
                              life::Neighbourhood::von_neumann};
  contract::Spawn made{.rule = {}, .rows = acorn_rows(dim)};
  if (below(2) == 0) {
    made.rule.neighbourhood = shapes.at(below(shapes.size()));
    made.rule.birth = static_cast<std::uint32_t>(below(2U << made.rule.neighbours()));
    made.rule.survival = static_cast<std::uint32_t>(below(2U << made.rule.neighbours()));
  }
  const auto side = static_cast<std::uint64_t>(dim);
  const auto set_in_some_row = [&](std::uint64_t bit) {
    made.rows[below(side)].words.at(bit / 64) |= std::uint64_t{1} << (bit % 64);
  };
  const std::uint64_t flaw = below(12);
  if (flaw == 0) return made;
  for (std::uint64_t cells = below(side * side / 2); cells > 0; --cells) set_in_some_row(below(side));
  if (flaw == 1) set_in_some_row(side);
  if (flaw == 2) made.rows.pop_back();
  return made;
}

contract::Expect CallMaker::expect(const Model& model) {
  contract::Expect made{.game = game(model)};
  if (const std::optional<contract::Game> known = model.game(made.game)) {
    made.generation = known->generation + (below(6) == 0 ? 1 : 0);
    if (below(2) == 0) made.board_hash = below(4) == 0 ? Hash{} : naive_hash(known->board);
  }
  return made;
}

/// Mostly one of the account's keys.
ledger::PublicKey CallMaker::key(const Model& model, const Account& sender) {
  const contract::KeyList keys = model.keys(sender);
  if (below(8) != 0) return std::next(keys.begin(), static_cast<std::ptrdiff_t>(below(keys.size())))->first;
  return below(3) == 0 ? sender : device_keys()[below(device_keys().size())].public_key();
}

contract::Grant CallMaker::grant(const Model& model, const Account& sender) {
  contract::Grant made{device_keys()[below(device_keys().size())].public_key(),
                       static_cast<KeyRole>(below(3))};
  if (below(4) == 0) made.key = below(3) == 0 ? ledger::PublicKey() : key(model, sender);
  // These times are long past or far ahead, so that the outcome does not depend on a node's clock.
  if (made.role != KeyRole::owner && below(2) == 0)
    made.until = below(4) == 0 ? 1 : contract::limits::max_number;
  return made;
}

/// There are only two starts, at any shift, so that a spawn often finds its claim.
Call CallMaker::claim_or_claimed_spawn(int dim, const Account& sender) {
  const auto side = static_cast<std::uint64_t>(dim);
  const int length = 2 + static_cast<int>(below(2));
  const life::Cell corner{static_cast<int>(below(side)), static_cast<int>(below(side))};
  life::Board start(dim, dim);
  for (int i = 0; i < length; ++i) start.set({(corner.x + i) % dim, corner.y});
  const contract::Spawn spawn{.rows = contract::rows_of(start), .salt = ledger::Salt{{7}}};
  return below(2) == 0 ? Call(spawn) : contract::Claim{naive_claim(sender, spawn)};
}

}  // namespace support
