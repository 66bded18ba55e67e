#pragma once

#include <vector>

#include "ledger/state/record.hpp"
#include "ledger/state/seal.hpp"

namespace ledger {

/// The way from a record up to the state's root.
struct StateTrail {
  struct Turn {
    unsigned bit = 0;
    Hash other_side;
    bool operator==(const Turn&) const = default;
  };

  /// The one that a path leads to, which is another's if the path has none.
  std::string record;
  std::vector<Turn> turns;
  bool operator==(const StateTrail&) const = default;
};

/// That a sealed state has a record, or has none, about something. Nothing in it is checked by parsing.
struct StateProof {
  Subject about;
  StateTrail trail;
  Seal seal;

  /// Whether the text sets out to be one, however the rest of it reads.
  [[nodiscard]] static bool is_claimed_by(std::string_view text);
  [[nodiscard]] static tl::expected<StateProof, std::string> parse(std::string_view text);
  [[nodiscard]] std::string text_before_seal() const;
  [[nodiscard]] std::string text() const { return text_before_seal() + seal.text(); }

  /// Whether the trail ends in the seal's state root.
  [[nodiscard]] bool reaches_root() const;
  /// That, and whether the seal passes `Seal::check`.
  [[nodiscard]] tl::expected<Backing, std::string> check(const VerifierKey& key,
                                                         const Policy& policy = {}) const;
  /// What it proves, once checked. Empty if that is an absence.
  [[nodiscard]] std::optional<std::string> record() const {
    return about.is_that_of(trail.record) ? std::optional(trail.record) : std::nullopt;
  }
  /// Requires it to be about an account. One without a record holds nothing.
  [[nodiscard]] contract::Holdings holdings() const {
    return record() ? parse_record<records::Accounts>(trail.record).value : contract::Holdings{};
  }

  bool operator==(const StateProof&) const = default;
};

}  // namespace ledger
