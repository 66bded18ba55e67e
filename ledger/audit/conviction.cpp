#include "ledger/audit/conviction.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ledger/format/genesis.hpp"
#include "ledger/replay/replay.hpp"

namespace ledger {
namespace {

using Weighed = tl::expected<Showing, std::string>;

/// Holds each call to as much of its event as the call itself settles.
class EventMatcher {
 public:
  explicit EventMatcher(std::span<const Event> events) : events_(events) {}

  Result<void> operator()(const contract::Evolve& call) {
    return take(
        [&](const Event& event) { return event.kind == Event::Kind::evolved && event.game == call.game; });
  }
  Result<void> operator()(const contract::GiveLife& /*call*/) {
    return take([](const Event& event) { return event.kind == Event::Kind::revived; });
  }
  Result<void> operator()(const contract::Spawn& call) {
    const int dim = std::clamp(static_cast<int>(call.rows.size()), limits::min_dim, limits::max_dim);
    const std::optional<life::Board> board = contract::board_of(call.rows, dim);
    if (!board) return refuse(Code::bad_board, "its rows are not a board of any ledger");
    return take([&](const Event& event) {
      return event.kind == Event::Kind::spawned && event.board_hash == contract::hash_of(*board);
    });
  }
  Result<void> operator()(const contract::SendCredits& call) const {
    if (call.amount == 0) return refuse(Code::out_of_range, "it sends no credits");
    return {};
  }
  Result<void> operator()(const contract::SendToken& /*call*/) const { return {}; }
  Result<void> operator()(const contract::Expect& /*call*/) const { return {}; }

  [[nodiscard]] bool has_events_left() const { return !events_.empty(); }

 private:
  Result<void> take(const std::function<bool(const Event&)>& fits) {
    if (events_.empty() || !fits(events_.front()))
      return refuse(Code::wrong_events, "its event is missing, or is another call's");
    events_ = events_.subspan(1);
    return {};
  }

  std::span<const Event> events_;
};

Result<void> check_alone(const Entry& entry) {
  const Transaction& body = entry.transaction.body;
  if (const auto verified = verify(entry.transaction, body.ledger); !verified)
    return refuse(verified.error());
  if (body.expires_ms && entry.receipt.time_ms > *body.expires_ms)
    return refuse(Code::expired, fmt::format("it expired at {}, and was logged at {}", *body.expires_ms,
                                             entry.receipt.time_ms));
  EventMatcher matcher(entry.receipt.events);
  for (std::size_t position = 0; position < body.calls.size(); ++position) {
    if (Result<void> matched = std::visit(matcher, body.calls[position]); !matched) {
      matched.error().call = position;
      return matched;
    }
  }
  if (matcher.has_events_left()) return refuse(Code::wrong_events, "it has an event that no call made");
  return {};
}

Weighed weigh_exhibit(const Proof& proof, const VerifierKey& key) {
  const auto checkpoint = proof.check(key);
  if (!checkpoint) return tl::make_unexpected(checkpoint.error());
  const std::string logged =
      fmt::format("The key of {} signed entry {}, in a log of {}", key.name, proof.index, checkpoint->size);
  try {
    if (const std::optional<Refusal> fault = fault_in_itself(proof.index, *proof.extra)) {
      return Showing{Verdict::bad_entry,
                     fmt::format("{}, and no ledger may hold it ({}):\n  {}", logged, name_of(fault->code),
                                 IllegalEntry{proof.index, *fault}.fault())};
    }
  } catch (const NewerFormat& newer) {
    return Showing{.detail = fmt::format("{}, but {}.", logged, newer.what())};
  }
  return Showing{.detail = fmt::format("{}. Whether it is legal depends on the entries before it. An audit "
                                       "of a copy of that log decides:\n"
                                       "  lifeledger audit SOURCE --key {}",
                                       logged, key.text())};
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
    return Showing{Verdict::fork, fmt::format("{}, whose first {} differ. No one log has both.", both,
                                              counted(one.size, "entry", "entries"))};
  return Showing{
      .detail = fmt::format("{}, which are not shown to conflict{}. An audit of a copy of the longer log "
                            "decides, given the shorter "
                            "checkpoint as a file:\n  lifeledger audit SOURCE --key {} --since SHORTER",
                            both, proved ? "" : ": the hashes do not lead to the signed roots", key.text())};
}

}  // namespace

tl::expected<Showing, std::string> weigh(const Evidence& evidence, const VerifierKey& key) {
  return std::visit([&](const auto& exhibit) { return weigh_exhibit(exhibit, key); }, evidence.exhibit);
}

std::optional<Refusal> fault_in_itself(std::uint64_t index, std::string_view entry) {
  require_known_version(index, entry);
  const Result<void> legal = index == 0 ? Genesis::parse(entry).map([](const Genesis&) {})
                                        : parse_entry(index, entry).and_then(check_alone);
  return legal ? std::nullopt : std::optional(legal.error());
}

}  // namespace ledger
