#pragma once

#include <stop_token>

#include "ledger/audit/audit.hpp"
#include "ledger/store/saved_state.hpp"
#include "ledger/store/stored_log.hpp"
#include "node/core/context.hpp"

namespace node {

/// The sealer's own replay of the log, into a separate state and without checking signatures. It shares no
/// table with the writer, so it checks every entry independently. After a finding or an exception, call
/// `close`.
class SealerReplay {
 public:
  SealerReplay(const Context& node, fs::path folder);

  /// The newest checkpoint that the node has committed.
  [[nodiscard]] ledger::Checkpoint log_checkpoint();
  [[nodiscard]] ledger::SavedState& state();
  /// The size of the committed state, which `close` goes back to.
  [[nodiscard]] std::uint64_t committed_size();

  /// Brings the state to a checkpoint that the key signed. Requires it to be within the log, and no smaller
  /// than `committed_size`. Throws `Interrupted` once stopped.
  [[nodiscard]] tl::expected<void, ledger::Finding> replay_to(const ledger::Checkpoint& target,
                                                              const std::stop_token& stop);
  /// Replays up to the seal, and compares the state with it.
  [[nodiscard]] tl::expected<void, ledger::Finding> check_seal(const ledger::Seal& seal,
                                                               const std::stop_token& stop);

  /// Drops what is not committed.
  void close() { state_.reset(); }
  /// Deletes the state's file. Requires that nothing else has it open.
  void discard();

 private:
  ledger::Database database_;
  ledger::StoredLog log_{database_};
  fs::path folder_;
  ledger::Lineage lineage_;
  std::optional<ledger::SavedState> state_;
};

}  // namespace node
