// audit and export.

#include <fmt/core.h>

#include "client/api/kept_evidence.hpp"
#include "client/api/source.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/play/flags.hpp"
#include "ledger/audit/export.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

using ledger::Verdict;

const char* meaning(Verdict verdict) {
  switch (verdict) {
    case Verdict::bad_checkpoint:
      return "Nothing here is vouched for by that key. The copy is damaged, or is another ledger's.";
    case Verdict::root_mismatch:
      return "This copy is not what the operator signed: it was damaged or altered. Try another copy.";
    case Verdict::rollback:
      return "Either this copy lags, or entries were dropped. Try again later, or at another node.";
    case Verdict::fork:
      return "The operator signed two different histories.";
    case Verdict::bad_entry:
      return "The operator signed an entry that breaks the rules. Keep an export too: it may take a replay "
             "to show that.";
    case Verdict::state_mismatch:
      return "The log is sound, but this node's tables are not, so it may answer wrongly. With the node "
             "stopped, "
             "mend them from the log:\n  lifeledgerd --data DIR --rebuild";
  }
  return "";
}

struct SourceFlags {
  std::string source;
  std::optional<std::string> key;
  std::optional<std::string> evidence;
  bool json = false;

  void declare(const Command& command) {
    command.flag("SOURCE", &source, "A URL, a node's data folder, or a folder of tiles").required();
    command.flag("--key VKEY", &key, "The ledger's verifier key (default: the one in its genesis)");
    command.flag(
        "--evidence FILE", &evidence,
        "Where to save evidence against the operator (default: in ~/.local/share/lifeledger/evidence)");
    declare_json(command, json);
  }
};

[[noreturn]] void report(const ledger::Finding& finding, const SourceFlags& flags) {
  Json json = ledger::object("ok", false, "verdict", name_of(finding.verdict), "detail", finding.detail);
  std::string reason;
  if (finding.verdict == Verdict::bad_entry) {
    json["index"] = finding.index;
    json["reason"] = name_of(finding.reason);
    reason = fmt::format(" ({})", name_of(finding.reason));
  }
  const std::optional<KeptEvidence> kept =
      finding.evidence ? std::optional(keep_evidence(*finding.evidence, flags.evidence)) : std::nullopt;
  if (kept && kept->path) json["evidence"] = kept->path->string();
  if (flags.json) {
    say_json(json);
    if (kept) note(kept->words);
  } else {
    say(fmt::format("FAILED: {}{}\n  {}\n{}", name_of(finding.verdict), reason, finding.detail,
                    meaning(finding.verdict)));
    if (kept) say(kept->words);
  }
  throw AlreadyRefused();
}

struct AuditFlags : SourceFlags {
  std::optional<std::string> since;
  std::optional<std::string> save;
};

ledger::AuditResult run_audit(const AuditFlags& flags) {
  ledger::AuditOptions options{.key = key_flag(flags.key), .progress = show_progress("Replaying", "entries")};
  if (flags.since) options.since = read_text_file(*flags.since, limits::note_bytes);
  if (ledger::DataFolder::is_one(flags.source)) return ledger::audit_data_folder(flags.source, options);
  return ledger::audit(Source(flags.source).log(), options);
}

void audit(const AuditFlags& flags) {
  const ledger::AuditResult result = run_audit(flags);
  if (!result) report(result.error(), flags);
  const ledger::Checkpoint& checkpoint = result->checkpoint;
  if (flags.save) ledger::replace_file(*flags.save, checkpoint.note);
  if (flags.json)
    return say_json(ledger::object("ok", true, "ledger", result->ledger_id.hex(), "key", result->key.text(),
                                   "size", checkpoint.size, "root", checkpoint.root.hex()));
  say(fmt::format("OK: {} replayed, and all follow the rules.\n  ledger  {}\n  key     {}\n  root    {}",
                  counted(checkpoint.size, "entry", "entries"), result->ledger_id.hex(), result->key.text(),
                  checkpoint.root.hex()));
  if (!flags.key) note("That key came from the ledger itself. Give --key to be sure whose ledger it is.");
}

struct ExportFlags : SourceFlags {
  std::string folder;
};

void export_tiles(const ExportFlags& flags) {
  const auto result = ledger::export_log(Source(flags.source).log(), flags.folder, key_flag(flags.key),
                                         show_progress("Exporting", "entries"));
  if (!result) {
    note("Nothing was exported: " + result.error().detail);
    report(result.error(), flags);
  }
  if (flags.json) {
    say_json(ledger::object("ok", true, "key", result->key.text(), "size", result->head.size, "root",
                            result->head.root.hex(), "added", result->added, "mended", result->mended));
  } else {
    say(fmt::format("{} holds {}, {} of them new.", flags.folder,
                    counted(result->head.size, "entry", "entries"), result->added));
  }
  if (result->mended > 0)
    note(
        fmt::format("Mended {} that the export had lost, or held damaged.", counted(result->mended, "file")));
  note("An export leaves out the log key. If this is your ledger's backup, keep a copy of log.key too.");
}

}  // namespace

void add_audit_commands(const Command& program) {
  const Command auditing =
      program.subcommand(check_group, "audit", "Replay a whole ledger, and check every entry",
                         "  lifeledger audit http://127.0.0.1:8620 --key \"$key\" --save seen.checkpoint\n"
                         "  lifeledger audit ./life --since seen.checkpoint");
  AuditFlags& audited = auditing.runs(audit);
  audited.declare(auditing);
  auditing.flag("--since FILE", &audited.since, "A checkpoint seen earlier, which the log must extend");
  auditing.flag("--save FILE", &audited.save,
                "Where to keep the checkpoint that passed, for a later --since");

  const Command exporting =
      program.subcommand(check_group, "export", "Copy a ledger into a folder of tiles, or extend that copy",
                         "  lifeledger export http://127.0.0.1:8620 ./backup");
  ExportFlags& exported = exporting.runs(export_tiles);
  exported.declare(exporting);
  exporting.flag("DIR", &exported.folder, "The folder of tiles").required();
}

}  // namespace client::cli
