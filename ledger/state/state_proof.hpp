#pragma once

#include <fmt/core.h>

#include <vector>

#include "ledger/base/text.hpp"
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
  [[nodiscard]] static bool has_heading(std::string_view text) { return Lines(text).take() == heading; }

  [[nodiscard]] static OrError<StateProof> parse(std::string_view text) {
    Lines lines(text);
    if (lines.take() != heading) return reject("its first line is not {}", heading);
    auto about = Subject::parse(lines.take_field("about").value_or(""));
    if (!about)
      return reject("its about line is missing, or is not a record's kind and key in their exact spelling");
    const auto record = lines.take_field("record");
    if (!record) return reject("it has no record line");

    StateTrail trail{std::string(*record)};
    for (auto line = lines.take(); line != ""; line = lines.take()) {
      if (!line) return reject("it ends before its seal");
      const std::vector<std::string_view> words = split(*line, ' ');
      const auto bit = parse_number(words.front());
      const auto hash = Hash::parse(words.back());
      if (words.size() != 2 || !bit || !hash)
        return reject("branch {} is not a bit number and a hash", trail.siblings.size() + 1);
      if (*bit >= (trail.siblings.empty() ? StatePath::bits : trail.siblings.back().bit))
        return reject("its bit numbers must be strictly decreasing, and at most 263");
      trail.siblings.push_back({static_cast<unsigned>(*bit), *hash});
    }
    auto seal = Seal::parse(lines.rest());
    if (!seal) return reject("its seal cannot be read: " + seal.error());
    return StateProof{std::move(*about), std::move(trail), std::move(*seal)};
  }

  [[nodiscard]] std::string text_before_seal() const {
    std::string text = fmt::format("{}\nabout {}\nrecord {}\n", heading, about.text, trail.record);
    for (const auto& [bit, hash] : trail.siblings) text += fmt::format("{} {}\n", bit, hash.hex());
    return text + '\n';
  }

  [[nodiscard]] std::string text() const { return text_before_seal() + seal.text(); }

  /// Whether the trail hashes to the seal's state root.
  [[nodiscard]] bool reaches_root() const {
    Hash root = record_root(trail.record);
    for (const auto& [bit, hash] : trail.siblings)
      root = about.path.bit(bit) == 0 ? branch_root(bit, root, hash) : branch_root(bit, hash, root);
    return root == seal.state_root;
  }

  /// Verifies the whole proof: `reaches_root`, and then `Seal::check`.
  [[nodiscard]] OrError<CosignerSummary> check(const VerifierKey& key, const Policy& policy = {}) const {
    if (!reaches_root()) return reject("its record and hashes do not lead to the seal's state root");
    return seal.check(key, policy).map_error([](const std::string& why) {
      return "its seal is not accepted: " + why;
    });
  }

  /// The proved record, or nothing for a proof of absence. Call `check` first.
  [[nodiscard]] std::optional<std::string> record() const {
    return about.matches(trail.record) ? std::optional(trail.record) : std::nullopt;
  }
  /// Requires the proof to be about an account. An account without a record has zero balances.
  [[nodiscard]] contract::Holdings holdings() const {
    return record() ? parse_record<records::Accounts>(trail.record).value : contract::Holdings{};
  }
  /// Requires the proof to be about that account's keys.
  [[nodiscard]] contract::KeyList keys(const Account& account) const {
    return record() ? parse_record<records::Keys>(trail.record).value : contract::first_keys(account);
  }

  bool operator==(const StateProof&) const = default;

 private:
  static constexpr std::string_view heading = "lifeledger/1 proof";
};

}  // namespace ledger
