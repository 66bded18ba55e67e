#include "contract/transition.hpp"

#include <fmt/core.h>

#include "contract/base/limits.hpp"
#include "contract/claim.hpp"
#include "contract/life/step.hpp"
#include "contract/state_view.hpp"

namespace contract {
namespace {

/// Runs one transaction's calls, each on the changes of those before it. There is an overload with the rules
/// of each call. It changes every record but accounts; `run` applies the call's effect on balances.
class Execution {
 public:
  Execution(const StateView& state, const Account& sender, const Holdings& holdings, std::uint64_t index)
      : state_(&state),
        parameters_(state.parameters()),
        sender_(sender),
        index_(index),
        own_(state_.diff.accounts[sender] = holdings) {}

  Result<Changes> run(std::span<const Call> calls, const PublicKey& signer, KeyRole role) && {
    effects_.reserve(calls.size());
    for (std::size_t position = 0; position < calls.size(); ++position) {
      Result<void> done = check_permission(calls[position], signer, role);
      if (done) done = std::visit(*this, calls[position]);
      if (!done) {
        done.error().call = position;
        return refuse(std::move(done.error()));
      }
      const BalanceEffect effect = balance_effect_of(calls[position]);
      effect.apply_to(own_, parameters_);
      if (effect.transfer) effect.transfer->add_to(edit(effect.transfer->to));
    }
    return Changes{std::move(state_.diff), std::move(effects_)};
  }

  Result<void> operator()(const Evolve& call) {
    Game* const game = edit(call.game);
    if (game == nullptr) return unknown_game(call.game);

    game->board = life::step(game->board, game->rule);
    game->generation += 1;
    if (call.game == GameId::infinite)
      state_.diff.tokens.insert(state_.diff.tokens.end(), {game->generation, {.owner = sender_}});
    add_event(*call.event, call.game, *game);
    return {};
  }

  Result<void> operator()(const GiveLife& call) {
    const Result<Token> token = senders_token(call.token);
    if (!token) return refuse(token.error());
    if (token->used) {
      return refuse(Code::token_used, fmt::format("token {} is used up", call.token),
                    "evolve Infinite to earn another");
    }
    const auto dim = static_cast<std::uint64_t>(parameters_.dim);
    if (call.row >= dim || call.col >= dim) {
      return refuse(Code::out_of_range, fmt::format("row {}, column {} is off the board", call.row, call.col),
                    fmt::format("both go from 0 to {}", dim - 1));
    }
    Game& game = *edit(GameId::infinite);
    const life::Cell cell{.x = static_cast<int>(call.col), .y = static_cast<int>(call.row)};
    if (game.board.alive(cell)) {
      return refuse(Code::cell_alive, fmt::format("row {}, column {} is already alive", call.row, call.col),
                    "choose a dead cell");
    }

    game.board.set(cell);
    state_.diff.tokens[call.token] = {.owner = sender_, .used = true};
    add_event(*call.event, GameId::infinite, game, call);
    return {};
  }

  Result<void> operator()(const Spawn& call) {
    std::optional<life::Board> board = board_of(call.rows, parameters_.dim);
    if (!board) {
      return refuse(Code::bad_board,
                    fmt::format("a board here is {0} rows, each below 2^{0}", parameters_.dim));
    }
    std::optional<std::uint64_t> claimed;
    if (call.salt) {
      claimed = state_.find<records::Claims>(sha256({claim_text(sender_, *call.salt, call.rule, *board)}));
      if (!claimed)
        return refuse(Code::unknown_claim, "no claim matches this sender, salt, rule and start",
                      "claim it first");
    }
    const Hash start = hash_of(*board);
    if (const std::optional<GameId> earlier = state_.game_started_from(start)) {
      return refuse(Code::duplicate_game, fmt::format("game {} began with this board", to_string(*earlier)),
                    "find a start of your own");
    }
    if (Result<void> paid = require_credits("a spawn", parameters_.spawn_cost); !paid) return paid;

    const GameId id = creator_game(state_.creator_game_count());
    state_.diff.starts[start] = id;
    state_.diff.games.emplace(id, Game{.rule = call.rule, .board = std::move(*board), .owner = sender_});
    add_event(*call.event, id, *edit(id));
    effects_.back().event.claimed = claimed;
    return {};
  }

