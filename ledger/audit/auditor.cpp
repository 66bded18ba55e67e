#include "ledger/audit/auditor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ledger/audit/seal_check.hpp"

namespace ledger {
namespace {

/// Verifies the entries' hashes. A finding counts only if the operator really signed the entries behind it.
void check_hashes(TileTree& tree, EntryRange range) {
  while (range.first < range.end) (void)take_bundle(tree, range);
}

[[noreturn]] void throw_bad_since(const std::string& why) {
  throw BadInput("the earlier checkpoint cannot be used: " + why);
}

}  // namespace

AuditResult Auditor::advance() {
  return with_repair([&]() -> AuditResult {
    const std::optional<std::string> seal =
        options_.seal ? options_.seal : offered_seal(source_, options_.notice);
    const auto log = open();
    if (!log) return found(Verdict::bad_checkpoint, log.error());
    return run({*log, log->checkpoint, seal_to_check(seal, *log)});
  });
}

// Use the larger of the two checkpoints. An export has tiles only for its own checkpoint, but a cluster's
// checkpoint may come from a member that is behind the seal.
AuditResult Auditor::advance_to(const Seal& seal) {
  return with_repair([&]() -> AuditResult {
    auto log = open();
    if (!log) return found(Verdict::bad_checkpoint, log.error());
    if (log->checkpoint.size < seal.head.size) log->checkpoint = seal.checkpoint();
    return run({*log, seal.checkpoint(), seal});
  });
}

AuditResult Auditor::with_repair(const std::function<AuditResult()>& attempt) {
  for (bool is_retry = false;; is_retry = true) {
    try {
      AuditResult result = attempt();
      if (!result) saved_.roll_back();
      return result;
    } catch (const DamagedStore& damage) {
      saved_.roll_back();
      if (is_retry || !saved_.discard_if_damaged(damage)) throw;
    } catch (...) {
      saved_.roll_back();
      throw;
    }
  }
}

OrError<OpenedLog> Auditor::open() {
  if (options_.key) (void)saved_.seen(*options_.key);
  const std::optional<SavedState::Head>& head = saved_.state().committed();
  if (!head) return open_log(source_, options_.key);
  if (!options_.key || options_.key == head->lineage.key()) return reopen_log(source_, head->lineage);
  // The given key differs from the folder's. Unless it belongs to a successor, the user made a mistake.
  auto log = open_log(source_, options_.key);
  if (!log) saved_.throw_wrong_key(*options_.key);
  return log;
}

std::optional<Seal> Auditor::seal_to_check(const std::optional<std::string>& seal, const OpenedLog& log) {
  if (options_.seal) {
    if (const auto given = seal_within(*seal, log.key, log.checkpoint); !given)
      throw BadInput("the given seal cannot be used: " + given.error());
  }
  std::optional<Seal> opened = usable_seal(seal, log.key, log.checkpoint, options_.notice);
  const std::uint64_t saved_size = saved_.state().size();
  if (!opened || opened->head.size >= saved_size) return opened;
  if (options_.state && options_.seal)
    throw BadInput("the given seal covers {} entries, but the saved replay is at {}; audit without --state",
                   opened->head.size, saved_size);
  if (options_.state) {
    options_.notice(fmt::format("The seal is ignored: it covers {} entries, but the saved replay is at {}.",
                                opened->head.size, saved_size));
  }
  return std::nullopt;
}

AuditResult Auditor::run(const Plan& plan) {
  const std::uint64_t first = saved_.state().size();
  try {
    TileTree tree(source_, plan.log.checkpoint);
    try {
      std::optional<Finding> finding = first_finding(plan, tree);
      times_.flush();
      if (finding || plan.end.size == 1) check_hashes(tree, {first, plan.end.size});
      if (finding) return tl::make_unexpected(std::move(*finding));
    } catch (const NewerFormat&) {
      check_hashes(tree, {first, plan.end.size});
      throw;
    }
  } catch (const RootMismatch& mismatch) {
    return found(Verdict::root_mismatch, mismatch.what());
  }
  saved_.save(plan.end);
  if (tables_) tables_->finish(plan.end);
  replayed_ += plan.end.size - first;
  if (plan.seal && lineage().is_covered_by(plan.seal->head)) {
    sealed_ = plan.seal->head.size;
  } else if (plan.seal) {
    options_.notice("The seal is ignored: it covers only entries from before its key took over.");
  }
  return Audited{
      .ledger_id = lineage().id(),
      .key = plan.log.key,
      .checkpoint = plan.end,
      .state_root = saved_.state().root(),
      .replayed = replayed_,
      .sealed = sealed_,
      .succession = lineage().is_successor() ? std::optional(lineage().founded_at()) : std::nullopt,
      .time_reversals = times_.found()};
}

std::optional<Finding> Auditor::first_finding(const Plan& plan, TileTree& tree) {
  if (auto finding = divergence_from_saved(plan.log, tree)) return finding;
  if (auto finding = rollback_or_fork(plan, tree)) return finding;
  std::optional<Finding> from_replay = replay_and_check_seal(plan, tree);
  if (auto finding = divergence_from_since(plan.log, tree, saved_.state().size() == plan.end.size))
    return finding;
  if (from_replay || lineage().key() == plan.log.key) return from_replay;
  return Finding{Verdict::bad_checkpoint, signed_by_another(lineage().key())};
}

std::optional<Finding> Auditor::divergence_from_saved(const OpenedLog& log, TileTree& tree) {
  const std::optional<SavedState::Head>& head = saved_.state().committed();
  if (!head || head->lineage.key() == log.key) return std::nullopt;
  if (!is_successor_of(head->lineage, tree, log)) saved_.throw_wrong_key(log.key);
  if (tree.extends(head->checkpoint)) return std::nullopt;
  return diverged(head->checkpoint, head->lineage.key(),
                  fmt::format("in {}; to follow it, use a new folder", options_.state.value().string()));
}

// A predecessor's key may have signed the given checkpoint, and those keys are known only after the replay.
std::optional<Finding> Auditor::divergence_from_since(const OpenedLog& log, TileTree& tree,
                                                      bool replayed_all) {
  if (!options_.since) return std::nullopt;
  const auto own = open_checkpoint(*options_.since, log.key);
  if (own) return std::nullopt;
  for (const VerifierKey& key : lineage().keys()) {
    if (key == log.key) break;
    const auto since = open_checkpoint(*options_.since, key);
    if (since && tree.extends(*since)) return std::nullopt;
    if (since) return diverged(*since, key, "of the earlier checkpoint");
  }
  if (replayed_all) throw_bad_since(own.error());
  return std::nullopt;
}

std::optional<Finding> Auditor::rollback_or_fork(const Plan& plan, TileTree& tree) {
  const Checkpoint& now = plan.log.checkpoint;
  std::vector<Checkpoint> known = {saved_.seen(plan.log.key)};
  if (const auto& head = saved_.state().committed()) known.push_back(head->checkpoint);
  if (options_.since) {
    const auto since = open_checkpoint(*options_.since, plan.log.key);
    if (since) {
      known.push_back(*since);
    } else if (!peek_checkpoint(*options_.since) || Genesis::key_in(plan.log.genesis) == plan.log.key) {
      throw_bad_since(since.error());
    }
  }

  if (const Checkpoint longest = std::ranges::max(known, {}, &Checkpoint::size); now.size < longest.size) {
    return Finding{.verdict = Verdict::rollback,
                   .detail = fmt::format("the log has {} entries, but an earlier checkpoint covers {}",
                                         now.size, longest.size),
                   .evidence = two_checkpoints(longest, now)};
  }
  for (const Checkpoint& earlier : known) {
    if (tree.extends(earlier)) continue;
    return Finding{
        .verdict = Verdict::fork,
        .detail = fmt::format("the first {} entries are not those of the earlier checkpoint", earlier.size),
        .evidence = fork_evidence(earlier, now, tree)};
  }
  return plan.seal ? fork_from(*plan.seal, now, tree) : std::nullopt;
}

// `bad_entry` ranks before `bad_seal`, so the replay continues after a false seal.
std::optional<Finding> Auditor::replay_and_check_seal(const Plan& plan, TileTree& tree) {
  std::optional<Finding> finding;
  Replayed replayed;
  if (plan.seal) {
    replayed = replay_to(plan.seal->head.size, plan.log, tree);
    if (replayed) finding = seal_mismatch(*plan.seal, lineage().id(), saved_.state().root());
  }
  if (replayed) replayed = replay_to(plan.end.size, plan.log, tree);
  return replayed ? finding : bad_entry(replayed.error(), plan.log.checkpoint, tree);
}

Replayed Auditor::replay_to(std::uint64_t end, const OpenedLog& log, TileTree& tree) {
  if (saved_.state().size() == 0) {
    const Result<Genesis> genesis = check_genesis(tree, log.genesis);
    if (!genesis) return tl::make_unexpected(IllegalEntry{0, genesis.error()});
    saved_.state().begin(*genesis);
    if (table_database_ != nullptr) tables_.emplace(*table_database_, genesis->parameters).accept_genesis();
  }
  if (times_.is_empty() && saved_.state().size() < end) restore_times(tree);
  return replay(tree, {saved_.state().size(), end}, *this, options_.progress);
}

// The saved state has no timestamps, so a resumed replay reads them from the last bundle that it reached.
void Auditor::restore_times(TileTree& tree) {
  const std::uint64_t end = saved_.state().size();
  if (end == 1) return;
  const std::uint64_t bundle = (end - 1) / Tile::full_width;
  for (std::uint64_t index = bundle * Tile::full_width; const std::string& text : tree.entries(bundle)) {
    if (const Result<EntryParts> entry = split_entry(text); entry && index < end)
      times_.restore(index, entry->time_ms);
    ++index;
  }
}

}  // namespace ledger
