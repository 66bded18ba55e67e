#pragma once

#include <vector>

#include "ledger/state/record.hpp"
#include "ledger/state/seal.hpp"

namespace ledger {

/// A record, and the sibling hashes on the path from it up to the state root.
struct StateTrail {
  struct Sibling {
    unsigned bit = 0;
    Hash hash;
    bool operator==(const Sibling&) const = default;
  };

  /// The record that the path leads to. If no record has that path, it is a different record.
  std::string record;
  std::vector<Sibling> siblings;
  bool operator==(const StateTrail&) const = default;
};

/// Proves a record's value in a sealed state, or that the record does not exist. Parsing verifies nothing.
struct StateProof {
  Subject about;
  StateTrail trail;
  Seal seal;

  /// Whether the text starts with the heading of a state proof. The rest may still be malformed.
  [[nodiscard]] static bool has_heading(std::string_view text);
  [[nodiscard]] static tl::expected<StateProof, std::string> parse(std::string_view text);
  [[nodiscard]] std::string text_before_seal() const;
  [[nodiscard]] std::string text() const { return text_before_seal() + seal.text(); }

  /// Whether the trail hashes to the seal's state root.
  [[nodiscard]] bool reaches_root() const;
  /// Verifies the whole proof: `reaches_root`, and then `Seal::check`.
  [[nodiscard]] tl::expected<CosignerSummary, std::string> check(const VerifierKey& key,
                                                                 const Policy& policy = {}) const;
  /// The proved record, or nothing for a proof of absence. Call `check` first.
  [[nodiscard]] std::optional<std::string> record() const {
    return about.matches(trail.record) ? std::optional(trail.record) : std::nullopt;
  }
  /// Requires the proof to be about an account. An account without a record has zero balances.
  [[nodiscard]] contract::Holdings holdings() const {
    return record() ? parse_record<records::Accounts>(trail.record).value : contract::Holdings{};
  }

  bool operator==(const StateProof&) const = default;
};

}  // namespace ledger
