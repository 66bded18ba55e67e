#pragma once

// How audit, export and validate report their verdicts.

#include <fmt/core.h>

#include "client/api/node_memory.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/play/flags.hpp"
#include "ledger/audit/audit.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {

struct FindingFlags {
  std::optional<std::string> evidence;
  bool json = false;

  /// `default_place` is where evidence goes without the flag.
  void declare_findings(const Command& command, const std::string& default_place) {
    command.flag("--evidence OUTPUT", &evidence,
                 fmt::format("Where to save evidence against the operator (default: in {})", default_place));
    declare_json(command, json);
    command.check([this] {
      if (json && evidence == "-") throw BadInput("--json and --evidence - cannot share standard output");
    });
  }
};

[[nodiscard]] inline Json audit_json(const ledger::Audited& audited) {
  const auto reversal = [](const ledger::TimeReversal& run) {
    return ledger::object("index", run.first, "last", run.last, "after", run.after, "back_ms", run.back_ms);
  };
  return ledger::object("ok", true, "ledger", audited.ledger_id.hex(), "key", audited.key.text(), "size",
                        audited.checkpoint.size, "root", audited.checkpoint.root.hex(), "state",
                        audited.state_root.hex(), "replayed", audited.replayed, "sealed",
                        ledger::or_null(audited.sealed), "succession", ledger::or_null(audited.succession),
                        "time_reversals", ledger::array_of(audited.time_reversals, reversal));
}

using ledger::Verdict;

inline const char* meaning(Verdict verdict) {
  switch (verdict) {
    case Verdict::bad_checkpoint:
      return "That key did not sign this log. The copy is damaged, or is another ledger's.";
    case Verdict::root_mismatch:
      return "This copy is not what the operator signed: it was damaged or altered. Try another copy.";
    case Verdict::rollback:
      return "Either this copy lags, or entries were dropped. Try again later, or at another node.";
    case Verdict::fork:
      return "The operator signed two different histories.";
    case Verdict::diverged:
      return "The successor does not have those entries. That proves no misbehaviour, but their effects are "
             "lost in this ledger. Keep the earlier checkpoint.";
    case Verdict::bad_entry:
      return "The operator signed an entry that breaks the rules. Keep an export too: it may take a replay "
             "to show that.";
    case Verdict::bad_seal:
      return "The operator signed a state that its own log does not lead to. Keep an export too: it takes a "
             "replay to show that.";
    case Verdict::state_mismatch:
      return "The log is valid, but this node's tables are not, so it may answer wrongly. With the node "
             "stopped, rebuild them from the log:\n  lifeledgerd --data DIR --rebuild";
  }
  return "";
}

/// Prints the verdict, saves its evidence, and ends the command with status 1.
[[noreturn]] inline void report(const ledger::Finding& finding, const FindingFlags& flags) {
  Json json = ledger::object("ok", false, "verdict", name_of(finding.verdict), "detail", finding.detail);
  std::string reason;
  if (finding.verdict == Verdict::bad_entry) {
    json["index"] = finding.index;
    json["reason"] = name_of(finding.reason);
    reason = fmt::format(" ({})", name_of(finding.reason));
  }
  const bool prints_evidence = flags.evidence == "-";
  const std::optional<KeptEvidence> kept =
      finding.evidence && !prints_evidence ? std::optional(keep_evidence(*finding.evidence, flags.evidence))
                                           : std::nullopt;
  if (kept && kept->path) json["evidence"] = kept->path->string();
  const auto print = flags.json || prints_evidence ? note : say;
  if (flags.json) {
    say_json(json);
  } else {
    print(fmt::format("FAILED: {}{}\n  {}\n{}", name_of(finding.verdict), reason, finding.detail,
                      meaning(finding.verdict)));
  }
  if (kept) print(kept->message);
  if (finding.evidence && prints_evidence) emit(finding.evidence->text());
  throw AlreadyRefused();
}

}  // namespace client::cli
