#include "client/cli/play/describe.hpp"

#include <fmt/chrono.h>

#include "client/cli/commands.hpp"

namespace client::cli {
namespace {

/// Says one call at a time, and takes its events from the front.
struct Narrator {
  std::span<const Event> events;
  std::size_t repeats = 1;

  /// A node's events may not match the calls.
  Event take_events(std::size_t count) {
    const std::size_t taken = std::min(count, events.size());
    const Event last = taken > 0 ? events[taken - 1] : Event{};
    events = events.subspan(taken);
    return last;
  }

  std::string operator()(const contract::Evolve& call) {
    const std::uint64_t generation = take_events(repeats).generation;
    const std::string earned = call.game != GameId::infinite ? counted(repeats, "credit")
                               : repeats == 1
                                   ? fmt::format("token {}", generation)
                                   : fmt::format("tokens {} to {}", generation - repeats + 1, generation);
    return fmt::format("evolved {} to generation {}, for {}", describe(call.game), generation, earned);
  }
  std::string operator()(const contract::GiveLife& call) {
    take_events(1);
    return fmt::format("gave life to row {}, column {} with token {}", call.row, call.col, call.token);
  }
  std::string operator()(const contract::Spawn& call) {
    return fmt::format("spawned {} under {}", describe(take_events(1).game), protocol_spelling(call.rule));
  }
  std::string operator()(const contract::Expect& call) const {
    return fmt::format("found {} at generation {}", describe(call.game), call.generation);
  }
  std::string operator()(const contract::SendToken& call) const {
    return fmt::format("sent token {} to {}", call.token, describe(call.to));
  }
  std::string operator()(const contract::SendCredits& call) const {
    return fmt::format("sent {} to {}", counted(call.amount, "credit"), describe(call.to));
  }
};

std::string earn_credits(std::string_view detail) {
  const std::size_t earn = detail.find("; earn ");
  if (earn == std::string_view::npos)
    return fmt::format("{}\nEarn credits with: lifeledger evolve --game 0", detail);
  const std::string_view rest = detail.substr(earn + 7);
  return fmt::format("{0}; earn {1} with: lifeledger evolve --game 0 --times {1}", detail.substr(0, earn),
                     rest.substr(0, rest.find(' ')));
}

}  // namespace

std::string describe(GameId game) {
  return game == GameId::infinite ? "Infinite" : "game " + to_string(game);
}

std::string describe(const Account& account) { return account.hex().substr(0, 8); }

std::string describe(std::span<const Call> calls, std::span<const Event> events) {
  Narrator narrator{events};
  std::string story;
  for (std::size_t i = 0; i < calls.size(); i += narrator.repeats) {
    narrator.repeats = 1;
    const bool is_evolve = std::holds_alternative<contract::Evolve>(calls[i]);
    while (is_evolve && i + narrator.repeats < calls.size() && calls[i + narrator.repeats] == calls[i])
      ++narrator.repeats;
    story.append(i == 0 ? "" : "; ").append(std::visit(narrator, calls[i]));
  }
  return story;
}

std::string describe(const contract::Holdings& held) {
  return fmt::format("{}, {} ({} unused), {}, and nonce {}", counted(held.credits, "credit"),
                     counted(held.tokens, "token"), held.unused_tokens, counted(held.games, "game"),
                     held.nonce);
}

std::string describe_time(std::uint64_t unix_ms) {
  return fmt::format("{:%F %T} UTC", fmt::gmtime(static_cast<std::time_t>(unix_ms / 1000)));
}

std::string advise(const Problem& refusal) {
  const Code* code = std::get_if<Code>(&refusal.cause);
  if (code == nullptr) return refusal.detail;
  switch (*code) {
    case Code::insufficient_credits:
      return earn_credits(refusal.detail);
    case Code::stale_board:
      return fmt::format("the board has moved on, so nothing was spent: {} with: lifeledger show",
                         refusal.detail);
    case Code::cell_alive:
      return refusal.detail + "\nSee the board with: lifeledger show";
    case Code::unknown_game:
      return refusal.detail + "\nList them with: lifeledger games";
    case Code::unknown_token:
    case Code::not_token_owner:
    case Code::token_used:
      return refusal.detail + "\nSee your tokens with: lifeledger account";
    default:
      return refusal.detail;
  }
}

}  // namespace client::cli