  Result<void> operator()(const Expect& call) const {
    const std::optional<Game> game = state_.game(call.game);
    if (!game) return unknown_game(call.game);
    if (game->generation != call.generation) {
      return refuse(Code::stale_board,
                    fmt::format("the board is at generation {}, not {}", game->generation, call.generation),
                    "look at it again");
    }
    if (call.board_hash && *call.board_hash != hash_of(game->board)) {
      return refuse(Code::stale_board,
                    fmt::format("generation {} has other cells than expected", call.generation),
                    "look at it again");
    }
    return {};
  }

  Result<void> operator()(const SendToken& call) {
    const Result<Token> token = senders_token(call.token);
    if (!token) return refuse(token.error());

    state_.diff.tokens[call.token] = {.owner = call.to, .used = token->used};
    if (!token->used) {
      own_.unused_tokens -= 1;
      edit(call.to).unused_tokens += 1;
    }
    return {};
  }

  Result<void> operator()(const SendCredits& call) const {
    if (call.amount == 0) return refuse(Code::out_of_range, "send at least 1 credit");
    return require_credits("this transfer", call.amount);
  }

  Result<void> operator()(const Grant& call) {
    if (!has_prime_order(call.key))
      return refuse(Code::bad_key, call.key.hex() + " is not an Ed25519 key of prime order",
                    "check that it is copied exactly");
    KeyList& keys = edit_keys();
    keys[call.key] = {call.role, call.until};
    if (keys.size() <= limits::account_keys) return {};
    return refuse(Code::too_many_keys,
                  fmt::format("an account has at most {} keys, including expired ones", limits::account_keys),
                  "revoke one first");
  }

  Result<void> operator()(const Revoke& call) {
    if (edit_keys().erase(call.key) > 0) return {};
    return refuse(Code::unknown_key, call.key.hex() + " is not one of the account's keys");
  }

  Result<void> operator()(const Claim& call) {
    if (!state_.find<records::Claims>(call.hash)) state_.diff.claims[call.hash] = index_;
    return {};
  }

 private:
  static tl::unexpected<Refusal> unknown_game(GameId id) {
    return refuse(Code::unknown_game, "there is no game " + to_string(id), "choose one that exists");
  }

  [[nodiscard]] Result<void> require_credits(std::string_view what, std::uint64_t cost) const {
    if (own_.credits >= cost) return {};
    const std::uint64_t missing = cost - own_.credits;
    return refuse({.code = Code::insufficient_credits,
                   .detail = fmt::format("{} costs {} credit{} and you have {}", what, cost,
                                         cost == 1 ? "" : "s", own_.credits),
                   .advice = fmt::format("earn {} by evolving a Creator game", missing),
                   .missing_credits = missing});
  }

  [[nodiscard]] Result<Token> senders_token(TokenId id) const {
    const std::optional<Token> token = state_.token(id);
    if (!token)
      return refuse(Code::unknown_token, fmt::format("there is no token {}", id),
                    "evolve Infinite to earn one");
    if (token->owner != sender_)
      return refuse(Code::not_token_owner, fmt::format("token {} is another account's", id),
                    "use one of your own");
    return *token;
  }

  Holdings& edit(const Account& account) {
    return state_.diff.accounts.try_emplace(account, state_.holdings(account)).first->second;
  }

  KeyList& edit_keys() { return state_.diff.keys.try_emplace(sender_, state_.keys(sender_)).first->second; }

  /// Null if there is no such game.
  Game* edit(GameId id) {
    auto& changed = state_.diff.games;
    if (const auto found = changed.find(id); found != changed.end()) return &found->second;
    std::optional<Game> game = state_.game(id);
    return game ? &changed.emplace(id, std::move(*game)).first->second : nullptr;
  }

