#pragma once

// How audit, export and validate report their verdicts.

#include "client/cli/commands.hpp"
#include "ledger/audit/audit.hpp"

namespace client::cli {

struct FindingFlags {
  std::optional<std::string> evidence;
  bool json = false;

  /// `default_place` is where evidence goes without the flag.
  void declare_findings(const Command& command, const std::string& default_place);
};

[[nodiscard]] Json audit_json(const ledger::Audited& audited);

/// Prints the verdict, saves its evidence, and ends the command with status 1.
[[noreturn]] void report(const ledger::Finding& finding, const FindingFlags& flags);

}  // namespace client::cli
