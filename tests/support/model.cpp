#include "tests/support/model.hpp"

#include <algorithm>

#include "tests/support/naive_life.hpp"

namespace support {
namespace {

using namespace ledger::vocabulary;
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
    if (model.game_started_from(naive_hash(*board))) return Code::duplicate_game;
    if (model.credits(sender) < model.settings.spawn_cost) return Code::insufficient_credits;
    model.balances[sender] -= model.settings.spawn_cost;
    const GameId id = contract::creator_game(model.starts.size());
    model.games.emplace(id, contract::Game{call.rule, 0, *board, sender});
    model.starts.push_back(naive_hash(*board));
    announce(Event::Kind::spawned, id);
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
};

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

Model::Model(const contract::Parameters& chosen) : settings(chosen) {
  const life::Board acorn = board_from(acorn_rows(chosen.dim), chosen.dim).value();
  games.emplace(GameId::infinite, contract::Game{{}, 1, acorn});
  games.emplace(contract::creator_game(0), contract::Game{{}, 0, acorn});
  starts.push_back(naive_hash(acorn));
}

Result<std::vector<Event>> Model::run(const Account& sender, const std::vector<Call>& calls) {
  Model trial = *this;
  Rules rules{trial, sender, {}};
  for (std::size_t position = 0; position < calls.size(); ++position) {
    if (const Outcome code = std::visit(rules, calls[position]))
      return refuse({.code = *code, .call = position});
  }
  *this = trial;
  return rules.events;
}

Result<std::vector<Event>> Model::apply(const ledger::Transaction& transaction, std::uint64_t time_ms) {
  const std::uint64_t expected = nonce(transaction.sender);
  if (transaction.nonce != expected) return refuse({.code = Code::bad_nonce, .expected_nonce = expected});
  if (transaction.expires_ms && time_ms > *transaction.expires_ms) return refuse({.code = Code::expired});
  auto events = run(transaction.sender, transaction.calls);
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

Call CallMaker::call(const Model& model, const Account& sender) {
  const auto dim = static_cast<std::uint64_t>(model.settings.dim);
  const Account& to = accounts_[below(accounts_.size())];
  const std::uint64_t kind = below(12);
  if (kind < 6) return contract::Evolve{game(model)};
  if (kind < 8) return contract::GiveLife{token(model, sender), below(dim + 1), below(dim + 1)};
  if (kind == 8) return spawn(model.settings.dim);
  if (kind == 9) return expect(model);
  if (kind == 10) return contract::SendToken{token(model, sender), to};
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

}  // namespace support
