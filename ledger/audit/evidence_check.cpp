#include "ledger/audit/audit.hpp"

#include <fmt/core.h>

#include "contract/entry.hpp"
#include "ledger/format/entry.hpp"
#include "ledger/replay/replay.hpp"

namespace ledger {
namespace {

OrError<EvidenceResult> check_content(const Proof& proof, const VerifierKey& key) {
  const auto checkpoint = proof.check(key);
  if (!checkpoint) return reject(checkpoint.error());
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
  return EvidenceResult{.detail = fmt::format("{}. That alone does not prove a violation. An audit "
                                              "of a copy of that log decides:\n"
                                              "  lifeledger audit SOURCE --key {}",
                                              logged, key.text())};
}

OrError<EvidenceResult> check_content(const Seal& seal, const VerifierKey& key) {
  return seal.check(key).map([&](const CosignerSummary& /*none*/) {
    return EvidenceResult{
        .detail = fmt::format("The key of {} signed that its first {} entries lead to the state root {}. "
                              "Only a replay shows whether they do. Give this file to an audit:\n"
                              "  lifeledger audit SOURCE --key {} --seal FILE",
                              key.name, seal.head.size, seal.state_root.hex(), key.text())};
  });
}

OrError<EvidenceResult> check_content(const TwoHistories& histories, const VerifierKey& key) {
  std::vector<Checkpoint> heads;
  bool proved = true;
  for (const Prefix& prefix : histories) {
    const auto head = open_checkpoint(prefix.checkpoint, key);
    if (!head) return reject("its checkpoint {} is refused, because {}", heads.size() + 1, head.error());
    heads.push_back(*head);
    proved = proved && check_consistency(prefix.path, prefix.head, *head);
  }
  // Checkpoints of the same size can be compared directly, without consistency proofs.
  const bool same_size = heads[0].size == heads[1].size;
  const TreeHead& one = same_size ? heads[0] : histories[0].head;
  const TreeHead& other = same_size ? heads[1] : histories[1].head;

  const std::string both = fmt::format("The key of {} signed two checkpoints, of {} and {} entries", key.name,
                                       heads[0].size, heads[1].size);
  if ((same_size || proved) && one.size == other.size && one.root != other.root)
    return EvidenceResult{Verdict::fork,
                          fmt::format("{}, whose first {} differ. No single log can have both.", both,
                                      counted(one.size, "entry", "entries"))};
  return EvidenceResult{
      .detail = fmt::format("{}, which are not shown to conflict{}. An audit of a copy of the longer log "
                            "decides, given the shorter checkpoint as a file:\n"
                            "  lifeledger audit SOURCE --key {} --since SHORTER",
                            both, proved ? "" : ": the hashes do not lead to the signed roots", key.text())};
}

}  // namespace

OrError<EvidenceResult> check_evidence(const Evidence& evidence, const VerifierKey& key) {
  return std::visit([&](const auto& content) { return check_content(content, key); }, evidence.content);
}

std::optional<Refusal> stateless_fault(std::uint64_t index, std::string_view entry) {
  require_known_version(index, entry);
  const auto fault_of = [](const auto& result) {
    return result ? std::nullopt : std::optional(result.error());
  };
  if (index == 0) return fault_of(Genesis::parse(entry));
  if (Succession::has_heading(entry)) return fault_of(Succession::parse(index, entry));
  return fault_of(parse_entry(index, entry).and_then(contract::check_lone_entry));
}

}  // namespace ledger
