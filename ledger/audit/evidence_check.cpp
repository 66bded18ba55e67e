#include "ledger/audit/evidence_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "ledger/format/lineage.hpp"
#include "ledger/replay/replay.hpp"

namespace ledger {
namespace {

using Weighed = tl::expected<EvidenceResult, std::string>;

/// Goes through an entry's calls, knowing of the state only what the entry itself has said so far.
class BlindReplay {
 public:
  explicit BlindReplay(const Entry& entry)
      : sender_(entry.transaction.body.sender), events_(entry.receipt.events) {}

  Result<void> operator()(const contract::Evolve& call) {
    const Event* event = take(Event::Kind::evolved);
    if (event == nullptr || event->game != call.game ||
        event->generation <= contract::first_generation(call.game) ||
        !may_be_at(call.game, event->generation - 1)) {
      return wrong_event();
    }
    generations_[call.game] = event->generation;
    return {};
  }

  Result<void> operator()(const contract::GiveLife& call) {
    if (sent_away_.contains(call.token)) return no_longer_held(call.token);
    if (!used_.insert(call.token).second)
      return refuse(Code::token_used, fmt::format("token {} is used twice", call.token));
    if (std::max(call.row, call.col) >= std::uint64_t{limits::max_dim})
      return refuse(Code::out_of_range, "its cell is off the largest board");
    const Event* event = take(Event::Kind::revived);
    if (event == nullptr || !may_be_at(GameId::infinite, event->generation)) return wrong_event();
    if (!revived_.emplace(event->generation, call.row, call.col).second)
      return refuse(Code::cell_alive, "its cell has just been given life");
    return {};
  }

  Result<void> operator()(const contract::Spawn& call) {
    const int dim = std::clamp(static_cast<int>(call.rows.size()), limits::min_dim, limits::max_dim);
    const std::optional<life::Board> board = contract::board_of(call.rows, dim);
    if (!board) return refuse(Code::bad_board, "its rows are not a board of any ledger");
    const Hash start = contract::hash_of(*board);
    if (!starts_.insert(start).second) return refuse(Code::duplicate_game, "its board is spawned twice");
    const Event* event = take(Event::Kind::spawned);
    if (event == nullptr || event->board_hash != start || !generations_.emplace(event->game, 0).second)
      return wrong_event();
    return {};
  }

  Result<void> operator()(const contract::Expect& call) {
    if (may_be_at(call.game, call.generation)) return {};
    return refuse(Code::stale_board, "an earlier call has its game at another generation");
  }

  Result<void> operator()(const contract::SendToken& call) {
    if (sent_away_.contains(call.token)) return no_longer_held(call.token);
    if (call.to != sender_) sent_away_.insert(call.token);
    return {};
  }

  Result<void> operator()(const contract::SendCredits& call) const {
    if (call.amount == 0) return refuse(Code::out_of_range, "it sends no credits");
    return {};
  }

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

  /// The first word on a game's generation is believed.
  bool may_be_at(GameId game, std::uint64_t generation) {
    return generations_.try_emplace(game, generation).first->second == generation;
  }

