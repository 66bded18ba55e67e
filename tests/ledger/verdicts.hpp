#pragma once

#include "ledger/audit/audit.hpp"
#include "tests/support/forge.hpp"

namespace support {

/// `ok`, or a verdict. An illegal entry adds its index and its reason, as in `bad_entry 4 token_used`.
template <typename Value>
[[nodiscard]] std::string verdict_of(const tl::expected<Value, ledger::Finding>& result) {
  if (result) return "ok";
  const ledger::Finding& finding = result.error();
  std::string verdict(name_of(finding.verdict));
  if (finding.verdict != ledger::Verdict::bad_entry) return verdict;
  return verdict + " " + std::to_string(finding.index) + " " + std::string(name_of(finding.reason));
}

[[nodiscard]] inline std::string verdict_on(LogFiles log, const ledger::AuditOptions& options = {}) {
  return verdict_of(audit(log, options));
}

}  // namespace support