  void add_event(Event::Kind kind, GameId id, const Game& game, const GiveLife& revival = {}) {
    effects_.push_back({{kind, id, game.generation, hash_of(game.board)}, game.board, revival});
  }

  Overlay state_;
  const Parameters parameters_;
  const Account& sender_;
  const std::uint64_t index_;
  /// The sender's holdings, within the diff.
  Holdings& own_;
  std::vector<Effect> effects_;
};

}  // namespace

Result<Changes> transition(const StateView& state, const Transaction& transaction, const Place& place) {
  const Result<KeyRole> role = role_of(state, transaction.sender, transaction.signing_key(), place.time_ms);
  if (!role) return refuse(role.error());
  Holdings sender = state.holdings(transaction.sender);
  if (transaction.nonce != sender.nonce) {
    return refuse({.code = Code::bad_nonce,
                   .detail = fmt::format("the nonce is {}, but the sender's next is {}", transaction.nonce,
                                         sender.nonce),
                   .advice = "sign it with that",
                   .expected_nonce = sender.nonce});
  }
  if (const Result<void> in_time = check_expiry(transaction, place.time_ms); !in_time)
    return refuse(in_time.error());

  sender.nonce += 1;
  return Execution(state, transaction.sender, sender, place.index)
      .run(transaction.calls, transaction.signing_key(), *role);
}

Result<KeyRole> role_of(const StateView& state, const Account& account, const PublicKey& key,
                        std::uint64_t time_ms) {
  const KeyList keys = state.keys(account);
  const auto found = keys.find(key);
  if (found == keys.end()) {
    return refuse(
        Code::bad_signer,
        fmt::format("key {} is not one of the account's keys: it was revoked, or never granted", key.hex()),
        "sign with one that is");
  }
  const KeyRights& rights = found->second;
  if (!rights.has_expired(time_ms)) return rights.role;
  return refuse(Code::bad_signer,
                fmt::format("key {} expired at {} and the node's clock says {}", key.hex(),
                            rights.until.value(), time_ms),
                "an owner key can grant it again");
}

Result<void> check_permission(const Call& call, const PublicKey& signer, KeyRole role) {
  const auto* grant = std::get_if<Grant>(&call);
  const auto* revoke = std::get_if<Revoke>(&call);
  const bool names_signer =
      (grant != nullptr && grant->key == signer) || (revoke != nullptr && revoke->key == signer);
  if (role == KeyRole::owner) {
    if (!names_signer) return {};
    return refuse(Code::not_allowed, "an owner key cannot grant or revoke itself",
                  "sign with another owner key");
  }
  if (grant != nullptr || (revoke != nullptr && !names_signer)) {
    return refuse(Code::not_allowed,
                  fmt::format("a {} key cannot grant a key, or revoke any but itself", name_of(role)),
                  "sign with an owner key");
  }
  if (role == KeyRole::play && balance_effect_of(call).transfer)
    return refuse(Code::not_allowed, "a play key cannot send tokens or credits",
                  "sign with a full or an owner key");
  return {};
}

Result<void> check_expiry(const Transaction& transaction, std::uint64_t time_ms) {
  if (!transaction.expires_ms || time_ms <= *transaction.expires_ms) return {};
  return refuse(
      Code::expired,
      fmt::format("it expired at {} and the node's clock says {}", *transaction.expires_ms, time_ms),
      "sign it with a later time");
}

Diff genesis_state(int dim) {
  life::Board acorn(dim, dim);
  int y = 3 * dim / 8;
  for (const std::uint64_t row : {32, 8, 103}) acorn.row(y++).front() = row;

  Diff state{.starts = {{hash_of(acorn), creator_game(0)}}};
  for (const GameId id : {GameId::infinite, creator_game(0)})
    state.games.emplace(id, Game{.generation = first_generation(id), .board = acorn});
  return state;
}

}  // namespace contract
