#pragma once

// Checks a ledger from nothing but a key: the checkpoint, the tree, and every entry by replay.

#include <filesystem>
#include <optional>
#include <string>

#include "ledger/audit/evidence.hpp"
#include "ledger/audit/time_check.hpp"
#include "ledger/replay/replay.hpp"

namespace ledger {

/// Where several apply, the first is given. But a checkpoint whose only fault is that its key is not the last
/// founding entry's is `bad_checkpoint` after `bad_seal`, for it takes the replay to know.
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

[[nodiscard]] std::string_view name_of(Verdict verdict);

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

/// Of a successor that does not extend a checkpoint of an earlier key. `whose` ends the words "the N
/// entries".
[[nodiscard]] Finding diverged(const TreeHead& earlier, const VerifierKey& signer, std::string_view whose);

/// Requires `checkpoint` to be the tree's.
[[nodiscard]] Finding bad_entry(const IllegalEntry& illegal, const Checkpoint& checkpoint, TileTree& tree);

struct Audited {
  Hash ledger_id;
  VerifierKey key;
  Checkpoint checkpoint;
  Hash state_root;
  /// How many entries this run went through.
  std::uint64_t replayed = 0;
  /// The size of the seal that was found true, if one was.
  std::optional<std::uint64_t> sealed;
  /// The index of the last, if there is one.
  std::optional<std::uint64_t> succession;
  std::vector<TimeReversal> time_reversals;
};

struct AuditOptions {
  /// The last founding entry's, if not given.
  std::optional<VerifierKey> key;
  /// A checkpoint seen earlier, which the log must extend. An earlier founding key may have signed it.
  std::optional<std::string> since;
  /// To check in place of the source's own.
  std::optional<std::string> seal;
  /// A folder that keeps the replay from one run to the next.
  std::optional<std::filesystem::path> state;
  ProgressReport progress;
  Notice notice = unheeded;
};

/// What keeps an audit from reaching a verdict, such as a missing tile, is thrown.
using AuditResult = tl::expected<Audited, Finding>;

[[nodiscard]] AuditResult audit(LogSource& source, const AuditOptions& options);

/// Also compares every derived table with the replay, unless `options.state` makes the replay partial or the
/// schema is older. It is safe on a running node's folder.
[[nodiscard]] AuditResult audit_data_folder(const std::filesystem::path& folder, const AuditOptions& options);

}  // namespace ledger
