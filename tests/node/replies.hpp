#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "ledger/base/json_build.hpp"
#include "ledger/format/naming.hpp"
#include "ledger/format/wire.hpp"
#include "node/core/role.hpp"
#include "tests/support/player.hpp"
#include "tests/support/shorthand.hpp"

namespace support {

[[nodiscard]] inline ledger::Json parsed(const std::string& text) { return ledger::parse_json(text).value(); }

[[nodiscard]] inline std::string body_of(const ledger::SignedTransaction& transaction) {
  return ledger::dump(ledger::to_json(transaction));
}

[[nodiscard]] inline std::string batch_of(const std::vector<std::string>& bodies) {
  std::string list;
  for (const std::string& body : bodies) list += (list.empty() ? "" : ",") + body;
  return R"({"transactions":[)" + list + "]}";
}

/// At the time given, or else now, and later than the last.
[[nodiscard]] inline std::string naming_body(const Player& player, const std::string& name,
                                             std::optional<std::uint64_t> game = {},
                                             std::optional<std::uint64_t> time_ms = {}) {
  static std::uint64_t last_ms = 0;
  last_ms = std::max(node::now_ms(), last_ms + 1);
  ledger::Naming naming{player.draft({}).ledger, player.account(), game, time_ms.value_or(last_ms), name};
  naming.signer = player.draft({}).signer;
  naming.signature = player.key().sign(naming.text());
  return ledger::dump(ledger::to_json(naming));
}

/// A `spawn` line for a board of 32 rows, all empty but the first.
[[nodiscard]] inline std::string spawn_line(const std::string& rule, std::uint64_t first_row) {
  std::string line = "spawn " + rule + " " + std::to_string(first_row);
  for (int row = 1; row < 32; ++row) line += " 0";
  return line;
}

}  // namespace support
