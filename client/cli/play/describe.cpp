#include "client/cli/play/describe.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include "client/cli/commands.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

/// Describes one call at a time, and consumes that call's events.
struct CallDescriber {
  std::span<const Event> events;
  const NameBook& names;
  /// False for calls that have no events yet. Their reader checks them, so accounts and keys are in full.
  bool has_events = true;
  bool follows_have = false;
  std::size_t repeats = 1;

  [[nodiscard]] std::string named(GameId game) const { return describe(game, names.of(game)); }
  [[nodiscard]] std::string named(const Account& account) const {
    return has_events ? describe(account, names.of(account)) : account.hex();
  }
  [[nodiscard]] std::string named_key(const contract::PublicKey& key) const {
    return has_events ? describe(key) : key.hex();
  }

  /// Tolerates too few events, because a node's events may not match the calls.
  Event take_events(std::size_t count) {
    const std::size_t taken = std::min(count, events.size());
    const Event last = taken > 0 ? events[taken - 1] : Event{};
    events = events.subspan(taken);
    return last;
  }

  std::string operator()(const contract::Evolve& call) {
    if (!has_events) {
      return fmt::format("evolved {} by {}, for {}", named(call.game), counted(repeats, "step"),
                         counted(repeats, call.game == GameId::infinite ? "token" : "credit"));
    }
    const std::uint64_t generation = take_events(repeats).generation;
    const std::string earned = call.game != GameId::infinite ? counted(repeats, "credit")
                               : repeats == 1
                                   ? fmt::format("token {}", generation)
                                   : fmt::format("tokens {} to {}", generation - repeats + 1, generation);
    return fmt::format("evolved {} to generation {}, for {}", named(call.game), generation, earned);
  }
  std::string operator()(const contract::GiveLife& call) {
    take_events(1);
    return fmt::format("{} life to row {}, column {} with token {}", follows_have ? "given" : "gave",
                       call.row, call.col, call.token);
  }
  std::string operator()(const contract::Spawn& call) {
    const Event spawned = take_events(1);
    const std::string claim = spawned.claimed ? fmt::format(", with the claim of entry {}", *spawned.claimed)
                              : call.salt     ? ", with an earlier claim"
                                              : "";
    return fmt::format("spawned {} under {}{}", has_events ? named(spawned.game) : "a game",
                       protocol_spelling(call.rule), claim);
  }
  std::string operator()(const contract::Expect& call) const {
    return fmt::format("found {} at generation {}", named(call.game), call.generation);
  }
  std::string operator()(const contract::SendToken& call) const {
    if (repeats == 1) return fmt::format("sent token {} to {}", call.token, named(call.to));
    return fmt::format("sent tokens {}-{} to {}", call.token, call.token + repeats - 1, named(call.to));
  }
  std::string operator()(const contract::SendCredits& call) const {
    return fmt::format("sent {} to {}", counted(call.amount, "credit"), named(call.to));
  }
  std::string operator()(const contract::Grant& call) const {
    return fmt::format("granted key {} the role {}{}", named_key(call.key), name_of(call.role),
                       call.until ? " until " + describe_time(*call.until) : "");
  }
  std::string operator()(const contract::Revoke& call) const { return "revoked key " + named_key(call.key); }
  std::string operator()(const contract::Claim& call) const {
    return "made the claim " + call.hash.hex().substr(0, 8);
  }
};

/// Whether `call` repeats the previous evolve, or sends the next token to the same account.
bool continues(const Call& call, const Call& previous) {
  if (const auto* sent = std::get_if<contract::SendToken>(&previous))
    return call == Call(contract::SendToken{sent->token + 1, sent->to});
  return std::holds_alternative<contract::Evolve>(call) && call == previous;
}

std::string describe_all(std::span<const Call> calls, CallDescriber describer) {
  std::string text;
  for (std::size_t i = 0; i < calls.size(); i += describer.repeats) {
    describer.repeats = 1;
    for (std::size_t next = i + 1; next < calls.size() && continues(calls[next], calls[next - 1]); ++next)
      ++describer.repeats;
    text.append(i == 0 ? "" : "; ").append(std::visit(describer, calls[i]));
  }
  return text;
}

std::string time_since(std::uint64_t unix_seconds) {
  constexpr std::uint64_t minute = 60;
  constexpr std::uint64_t hour = 60 * minute;
  constexpr std::uint64_t day = 24 * hour;
  const auto now = static_cast<std::uint64_t>(std::time(nullptr));
  if (unix_seconds > now + 2 * minute) return "at a time that is ahead of this computer's clock";
  const std::uint64_t age = now - std::min(now, unix_seconds);
  if (age < 2 * minute) return fmt::format("{} s ago", age);
  if (age < 2 * hour) return fmt::format("{} minutes ago", age / minute);
  return age < 2 * day ? fmt::format("{} hours ago", age / hour) : fmt::format("{} days ago", age / day);
}

