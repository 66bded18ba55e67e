#include "contract/transition.hpp"

#include <fmt/core.h>

#include "contract/life/evolution.hpp"

namespace contract {
namespace {

/// One transaction's calls, run over the changes made so far. Each checks first, then cannot fail.
class Execution {
 public:
  Execution(const StateView& state, const Account& sender, Changes& changes)
      : state_(state), parameters_(state.parameters()), sender_(sender), changes_(changes) {}

  Result<void> operator()(const Evolve& call) {
    std::optional<Game> game = find_game(call.game);
    if (!game) return unknown_game(call.game);

    game->board = life::step(game->board, game->rule);
    game->generation += 1;
    if (call.game == GameId::infinite) {
      changes_.tokens[game->generation] = {.owner = sender_};
    } else {
      set_credits(sender_, credits(sender_) + 1);
    }
    publish(Event::Kind::evolved, call.game, std::move(*game));
    return {};
  }

  Result<void> operator()(const GiveLife& call) {
    const Result<Token> token = senders_token(call.token);
    if (!token) return refuse(token.error());
    if (token->used) {
      return refuse(Code::token_used,
                    fmt::format("token {} is used up; evolve Infinite to earn another", call.token));
    }
    const auto dim = static_cast<std::uint64_t>(parameters_.dim);
    if (call.row >= dim || call.col >= dim) {
      return refuse(Code::out_of_range,
                    fmt::format("row {}, column {} is off the board; both go from 0 to {}", call.row,
                                call.col, dim - 1));
    }
    Game game = find_game(GameId::infinite).value();
    const life::Cell cell{.x = static_cast<int>(call.col), .y = static_cast<int>(call.row)};
    if (game.board.alive(cell)) {
      return refuse(Code::cell_alive, fmt::format("row {}, column {} is already alive; choose a dead cell",
                                                  call.row, call.col));
    }

    game.board.set(cell);
    changes_.tokens[call.token] = {.owner = sender_, .used = true};
    publish(Event::Kind::revived, GameId::infinite, std::move(game), call);
    return {};
  }

  Result<void> operator()(const Spawn& call) {
    std::optional<life::Board> board = board_of(call.rows, parameters_.dim);
    if (!board) {
      return refuse(Code::bad_board,
                    fmt::format("a board here is {0} rows, each below 2^{0}", parameters_.dim));
    }
    const Hash start = hash_of(*board);
    if (const std::optional<GameId> twin = game_started_from(start)) {
      return refuse(Code::duplicate_game,
                    fmt::format("game {} began with this board; change or move a cell", to_string(*twin)));
    }
    const std::uint64_t balance = credits(sender_);
    if (balance < parameters_.spawn_cost) return short_of_credits("a spawn", parameters_.spawn_cost, balance);

    const GameId id = creator_game(state_.creator_game_count() + starts_.size());
    starts_[start] = id;
    set_credits(sender_, balance - parameters_.spawn_cost);
    publish(Event::Kind::spawned, id, {.rule = call.rule, .generation = 0, .board = std::move(*board)});
    return {};
  }

  Result<void> operator()(const Expect& call) const {
    const std::optional<Game> game = find_game(call.game);
    if (!game) return unknown_game(call.game);
    if (game->generation != call.generation) {
      return refuse(Code::stale_board, fmt::format("the board is at generation {}, not {}; look at it again",
                                                   game->generation, call.generation));
    }
    if (call.board_hash && *call.board_hash != hash_of(game->board)) {
      return refuse(
          Code::stale_board,
          fmt::format("generation {} has other cells than expected; look at it again", call.generation));
    }
    return {};
  }

  Result<void> operator()(const SendToken& call) {
    const Result<Token> token = senders_token(call.token);
    if (!token) return refuse(token.error());

    changes_.tokens[call.token] = {.owner = call.to, .used = token->used};
    return {};
  }

  Result<void> operator()(const SendCredits& call) {
    if (call.amount == 0) return refuse(Code::out_of_range, "send at least 1 credit");
    const std::uint64_t balance = credits(sender_);
    if (balance < call.amount) return short_of_credits("this transfer", call.amount, balance);

    set_credits(sender_, balance - call.amount);
    set_credits(call.to, credits(call.to) + call.amount);
    return {};
  }

 private:
  static tl::unexpected<Refusal> unknown_game(GameId id) {
    return refuse(Code::unknown_game,
                  fmt::format("there is no game {}; choose one that exists", to_string(id)));
  }

  static tl::unexpected<Refusal> short_of_credits(std::string_view what, std::uint64_t cost,
                                                  std::uint64_t balance) {
    return refuse(Code::insufficient_credits,
                  fmt::format("{} costs {} credit{} and you have {}; earn {} by evolving a Creator game",
                              what, cost, cost == 1 ? "" : "s", balance, cost - balance));
  }

  [[nodiscard]] std::optional<Game> find_game(GameId id) const {
    const auto changed = changes_.games.find(id);
    return changed != changes_.games.end() ? changed->second : state_.game(id);
  }

  [[nodiscard]] std::optional<GameId> game_started_from(const Hash& start) const {
    const auto spawned = starts_.find(start);
    return spawned != starts_.end() ? spawned->second : state_.game_started_from(start);
  }

  [[nodiscard]] Result<Token> senders_token(TokenId id) const {
    const auto changed = changes_.tokens.find(id);
    const std::optional<Token> token = changed != changes_.tokens.end() ? changed->second : state_.token(id);
    if (!token) {
      return refuse(Code::unknown_token,
                    fmt::format("there is no token {}; evolve Infinite to earn one", id));
    }
    if (token->owner != sender_) {
      return refuse(Code::not_token_owner,
                    fmt::format("token {} is another account's; use one of your own", id));
    }
    return *token;
  }

  [[nodiscard]] std::uint64_t credits(const Account& account) const {
    const auto changed = changes_.credits.find(account);
    return changed != changes_.credits.end() ? changed->second : state_.credits(account);
  }

  void set_credits(const Account& account, std::uint64_t balance) { changes_.credits[account] = balance; }

  void publish(Event::Kind kind, GameId id, Game game, const GiveLife& revival = {}) {
    changes_.effects.push_back({{kind, id, game.generation, hash_of(game.board)}, game.board, revival});
    changes_.games.insert_or_assign(id, std::move(game));
  }

  const StateView& state_;
  const Parameters parameters_;
  const Account& sender_;
  Changes& changes_;
  std::map<Hash, GameId> starts_;
};

}  // namespace

std::map<GameId, Game> genesis_games(int dim) {
  life::Board acorn(dim, dim);
  int y = 3 * dim / 8;
  for (const std::uint64_t row : {32, 8, 103}) acorn.row(y++).front() = row;

  std::map<GameId, Game> games;
  for (const GameId id : {GameId::infinite, creator_game(0)})
    games.emplace(id, Game{{}, first_generation(id), acorn});
  return games;
}

Hash hash_of(const life::Board& board) { return sha256({pack(board)}); }

Result<Changes> execute(const StateView& state, const Account& sender, std::span<const Call> calls) {
  Changes changes;
  changes.effects.reserve(calls.size());
  Execution execution(state, sender, changes);
  for (std::size_t position = 0; position < calls.size(); ++position) {
    if (Result<void> done = std::visit(execution, calls[position]); !done) {
      done.error().call = position;
      return refuse(std::move(done.error()));
    }
  }
  return changes;
}

}  // namespace contract
