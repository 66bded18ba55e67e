#pragma once

// Checks a ledger from nothing but a key: the checkpoint, the tree, and every entry by replay.

#include <filesystem>
#include <optional>
#include <string>

#include "ledger/audit/evidence.hpp"
#include "ledger/format/vocabulary.hpp"

namespace ledger {

/// Where several apply, the first is given.
enum class Verdict { bad_checkpoint, root_mismatch, rollback, fork, bad_entry, state_mismatch };

[[nodiscard]] std::string_view name_of(Verdict verdict);

struct Finding {
  Verdict verdict;
  std::string detail;
  /// For `bad_entry`.
  std::uint64_t index = 0;
  Code reason = Code::malformed;
  /// For `rollback`, `fork` and `bad_entry`.
  std::optional<Evidence> evidence;
};

[[nodiscard]] inline tl::unexpected<Finding> found(Verdict verdict, std::string detail,
                                                   std::optional<Evidence> evidence = {}) {
  return tl::make_unexpected(
      Finding{.verdict = verdict, .detail = std::move(detail), .evidence = std::move(evidence)});
}

struct Audited {
  Hash ledger_id;
  VerifierKey key;
  Checkpoint checkpoint;
};

struct AuditOptions {
  /// The genesis's, if not given.
  std::optional<VerifierKey> key;
  /// A checkpoint seen earlier, which the log must extend.
  std::optional<std::string> since;
  ProgressReport progress;
};

/// What keeps an audit from reaching a verdict, such as a missing tile, is thrown.
using AuditResult = tl::expected<Audited, Finding>;

[[nodiscard]] AuditResult audit(LogSource& source, const AuditOptions& options);

/// Also compares every derived table with the replay. Safe on a running node's folder.
[[nodiscard]] AuditResult audit_data_folder(const std::filesystem::path& folder, const AuditOptions& options);

}  // namespace ledger