std::string signers(const SealSupport& support) {
  const ledger::CosignerSummary& backing = support.backing;
  const std::string witnesses = counted(backing.witnesses, "witness", "witnesses");
  std::string who = "only by the operator";
  if (backing.validated()) {
    who = fmt::format("by {} of {}{}", backing.validators, counted(backing.of_validators, "validator"),
                      backing.witnesses > 0 ? " and " + witnesses : "");
  } else if (backing.witnesses > 0) {
    who += ", in a log seen by " + witnesses;
  } else if (support.by_chosen_validators) {
    who += " and validators that it chose";
  }
  return fmt::format("{}, at size {}{}", who, support.size,
                     backing.signed_at ? ", " + time_since(*backing.signed_at) : "");
}

}  // namespace

std::string with_name(const std::string& label, std::string_view name) {
  return name.empty() ? label : fmt::format("{} “{}”", label, name);
}

std::string describe(GameId game, std::string_view name) {
  return with_name(game == GameId::infinite ? "Infinite" : "game " + to_string(game), name);
}

std::string describe(const Account& account, std::string_view name) {
  return with_name(account.hex().substr(0, 8), name);
}

std::string describe(std::span<const Call> calls, std::span<const Event> events, const NameBook& names) {
  return describe_all(calls, {.events = events, .names = names});
}

std::string describe_dry_run(std::span<const Call> calls, std::optional<std::span<const Event>> events) {
  return "would have " + describe_all(calls, {.events = events.value_or(std::span<const Event>()),
                                              .names = {},
                                              .has_events = events.has_value(),
                                              .follows_have = true});
}

std::string signer_remark(const contract::Transaction& transaction) {
  return transaction.signer ? fmt::format(" (signed by key {})", describe(*transaction.signer)) : "";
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
      return refusal.detail + "\nEarn credits with: lifeledger evolve --game 0" +
             (refusal.missing_credits ? fmt::format(" --times {}", *refusal.missing_credits) : "");
    case Code::stale_board:
      return fmt::format(
          "the board has moved on, so nothing was spent: {}\nSee the board with: lifeledger show\n"
          "On a busy board, give-life --any-board succeeds even if the board has changed.",
          refusal.detail);
    case Code::cell_alive:
      return refusal.detail + "\nSee the board with: lifeledger show";
    case Code::unknown_game:
      return refusal.detail + "\nList them with: lifeledger games";
    case Code::unknown_token:
    case Code::not_token_owner:
    case Code::token_used:
      return refusal.detail + "\nSee your tokens with: lifeledger account";
    case Code::bad_signer:
    case Code::not_allowed:
    case Code::too_many_keys:
    case Code::unknown_key:
      return refusal.detail + "\nSee the account's keys with: lifeledger keys";
    default:
      return refusal.detail;
  }
}

std::string describe(const SealSupport& support) {
  return (support.backing.validated() ? "" : "but signed ") + signers(support);
}

std::string describe(const Assurance& assurance) {
  using enum Assurance::Status;
  if (assurance.status == unproved)
    return fmt::format("not proved, only reported by the node: {}", assurance.reason);
  const std::string who = signers(assurance.support);
  const std::string unmet = assurance.support.shortfall
                                ? ". The seal DOES NOT MEET YOUR POLICY: " + *assurance.support.shortfall
                                : "";
  if (assurance.status == newer) return fmt::format("newer than the seal, which was signed {}{}", who, unmet);
  if (assurance.status == earlier)
    return fmt::format("an earlier board, in a sealed log that was signed {}{}", who, unmet);
  return fmt::format("{} {}{}", unmet.empty() ? "proved" : "sealed", describe(assurance.support), unmet);
}

Json seal_json(const Assurance& assurance) {
  constexpr std::array names = {"proved", "earlier", "newer", "unproved"};
  const SealSupport& support = assurance.support;
  const bool is_sealed = assurance.status != Assurance::Status::unproved;
  const bool misses_policy = support.shortfall.has_value();
  // clang-format off
  return ledger::object("status", misses_policy ? "unproved" : names.at(static_cast<std::size_t>(assurance.status)),
                        "size", is_sealed ? Json(support.size) : Json(),
                        "validated", support.backing.validated(),
                        "validators", support.backing.validators,
                        "signed_at", ledger::or_null(support.backing.signed_at),
                        "detail", describe(assurance));
  // clang-format on
}

std::string sentence(std::string text) {
  text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text + '.';
}

}  // namespace client::cli
