// audit and export.

#include <fmt/core.h>

#include "client/api/source.hpp"
#include "client/cli/play/findings.hpp"
#include "client/cli/play/flags.hpp"
#include "ledger/audit/export.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/local_fork.hpp"
#include "ledger/state/state_proof.hpp"

namespace client::cli {
namespace {

struct SourceFlags : FindingFlags {
  std::string source;
  std::optional<std::string> key;

  void declare(const Command& command) {
    command.flag("SOURCE", &source, "A URL, a node's data folder, or a folder of tiles").required();
    command.flag("--key VKEY", &key, "The ledger's verifier key (default: the key that the log names)");
    declare_findings(command, "~/.local/share/lifeledger/evidence");
  }
};

struct AuditFlags : SourceFlags {
  std::optional<std::string> since;
  std::optional<std::string> save;
  std::optional<std::string> state;
  std::optional<std::string> seal;
};

/// A nightly job gives the same file for --since and --save. On its first run, that file does not exist.
std::optional<std::string> earlier_checkpoint(const AuditFlags& flags) {
  namespace fs = std::filesystem;
  if (!flags.since) return std::nullopt;
  const auto canonical = [](const std::string& path) { return fs::weakly_canonical(fs::absolute(path)); };
  if (flags.save && !fs::exists(*flags.since) && canonical(*flags.since) == canonical(*flags.save)) {
    note(*flags.since + " is not there yet, so this audit is the first.");
    return std::nullopt;
  }
  return read_pasted_file(*flags.since, limits::note_bytes);
}

std::string seal_in(const std::string& file) {
  const std::string text = read_pasted_file(file, limits::proof_bytes, ledger::Evidence::has_heading);
  if (const auto evidence = ledger::Evidence::parse(text)) {
    if (const auto* seal = std::get_if<ledger::Seal>(&evidence->content)) return seal->text();
  }
  const auto proof = ledger::StateProof::parse(text);
  return proof ? proof->seal.text() : text;
}

ledger::AuditResult run_audit(const AuditFlags& flags) {
  const ledger::AuditOptions options{.key = key_flag(flags.key),
                                     .since = earlier_checkpoint(flags),
                                     .seal = flags.seal ? std::optional(seal_in(*flags.seal)) : std::nullopt,
                                     .state = flags.state,
                                     .progress = show_progress("Replaying", "entries"),
                                     .notice = note};
  if (ledger::DataFolder::exists(flags.source)) return ledger::audit_data_folder(flags.source, options);
  return ledger::audit(Source(flags.source).log(), options);
}

/// A later audit of the real ledger needs the checkpoint that it saved.
void require_no_real_checkpoint(const std::string& file) {
  if (!std::filesystem::is_regular_file(file)) return;
  const std::string held = read_pasted_file(file, limits::note_bytes);
  if (ledger::peek_checkpoint(held) && !held.starts_with(ledger::local_fork_prefix))
    throw BadInput("{} holds a real ledger's checkpoint, which a local fork's never replaces", file);
}

void audit(const AuditFlags& flags) {
  if (flags.json && flags.save == "-") throw BadInput("--json and --save - cannot share standard output");
  const auto print = flags.save == "-" ? note : say;
  const ledger::AuditResult result = run_audit(flags);
  if (!result) report(result.error(), flags);
  const ledger::Checkpoint& checkpoint = result->checkpoint;
  if (ledger::is_local_fork(result->key)) {
    note(ledger::local_fork_notice("the source"));
    if (flags.save) require_no_real_checkpoint(*flags.save);
  }
  if (flags.save) write_output(*flags.save, checkpoint.note);
  if (flags.state && ledger::DataFolder::exists(flags.source))
    note(
        "With --state only the log is audited. Comparing the node's tables takes a whole replay, without "
        "it.");
  if (flags.json) return say_json(audit_json(*result));
  const std::uint64_t earlier = checkpoint.size - result->replayed;
  print(fmt::format(
      "OK: {} replayed{}, and all follow the rules.\n  ledger  {}\n  key     {}\n  root    {}\n  state   {}",
      counted(result->replayed, "entry", "entries"),
      earlier > 0 ? fmt::format(" after the {} of earlier runs", earlier) : "", result->ledger_id.hex(),
      result->key.text(), checkpoint.root.hex(), result->state_root.hex()));
  if (result->succession) print(fmt::format("  status  successor since entry {}", *result->succession));
  if (result->sealed) print(fmt::format("  seal    true, at size {}", *result->sealed));
  if (!flags.key) note("That key came from the ledger itself. Give --key to be sure whose ledger it is.");
}

struct ExportFlags : SourceFlags {
  std::string folder;
};

std::uint64_t export_names_of(Source& source, const std::string& folder) try {
  return ledger::export_names(source.names(note), folder, note);
} catch (const std::runtime_error& error) {
  throw IoError("the log is exported, but the names are not: {}", error.what());
}

void export_tiles(const ExportFlags& flags) {
  Source source(flags.source);
  const auto result = ledger::export_log(source.log(), flags.folder, key_flag(flags.key),
                                         show_progress("Exporting", "entries"), note);
  if (!result) {
    note("Nothing was exported: " + result.error().detail);
    report(result.error(), flags);
  }
  const std::uint64_t names = export_names_of(source, flags.folder);
  say_result(flags.json,
             ledger::object("ok", true, "key", result->key.text(), "size", result->head.size, "root",
                            result->head.root.hex(), "added", result->added, "mended", result->repaired,
                            "names", names),
             fmt::format("{} holds {}, {} of them new{}.", flags.folder,
                         counted(result->head.size, "entry", "entries"), result->added,
                         names > 0 ? ", and " + counted(names, "name") : ""));
  if (result->repaired > 0)
    note(fmt::format("Repaired the export: {} had been lost or damaged.", counted(result->repaired, "file")));
  note(
      ledger::is_local_fork(result->key)
          ? ledger::local_fork_notice("the source")
          : "An export leaves out the log key. If this is your ledger's backup, keep a copy of log.key too.");
}

}  // namespace

void add_audit_commands(const Command& program) {
  const Command auditing = program.subcommand(
      check_group, "audit", "Replay a whole ledger, and check every entry",
      "  lifeledger audit http://127.0.0.1:8620 --key \"$key\" --save seen.checkpoint\n"
      "  lifeledger audit http://127.0.0.1:8620 --key \"$key\" --state ./audit   # nightly\n"
      "  lifeledger audit ./life --since seen.checkpoint");
  AuditFlags& audited = auditing.runs(audit);
  audited.declare(auditing);
  auditing.flag("--since FILE", &audited.since, "A checkpoint seen earlier, which the log must extend");
  auditing.flag("--save OUTPUT", &audited.save,
                "Where to keep the checkpoint that passed, for a later --since");
  auditing.flag("--state DIR", &audited.state,
                "Keep the replay there, so that the next run reads only what is new");
  auditing.flag("--seal FILE", &audited.seal,
                "Check this seal, or the one in a proof or evidence file, instead of the source's");

  const Command exporting =
      program.subcommand(check_group, "export", "Copy a ledger into a folder of tiles, or extend that copy",
                         "  lifeledger export http://127.0.0.1:8620 ./backup");
  ExportFlags& exported = exporting.runs(export_tiles);
  exported.declare(exporting);
  exporting.flag("DIR", &exported.folder, "The folder of tiles").required();
}

}  // namespace client::cli
