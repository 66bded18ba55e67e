#pragma once

#include <fmt/core.h>

#include "contract/claim.hpp"
#include "ledger/format/entry.hpp"
#include "ledger/log/proof.hpp"

namespace ledger {

[[nodiscard]] inline bool makes_claim(const Entry& entry, const Hash& claim) {
  return std::ranges::count(entry.transaction.body.calls, Call(contract::Claim{claim})) > 0;
}

/// A `.claim` file: what a claim hides, and the proof of an entry that made it. Parsing does not verify it.
struct ClaimProof {
  static constexpr std::string_view heading = "lifeledger/2 claim proof";

  Account sender;
  Salt salt;
  life::Rule rule;
  life::Board start;
  Proof proof;

  [[nodiscard]] Hash claim() const { return contract::sha256({claim_text(sender, salt, rule, start)}); }

  [[nodiscard]] static OrError<ClaimProof> parse(std::string_view text) {
    Lines lines(text);
    if (lines.take() != heading) return reject("its first line is not {}", heading);
    const auto sender = Account::parse(lines.take_field("sender").value_or(""));
    if (!sender) return reject("line 2 is not 'sender' and 64 hex digits");
    const auto salt = Salt::parse(lines.take_field("salt").value_or(""));
    if (!salt) return reject("line 3 is not 'salt' and 32 hex digits");
    const auto rule = life::parse_protocol_rule(lines.take_field("rule").value_or(""));
    if (!rule) return reject("line 4 is not 'rule' and a rule that is written like B3/S23");
    const auto start = parse_start(lines.take_field("rows").value_or(""));
    if (!start) return reject("line 5 is not 'rows' and the row integers of a square board");
    if (lines.take() != "") return reject("line 6 is not empty");
    const auto proof = Proof::parse(lines.rest());
    if (!proof) return reject("what follows line 6 is not a .tlog-proof: " + proof.error());
    return ClaimProof{*sender, *salt, *rule, *start, *proof};
  }

  [[nodiscard]] std::string text() const {
    std::string rows;
    for (const contract::Row& row : contract::rows_of(start)) rows += ' ' + to_string(row);
    return fmt::format("{}\nsender {}\nsalt {}\nrule {}\nrows{}\n\n{}", heading, sender.hex(), salt.hex(),
                       protocol_spelling(rule), rows, proof.text());
  }

 private:
  static std::optional<life::Board> parse_start(std::string_view text) {
    std::vector<contract::Row> rows;
    for (const std::string_view digits : split(text, ' ')) {
      const auto row = contract::parse_row(digits);
      if (!row || rows.size() == limits::max_dim) return std::nullopt;
      rows.push_back(*row);
    }
    return contract::board_of(rows, static_cast<int>(rows.size()));
  }
};

}  // namespace ledger