  Account sender_;
  std::span<const Event> events_;
  std::map<GameId, std::uint64_t> generations_;
  std::set<TokenId> used_;
  std::set<TokenId> sent_away_;
  std::set<Hash> starts_;
  /// Generation, row and column.
  std::set<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>> revived_;
};

Result<void> check_alone(const Entry& entry) {
  const Transaction& body = entry.transaction.body;
  if (const auto verified = verify(entry.transaction, body.ledger); !verified)
    return refuse(verified.error());
  if (body.expires_ms && entry.receipt.time_ms > *body.expires_ms)
    return refuse(Code::expired, fmt::format("it expired at {}, and was logged at {}", *body.expires_ms,
                                             entry.receipt.time_ms));
  BlindReplay replay(entry);
  for (std::size_t position = 0; position < body.calls.size(); ++position) {
    if (Result<void> legal = std::visit(replay, body.calls[position]); !legal) {
      legal.error().call = position;
      return legal;
    }
  }
  if (replay.has_events_left()) return refuse(Code::wrong_events, "it has an event that no call made");
  return {};
}

Weighed weigh_exhibit(const Proof& proof, const VerifierKey& key) {
  const auto checkpoint = proof.check(key);
  if (!checkpoint) return tl::make_unexpected(checkpoint.error());
  const std::string logged =
      fmt::format("The key of {} signed entry {}, in a log of {}", key.name, proof.index, checkpoint->size);
  try {
    if (const std::optional<Refusal> fault = stateless_fault(proof.index, *proof.extra)) {
      return EvidenceResult{Verdict::bad_entry,
                            fmt::format("{}, and no ledger may hold it ({}):\n  {}", logged,
                                        name_of(fault->code), IllegalEntry{proof.index, *fault}.fault())};
    }
  } catch (const NewerFormat& newer) {
    return EvidenceResult{.detail = fmt::format("{}, but {}.", logged, newer.what())};
  }
  return EvidenceResult{.detail = fmt::format("{}. That alone is not shown to be an offence. An audit "
                                              "of a copy of that log decides:\n"
                                              "  lifeledger audit SOURCE --key {}",
                                              logged, key.text())};
}

Weighed weigh_exhibit(const Seal& seal, const VerifierKey& key) {
  return seal.check(key).map([&](const Backing& /*none*/) {
    return EvidenceResult{
        .detail = fmt::format("The key of {} signed that its first {} entries lead to the state root {}. "
                              "Only a replay shows whether they do. Give this file to an audit:\n"
                              "  lifeledger audit SOURCE --key {} --seal FILE",
                              key.name, seal.head.size, seal.state_root.hex(), key.text())};
  });
}

Weighed weigh_exhibit(const TwoHistories& histories, const VerifierKey& key) {
  std::vector<Checkpoint> heads;
  bool proved = true;
  for (const Prefix& prefix : histories) {
    const auto head = open_checkpoint(prefix.checkpoint, key);
    if (!head)
      return tl::make_unexpected(
          fmt::format("its checkpoint {} is refused, because {}", heads.size() + 1, head.error()));
    heads.push_back(*head);
    proved = proved && check_consistency(prefix.path, prefix.head, *head);
  }
  // Checkpoints of one size need no hashes.
  const bool alike = heads[0].size == heads[1].size;
  const TreeHead& one = alike ? heads[0] : histories[0].head;
  const TreeHead& other = alike ? heads[1] : histories[1].head;

  const std::string both = fmt::format("The key of {} signed two checkpoints, of {} and {} entries", key.name,
                                       heads[0].size, heads[1].size);
  if ((alike || proved) && one.size == other.size && one.root != other.root)
    return EvidenceResult{Verdict::fork, fmt::format("{}, whose first {} differ. No one log has both.", both,
                                                     counted(one.size, "entry", "entries"))};
  return EvidenceResult{
      .detail = fmt::format("{}, which are not shown to conflict{}. An audit of a copy of the longer log "
                            "decides, given the shorter "
                            "checkpoint as a file:\n  lifeledger audit SOURCE --key {} --since SHORTER",
                            both, proved ? "" : ": the hashes do not lead to the signed roots", key.text())};
}

}  // namespace

tl::expected<EvidenceResult, std::string> check_evidence(const Evidence& evidence, const VerifierKey& key) {
  return std::visit([&](const auto& exhibit) { return weigh_exhibit(exhibit, key); }, evidence.exhibit);
}

std::optional<Refusal> stateless_fault(std::uint64_t index, std::string_view entry) {
  require_known_version(index, entry);
  const auto fault_of = [](const auto& result) {
    return result ? std::nullopt : std::optional(result.error());
  };
  if (index == 0) return fault_of(Genesis::parse(entry));
  if (Succession::is_claimed_by(entry)) return fault_of(Succession::parse(index, entry));
  return fault_of(parse_entry(index, entry).and_then(check_alone));
}

}  // namespace ledger
