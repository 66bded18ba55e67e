#pragma once

// An audit needs only a ledger's key. It checks the checkpoint and the tree, and replays every entry.

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <optional>
#include <string>

#include "ledger/audit/evidence.hpp"
#include "ledger/audit/time_check.hpp"
#include "ledger/replay/replay.hpp"

namespace ledger {

/// If several verdicts apply, the first in this list is reported. But only the replay can detect a checkpoint
/// whose key is not that of the last founding entry, so that case ranks after `bad_seal`.
enum class Verdict {
  bad_checkpoint,
  root_mismatch,
  rollback,
  fork,
  diverged,
  bad_entry,
  bad_seal,
  state_mismatch
};

[[nodiscard]] inline std::string_view name_of(Verdict verdict) {
  constexpr std::array names = {"bad_checkpoint", "root_mismatch", "rollback", "fork",
                                "diverged",       "bad_entry",     "bad_seal", "state_mismatch"};
  return names.at(static_cast<std::size_t>(verdict));
}

struct Finding {
  Verdict verdict;
  std::string detail;
  /// For `bad_entry`.
  std::uint64_t index = 0;
  Code reason = Code::malformed;
  /// For `rollback`, `fork`, `bad_entry` and `bad_seal`.
  std::optional<Evidence> evidence;
};

[[nodiscard]] inline tl::unexpected<Finding> found(Verdict verdict, std::string detail,
                                                   std::optional<Evidence> evidence = {}) {
  return tl::make_unexpected(
      Finding{.verdict = verdict, .detail = std::move(detail), .evidence = std::move(evidence)});
}

/// The finding for a successor that does not extend a checkpoint of an earlier key. The message ends with
/// "the N entries", followed by `whose`.
[[nodiscard]] inline Finding diverged(const TreeHead& earlier, const VerifierKey& signer,
                                      std::string_view whose) {
  return {Verdict::diverged, fmt::format("this log is a successor of {}, and does not extend the {} {}",
                                         signer.name, counted(earlier.size, "entry", "entries"), whose)};
}

/// Requires `checkpoint` to be the tree's head.
[[nodiscard]] inline Finding bad_entry(const IllegalEntry& illegal, const Checkpoint& checkpoint,
                                       TileTree& tree) {
  return {Verdict::bad_entry, illegal.fault(), illegal.index, illegal.refusal.code,
          Evidence{Proof::of_entry(tree, checkpoint.note, illegal.index)}};
}

struct Audited {
  Hash ledger_id;
  VerifierKey key;
  Checkpoint checkpoint;
  Hash state_root;
  /// How many entries this run replayed.
  std::uint64_t replayed = 0;
  /// The size of the seal that was verified, if any.
  std::optional<std::uint64_t> sealed;
  /// The index of the last succession, if any.
  std::optional<std::uint64_t> succession;
  std::vector<TimeReversal> time_reversals;
};

struct AuditOptions {
  /// The log's key. The default is the key in the last founding entry.
  std::optional<VerifierKey> key;
  /// An earlier checkpoint that the log must extend. It may be signed by a predecessor's key.
  std::optional<std::string> since;
  /// A seal to check instead of the one that the source serves.
  std::optional<std::string> seal;
  /// A folder in which the replay is saved, so that the next run can resume it.
  std::optional<std::filesystem::path> state;
  ProgressReport progress;
  Notice notice = ignore_notice;
};

/// An error that prevents a verdict, such as a missing tile, is thrown.
using AuditResult = tl::expected<Audited, Finding>;

[[nodiscard]] AuditResult audit(LogSource& source, const AuditOptions& options);

/// Audits the folder's log, and compares every derived table with the replay. The comparison is skipped if
/// `options.state` is set or the schema is older. It is safe to use while the node is running.
[[nodiscard]] AuditResult audit_data_folder(const std::filesystem::path& folder, const AuditOptions& options);

class Database;

/// Describes the first difference between a store's derived tables and a replay's, if there is one.
[[nodiscard]] std::optional<std::string> compare_tables(Database& stored, Database& replayed);

/// Describes damage that rows do not show: a changed schema, or an index that disagrees with its table.
[[nodiscard]] std::optional<std::string> check_structure(Database& stored);

struct EvidenceResult {
  /// `fork` or `bad_entry`, if the evidence proves that the operator was dishonest.
  std::optional<Verdict> proved_verdict;
  /// A message that says what the evidence proves, and how to check further.
  std::string detail;
};

/// Needs only the log's key, and does not trust the file's author. Returns an error for invalid evidence.
[[nodiscard]] OrError<EvidenceResult> check_evidence(const Evidence& evidence, const VerifierKey& key);

/// Why the entry is illegal at that index in every possible ledger, if it is. Throws `NewerFormat`.
[[nodiscard]] std::optional<Refusal> stateless_fault(std::uint64_t index, std::string_view entry);

}  // namespace ledger
