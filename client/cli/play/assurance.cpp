#include "client/cli/play/assurance.hpp"

#include <fmt/core.h>

#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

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
                        "signed_at", support.backing.signed_at ? Json(*support.backing.signed_at) : Json(),
                        "detail", describe(assurance));
  // clang-format on
}

std::string sentence(std::string text) {
  text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text + '.';
}

}  // namespace client::cli
