#include "ledger/log/policy.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ledger {

OrError<CosignerSummary> Policy::check(const VerifierKey& log, const Note& checkpoint,
                                       const Note* state) const {
  if (!admits(log)) return reject("the policy lists logs, but not " + log.text());
  const auto on_checkpoint = cosignature_times(checkpoint);
  const auto on_state = state != nullptr ? cosignature_times(*state) : on_checkpoint;
  if (!on_checkpoint || !on_state) return reject((on_state ? on_checkpoint : on_state).error());
  for (const auto& clause : {validators_, quorum_}) {
    if (const auto missing = shortfall(clause, *on_checkpoint)) return reject("its checkpoint " + *missing);
  }
  if (const auto missing = shortfall(validators_, *on_state)) return reject("its state note " + *missing);

  CosignerSummary backing;
  const auto count = [&](const std::optional<std::uint64_t>& time) {
    if (time) backing.signed_at = std::min(backing.signed_at.value_or(*time), *time);
    return time ? 1U : 0U;
  };
  for (std::size_t i = 0; i < cosigners_.size(); ++i) {
    const unsigned witnessed = count((*on_checkpoint)[i]);
    if (cosigners_[i].is_validator) {
      backing.of_validators += 1;
      backing.validators += count((*on_state)[i]);
    } else {
      backing.witnesses += witnessed;
    }
  }
  return backing;
}

OrError<Policy::Times> Policy::cosignature_times(const Note& note) const {
  Times times;
  for (const Cosigner& cosigner : cosigners_) {
    const auto found = note.cosignature_of(cosigner.key);
    if (!found) return reject(found.error());
    times.push_back(*found ? std::optional((*found)->time) : std::nullopt);
  }
  return times;
}

std::optional<std::string> Policy::shortfall(std::optional<std::size_t> clause, const Times& times) const {
  if (!clause) return std::nullopt;
  std::vector<bool> met;
  const auto members_met = [&](const Clause& group) {
    return static_cast<std::size_t>(
        std::ranges::count_if(group.members, [&](std::size_t i) { return met[i]; }));
  };
  for (const Clause& each : clauses_)
    met.push_back(each.cosigner ? times[*each.cosigner].has_value() : members_met(each) >= each.needed);
  if (met[*clause]) return std::nullopt;

  const Clause& unmet = clauses_[*clause];
  if (unmet.cosigner) return "is not signed by " + unmet.name;
  std::vector<std::string_view> absent;
  for (const std::size_t member : unmet.members) {
    if (!met[member]) absent.emplace_back(clauses_[member].name);
  }
  return fmt::format("has {} of the {} that '{}' needs, and lacks {}", members_met(unmet), unmet.needed,
                     unmet.name, fmt::join(absent, ", "));
}

}  // namespace ledger
