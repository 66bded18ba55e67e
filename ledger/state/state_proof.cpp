#include "ledger/state/state_proof.hpp"

#include <fmt/core.h>

#include "ledger/base/text.hpp"

namespace ledger {
namespace {

constexpr std::string_view proof_heading = "lifeledger/1 proof";

}  // namespace

bool StateProof::has_heading(std::string_view text) { return Lines(text).take() == proof_heading; }

tl::expected<StateProof, std::string> StateProof::parse(std::string_view text) {
  using tl::make_unexpected;
  Lines lines(text);
  if (lines.take() != proof_heading)
    return make_unexpected(fmt::format("its first line is not {}", proof_heading));
  auto about = Subject::parse(lines.take_field("about").value_or(""));
  if (!about)
    return make_unexpected(
        "its about line is missing, or is not a record's kind and key in their exact spelling");
  const auto record = lines.take_field("record");
  if (!record) return make_unexpected("it has no record line");

  StateTrail trail{std::string(*record)};
  for (auto line = lines.take(); line != ""; line = lines.take()) {
    if (!line) return make_unexpected("it ends before its seal");
    const std::vector<std::string_view> words = split(*line, ' ');
    const auto bit = parse_number(words.front());
    const auto hash = Hash::parse(words.back());
    if (words.size() != 2 || !bit || !hash)
      return make_unexpected(
          fmt::format("branch {} is not a bit number and a hash", trail.siblings.size() + 1));
    if (*bit >= (trail.siblings.empty() ? StatePath::bits : trail.siblings.back().bit))
      return make_unexpected("its bit numbers must be strictly decreasing, and at most 263");
    trail.siblings.push_back({static_cast<unsigned>(*bit), *hash});
  }
  auto seal = Seal::parse(lines.rest());
  if (!seal) return make_unexpected("its seal cannot be read: " + seal.error());
  return StateProof{std::move(*about), std::move(trail), std::move(*seal)};
}

std::string StateProof::text_before_seal() const {
  std::string text = fmt::format("{}\nabout {}\nrecord {}\n", proof_heading, about.text, trail.record);
  for (const auto& [bit, hash] : trail.siblings) text += fmt::format("{} {}\n", bit, hash.hex());
  return text + '\n';
}

bool StateProof::reaches_root() const {
  Hash root = record_root(trail.record);
  for (const auto& [bit, hash] : trail.siblings)
    root = about.path.bit(bit) == 0 ? branch_root(bit, root, hash) : branch_root(bit, hash, root);
  return root == seal.state_root;
}

tl::expected<CosignerSummary, std::string> StateProof::check(const VerifierKey& key,
                                                             const Policy& policy) const {
  if (!reaches_root())
    return tl::make_unexpected("its record and hashes do not lead to the seal's state root");
  return seal.check(key, policy).map_error([](const std::string& why) {
    return "its seal is not accepted: " + why;
  });
}

}  // namespace ledger
