#include "contract/entry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "contract/base/limits.hpp"

namespace contract {
namespace {

/// Checks an entry's calls against each other and against its events, with an overload for each call.
class CallChecker {
 public:
  explicit CallChecker(const Entry& entry)
      : sender_(entry.transaction.body.sender), index_(entry.receipt.index), events_(entry.receipt.events) {}

  Result<void> operator()(const Evolve& call) {
    const Event* event = take(*call.event);
    if (event == nullptr || event->game != call.game || event->generation <= first_generation(call.game) ||
        !may_be_at(call.game, event->generation - 1)) {
      return wrong_event();
    }
    generations_[call.game] = event->generation;
    return {};
  }

  Result<void> operator()(const GiveLife& call) {
    if (sent_away_.contains(call.token)) return no_longer_held(call.token);
    if (!used_.insert(call.token).second)
      return refuse(Code::token_used, fmt::format("token {} is used twice", call.token));
    if (std::max(call.row, call.col) >= std::uint64_t{limits::max_dim})
      return refuse(Code::out_of_range, "its cell is off the largest board");
    const Event* event = take(*call.event);
    if (event == nullptr || !may_be_at(GameId::infinite, event->generation)) return wrong_event();
    if (!revived_.emplace(event->generation, call.row, call.col).second)
      return refuse(Code::cell_alive, "its cell has just been given life");
    return {};
  }

  Result<void> operator()(const Spawn& call) {
    const int dim = std::clamp(static_cast<int>(call.rows.size()), limits::min_dim, limits::max_dim);
    const std::optional<life::Board> board = board_of(call.rows, dim);
    if (!board) return refuse(Code::bad_board, "its rows are not a board of any ledger");
    const Hash start = hash_of(*board);
    if (!starts_.insert(start).second) return refuse(Code::duplicate_game, "its board is spawned twice");
    const Event* event = take(*call.event);
    if (event == nullptr || event->board_hash != start || !generations_.emplace(event->game, 0).second)
      return wrong_event();
    if (event->claimed.has_value() != call.salt.has_value() || event->claimed == 0U ||
        event->claimed > index_)
      return wrong_event();
    return {};
  }

  Result<void> operator()(const Expect& call) {
    if (may_be_at(call.game, call.generation)) return {};
    return refuse(Code::stale_board, "an earlier call has its game at another generation");
  }

  Result<void> operator()(const SendToken& call) {
    if (sent_away_.contains(call.token)) return no_longer_held(call.token);
    if (call.to != sender_) sent_away_.insert(call.token);
    return {};
  }

  Result<void> operator()(const SendCredits& call) const {
    if (call.amount == 0) return refuse(Code::out_of_range, "it sends no credits");
    return {};
  }

  Result<void> operator()(const Grant& call) {
    if (!has_prime_order(call.key)) return refuse(Code::bad_key, "its key is not of prime order");
    revoked_.erase(call.key);
    granted_.insert(call.key);
    // The signer is one more key.
    if (granted_.size() >= limits::account_keys)
      return refuse(Code::too_many_keys, "it grants too many keys");
    return {};
  }

  Result<void> operator()(const Revoke& call) {
    granted_.erase(call.key);
    if (!revoked_.insert(call.key).second) return refuse(Code::unknown_key, "its key has just been revoked");
    return {};
  }

  Result<void> operator()(const Claim& /*call*/) const { return {}; }

  [[nodiscard]] bool has_events_left() const { return !events_.empty(); }

 private:
  static tl::unexpected<Refusal> wrong_event() {
    return refuse(Code::wrong_events, "its event is missing, or cannot be that call's");
  }
  static tl::unexpected<Refusal> no_longer_held(TokenId token) {
    return refuse(Code::not_token_owner, fmt::format("token {} has just been sent away", token));
  }

  /// The next event, if it is of that kind.
  const Event* take(Event::Kind kind) {
    if (events_.empty() || events_.front().kind != kind) return nullptr;
    return std::exchange(events_, events_.subspan(1)).data();
  }

  /// The first call or event that gives a game's generation is taken as true.
  bool may_be_at(GameId game, std::uint64_t generation) {
    return generations_.try_emplace(game, generation).first->second == generation;
  }

  Account sender_;
  std::uint64_t index_;
  std::span<const Event> events_;
  std::map<GameId, std::uint64_t> generations_;
  std::set<TokenId> used_;
  std::set<TokenId> sent_away_;
  std::set<Hash> starts_;
  std::set<PublicKey> granted_;
  std::set<PublicKey> revoked_;
  /// Generation, row and column.
  std::set<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>> revived_;
};

}  // namespace

Result<void> check_lone_entry(const Entry& entry) {
  const Transaction& body = entry.transaction.body;
  if (const auto verified = verify(entry.transaction, body.ledger); !verified)
    return refuse(verified.error());
  if (Result<void> in_time = check_expiry(body, entry.receipt.time_ms); !in_time) return in_time;
  CallChecker checker(entry);
  // The entry does not show the signer's role, but one role must permit all of its calls.
  std::vector roles = {KeyRole::owner, KeyRole::full, KeyRole::play};
  for (std::size_t position = 0; position < body.calls.size(); ++position) {
    const Call& call = body.calls[position];
    std::erase_if(roles, [&](KeyRole role) { return !check_permission(call, body.signing_key(), role); });
    Result<void> legal = roles.empty()
                             ? refuse(Code::not_allowed, "no role permits it and the calls before it")
                             : std::visit(checker, call);
    if (!legal) {
      legal.error().call = position;
      return legal;
    }
  }
  if (checker.has_events_left()) return refuse(Code::wrong_events, "it has an event that no call made");
  return {};
}

}  // namespace contract
