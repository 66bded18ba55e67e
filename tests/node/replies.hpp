#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"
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

/// A `spawn` line for a board of 32 rows, all empty but the first.
[[nodiscard]] inline std::string spawn_line(const std::string& rule, std::uint64_t first_row) {
  std::string line = "spawn " + rule + " " + std::to_string(first_row);
  for (int row = 1; row < 32; ++row) line += " 0";
  return line;
}

}  // namespace support
