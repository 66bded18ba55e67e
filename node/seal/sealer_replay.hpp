#pragma once

#include <fmt/core.h>

#include <stop_token>

#include "ledger/audit/audit.hpp"
#include "ledger/audit/seal_check.hpp"
#include "ledger/base/files.hpp"
#include "ledger/store/balances.hpp"
#include "ledger/store/saved_state.hpp"
#include "ledger/store/stored_log.hpp"
#include "node/core/context.hpp"
#include "node/core/logging.hpp"
#include "node/core/threads.hpp"

namespace node {

/// The error is proof that the log key signed something invalid.
using Checked = tl::expected<void, ledger::Finding>;

/// The sealer's own replay of the log, into a separate state and without checking signatures. It shares no
/// table with the writer, so it checks every entry independently. After a finding or an exception, call
/// `close`.
class SealerReplay {
 public:
  SealerReplay(const Context& context, fs::path folder)
      : database_(context.database, context.reading), folder_(std::move(folder)), lineage_(context.lineage) {}

  /// The newest checkpoint that the node has committed.
  [[nodiscard]] ledger::Checkpoint log_checkpoint() { return log_.checkpoint_under(lineage_.key()); }

  [[nodiscard]] ledger::SavedState& state() {
    if (state_) return *state_;
    ledger::make_folders(folder_);
    state_.emplace(folder_);
    if (state_->committed() && state_->lineage().genesis().id() != lineage_.genesis().id())
      state_->database().damaged("it is another ledger's");
    return *state_;
  }

  /// The size of the committed state, which `close` goes back to.
  [[nodiscard]] std::uint64_t committed_size() {
    return state().committed() ? state().committed()->checkpoint.size : 0;
  }

  /// Brings the state to a checkpoint that the key signed. Requires it to be within the log, and no smaller
  /// than `committed_size`. Throws `Interrupted` once stopped.
  [[nodiscard]] Checked replay_to(const ledger::Checkpoint& target, const std::stop_token& stop) {
    constexpr std::uint64_t entries_worth_logging = 100'000;
    if (state().size() > target.size) close();
    ledger::SavedState& kept = state();
    const ledger::Checkpoint log = log_checkpoint();
    return log_.read_tree(log, [&](ledger::TileTree& tree) -> Checked {
      if (!tree.extends(target)) {
        return found(ledger::Verdict::fork,
                     fmt::format("the first {} entries are not those of the seal", target.size),
                     ledger::fork_evidence(target, log, tree));
      }
      if (kept.committed() && !tree.extends(kept.committed()->checkpoint))
        kept.database().damaged("it was made from another log");
      if (kept.size() == 0) kept.begin(lineage_.genesis());
      if (target.size - kept.size() > entries_worth_logging)
        logging::info("building the state tree from entry {} to {}, while serving", kept.size(), target.size);

      ledger::Balances balances(kept.database());
      const auto take = [&](std::uint64_t index, contract::Diff diff) {
        if (stop.stop_requested()) throw Interrupted();
        balances.add(index, kept.state(), diff);
        kept.absorb(std::move(diff));
      };
      const auto succeed = [&](const ledger::Succession& succession) { kept.absorb(succession); };
      const ledger::Replayed replayed = ledger::replay_unsigned(
          tree, {kept.size(), target.size}, {kept.state(), kept.lineage(), take, succeed});
      if (!replayed) return tl::make_unexpected(ledger::bad_entry(replayed.error(), log, tree));
      return {};
    });
  }

  /// Replays up to the seal, and compares the state with it.
  [[nodiscard]] Checked check_seal(const ledger::Seal& seal, const std::stop_token& stop) {
    return replay_to(seal.checkpoint(), stop).and_then([&]() -> Checked {
      if (auto finding = ledger::seal_mismatch(seal, state().lineage().id(), state().root()))
        return tl::make_unexpected(std::move(*finding));
      return {};
    });
  }

  /// Drops what is not committed.
  void close() { state_.reset(); }

  /// Deletes the state's file. Requires that nothing else has it open.
  void discard() {
    close();
    ledger::SavedState::discard(folder_);
  }

 private:
  ledger::Database database_;
  ledger::StoredLog log_{database_};
  fs::path folder_;
  ledger::Lineage lineage_;
  std::optional<ledger::SavedState> state_;
};

}  // namespace node
