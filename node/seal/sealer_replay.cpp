#include "node/seal/sealer_replay.hpp"

#include <fmt/core.h>

#include "ledger/audit/seal_check.hpp"
#include "ledger/base/files.hpp"
#include "ledger/store/balances.hpp"
#include "node/core/logging.hpp"
#include "node/core/waiting.hpp"

namespace node {

using ledger::Finding;

SealerReplay::SealerReplay(const Context& node, fs::path folder)
    : database_(node.database, node.reading), folder_(std::move(folder)), lineage_(node.lineage) {}

ledger::Checkpoint SealerReplay::log_checkpoint() { return log_.checkpoint_under(lineage_.key()); }

ledger::SavedState& SealerReplay::state() {
  if (state_) return *state_;
  ledger::make_folders(folder_);
  state_.emplace(folder_);
  if (state_->committed() && state_->lineage().genesis().id() != lineage_.genesis().id())
    state_->database().damaged("it is another ledger's");
  return *state_;
}

std::uint64_t SealerReplay::committed_size() {
  return state().committed() ? state().committed()->checkpoint.size : 0;
}

tl::expected<void, Finding> SealerReplay::replay_to(const ledger::Checkpoint& target,
                                                    const std::stop_token& stop) {
  constexpr std::uint64_t entries_worth_logging = 100'000;
  if (state().size() > target.size) close();
  ledger::SavedState& kept = state();
  const ledger::Checkpoint log = log_checkpoint();
  return log_.read_tree(log, [&](ledger::TileTree& tree) -> tl::expected<void, Finding> {
    if (!tree.extends(target)) {
      return found(ledger::Verdict::fork,
                   fmt::format("the first {} entries are not those of the seal", target.size),
                   ledger::fork_evidence(target, log, tree));
    }
    if (kept.committed() && !tree.extends(kept.committed()->checkpoint))
      kept.database().damaged("it was made from another log");
    if (kept.size() == 0) kept.begin(lineage_.genesis());
    if (target.size - kept.size() > entries_worth_logging)
      logging::info(fmt::format("building the state tree from entry {} to {}, while serving", kept.size(),
                                target.size));

    ledger::Balances balances(kept.database());
    const auto take = [&](std::uint64_t index, contract::Diff diff) {
      if (stop.stop_requested()) throw Interrupted();
      balances.add(index, kept.state(), diff);
      kept.absorb(std::move(diff));
    };
    const auto succeed = [&](const ledger::Succession& succession) { kept.absorb(succession); };
    const ledger::Replayed replayed = ledger::replay_unsigned(tree, {kept.size(), target.size},
                                                              {kept.state(), kept.lineage(), take, succeed});
    if (!replayed) return tl::make_unexpected(ledger::bad_entry(replayed.error(), log, tree));
    return {};
  });
}

tl::expected<void, Finding> SealerReplay::check_seal(const ledger::Seal& seal, const std::stop_token& stop) {
  return replay_to(seal.checkpoint(), stop).and_then([&]() -> tl::expected<void, Finding> {
    if (auto finding = ledger::seal_mismatch(seal, state().lineage().id(), state().root()))
      return tl::make_unexpected(std::move(*finding));
    return {};
  });
}

void SealerReplay::discard() {
  close();
  ledger::SavedState::discard(folder_);
}

}  // namespace node
