#include "ledger/audit/auditor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ledger/audit/seal_check.hpp"

namespace ledger {
namespace {

/// Verifies the entries' hashes. A finding counts only if the operator really signed the entries behind it.
void check_hashes(TileTree& tree, Stretch stretch) {
  for (std::uint64_t bundle = stretch.first / Tile::full_width;
       bundle * Tile::full_width < stretch.end && stretch.first < stretch.end; ++bundle)
    (void)tree.entries(bundle);
}

[[noreturn]] void refuse_since(const std::string& why) {
  throw BadInput("the earlier checkpoint cannot be used: " + why);
}

}  // namespace

Auditor::Auditor(LogSource& source, AuditOptions options, Database* tables)
    : source_(source),
      options_(std::move(options)),
      kept_(options_.state, options_.notice),
      times_(options_.notice),
      table_store_(tables) {}

AuditResult Auditor::advance() {
  return mending([&]() -> AuditResult {
    const std::optional<std::string> seal =
        options_.seal ? options_.seal : offered_seal(source_, options_.notice);
    const auto log = open();
    if (!log) return found(Verdict::bad_checkpoint, log.error());
    return run({*log, log->checkpoint, usable(seal, *log)});
  });
}

// Use the larger of the two checkpoints. An export has tiles only for its own checkpoint, but a cluster's
// checkpoint may come from a member that is behind the seal.
AuditResult Auditor::advance_to(const Seal& seal) {
  return mending([&]() -> AuditResult {
    auto log = open();
    if (!log) return found(Verdict::bad_checkpoint, log.error());
    if (log->checkpoint.size < seal.head.size) log->checkpoint = seal.checkpoint();
    return run({*log, seal.checkpoint(), seal});
  });
}

void Auditor::accept(Accepted entry) {
  times_.add(entry.index, entry.time_ms);
  kept_.state().absorb(tables_ ? entry.changes.diff : std::move(entry.changes.diff));
  if (tables_) tables_->accept(std::move(entry));
}

void Auditor::accept(const Succession& succession) {
  kept_.state().absorb(succession);
  if (tables_) tables_->accept(succession);
}

AuditResult Auditor::mending(const std::function<AuditResult()>& attempt) {
  for (bool afresh = false;; afresh = true) {
    try {
      AuditResult result = attempt();
      if (!result) kept_.abandon();
      return result;
    } catch (const DamagedStore& damage) {
      kept_.abandon();
      if (afresh || !kept_.start_afresh(damage)) throw;
    } catch (...) {
      kept_.abandon();
      throw;
    }
  }
}

tl::expected<Opened, std::string> Auditor::open() {
  if (options_.key) (void)kept_.seen(*options_.key);
  const std::optional<KeptState::Head>& head = kept_.state().committed();
  if (!head) return open_log(source_, options_.key);
  if (!options_.key || options_.key == head->lineage.key()) return reopen_log(source_, head->lineage);
  // The given key differs from the folder's. Unless it belongs to a successor, the user made a mistake.
  auto log = open_log(source_, options_.key);
  if (!log) kept_.refuse_key(*options_.key);
  return log;
}

std::optional<Seal> Auditor::usable(const std::optional<std::string>& seal, const Opened& log) {
  if (options_.seal) {
    if (const auto given = seal_within(*seal, log.key, log.checkpoint); !given)
      throw BadInput("the given seal cannot be used: " + given.error());
  }
  std::optional<Seal> opened = usable_seal(seal, log.key, log.checkpoint, options_.notice);
  const std::uint64_t kept_size = kept_.state().size();
  if (!opened || opened->head.size >= kept_size) return opened;
  if (options_.state && options_.seal) {
    throw BadInput(
        fmt::format("the given seal covers {} entries, and the kept replay is at {}; audit without --state",
                    opened->head.size, kept_size));
  }
  if (options_.state) {
    options_.notice(
        fmt::format("The seal is passed over: it covers {} entries, and the kept replay is at {}.",
                    opened->head.size, kept_size));
  }
  return std::nullopt;
}

AuditResult Auditor::run(const Course& course) {
  const std::uint64_t first = kept_.state().size();
  try {
    TileTree tree(source_, course.log.checkpoint);
    try {
      std::optional<Finding> finding = judge(course, tree);
      times_.flush();
      if (finding || course.end.size == 1) check_hashes(tree, {first, course.end.size});
      if (finding) return tl::make_unexpected(std::move(*finding));
    } catch (const NewerFormat&) {
      check_hashes(tree, {first, course.end.size});
      throw;
    }
  } catch (const RootMismatch& mismatch) {
    return found(Verdict::root_mismatch, mismatch.what());
  }
  kept_.keep(course.end);
  if (tables_) tables_->flush();
  replayed_ += course.end.size - first;
  if (course.seal && lineage().is_covered_by(course.seal->head)) {
    sealed_ = course.seal->head.size;
  } else if (course.seal) {
    options_.notice("The seal is passed over: it is of entries from before its key took over.");
  }
  return Audited{
      .ledger_id = lineage().id(),
      .key = course.log.key,
      .checkpoint = course.end,
      .state_root = kept_.state().root(),
      .replayed = replayed_,
      .sealed = sealed_,
      .succession = lineage().is_successor() ? std::optional(lineage().founded_at()) : std::nullopt,
      .time_reversals = times_.found()};
}

std::optional<Finding> Auditor::judge(const Course& course, TileTree& tree) {
  if (auto finding = divergence_from_kept(course.log, tree)) return finding;
  if (auto finding = inconsistency(course, tree)) return finding;
  std::optional<Finding> offence = replay_course(course, tree);
  if (auto finding = divergence_from_given(course.log, tree, kept_.state().size() == course.end.size))
    return finding;
  if (offence || lineage().key() == course.log.key) return offence;
  return Finding{Verdict::bad_checkpoint, signed_by_another(lineage().key())};
}

std::optional<Finding> Auditor::divergence_from_kept(const Opened& log, TileTree& tree) {
  const std::optional<KeptState::Head>& head = kept_.state().committed();
  if (!head || head->lineage.key() == log.key) return std::nullopt;
  if (!is_successor_of(head->lineage, tree, log)) kept_.refuse_key(log.key);
  if (tree.extends(head->checkpoint)) return std::nullopt;
  return diverged(head->checkpoint, head->lineage.key(),
                  fmt::format("in {}; to follow it, use a new folder", options_.state.value().string()));
}

// A predecessor's key may have signed the given checkpoint, and those keys are known only after the replay.
std::optional<Finding> Auditor::divergence_from_given(const Opened& log, TileTree& tree, bool replayed_all) {
  if (!options_.since) return std::nullopt;
  const auto own = open_checkpoint(*options_.since, log.key);
  if (own) return std::nullopt;
  for (const VerifierKey& key : lineage().keys()) {
    if (key == log.key) break;
    const auto since = open_checkpoint(*options_.since, key);
    if (since && tree.extends(*since)) return std::nullopt;
    if (since) return diverged(*since, key, "of the earlier checkpoint");
  }
  if (replayed_all) refuse_since(own.error());
  return std::nullopt;
}

std::optional<Finding> Auditor::inconsistency(const Course& course, TileTree& tree) {
  const Checkpoint& now = course.log.checkpoint;
  std::vector<Checkpoint> known = {kept_.seen(course.log.key)};
  if (const auto& head = kept_.state().committed()) known.push_back(head->checkpoint);
  if (options_.since) {
    const auto since = open_checkpoint(*options_.since, course.log.key);
    if (since) {
      known.push_back(*since);
    } else if (!peek_checkpoint(*options_.since) || Genesis::key_in(course.log.genesis) == course.log.key) {
      refuse_since(since.error());
    }
  }

  if (const Checkpoint longest = std::ranges::max(known, {}, &Checkpoint::size); now.size < longest.size) {
    return found(Verdict::rollback,
                 fmt::format("the log has {} entries, but an earlier checkpoint covers {}", now.size,
                             longest.size),
                 two_checkpoints(longest, now))
        .value();
  }
  for (const Checkpoint& earlier : known) {
    if (tree.extends(earlier)) continue;
    return found(Verdict::fork,
                 fmt::format("the first {} entries are not those of the earlier checkpoint", earlier.size),
                 fork_evidence(earlier, now, tree))
        .value();
  }
  return course.seal ? fork_from(*course.seal, now, tree) : std::nullopt;
}

// `bad_entry` ranks before `bad_seal`, so the replay continues after a false seal.
std::optional<Finding> Auditor::replay_course(const Course& course, TileTree& tree) {
  std::optional<Finding> finding;
  Replayed replayed;
  if (course.seal) {
    replayed = replay_to(course.seal->head.size, course.log, tree);
    if (replayed) finding = falsehood_of(*course.seal, lineage().id(), kept_.state().root());
  }
  if (replayed) replayed = replay_to(course.end.size, course.log, tree);
  return replayed ? finding : bad_entry(replayed.error(), course.log.checkpoint, tree);
}

Replayed Auditor::replay_to(std::uint64_t end, const Opened& log, TileTree& tree) {
  if (kept_.state().size() == 0) {
    const Result<Genesis> genesis = check_genesis(tree, log.genesis);
    if (!genesis) return tl::make_unexpected(IllegalEntry{0, genesis.error()});
    kept_.state().begin(*genesis);
    if (table_store_ != nullptr) tables_.emplace(*table_store_, genesis->parameters).accept_genesis();
  }
  if (times_.is_blank() && kept_.state().size() < end) recall_times(tree);
  return replay(tree, {kept_.state().size(), end}, *this, options_.progress);
}

// The saved state has no timestamps, so a resumed replay reads them from the last bundle that it reached.
void Auditor::recall_times(TileTree& tree) {
  const std::uint64_t end = kept_.state().size();
  if (end == 1) return;
  const std::uint64_t bundle = (end - 1) / Tile::full_width;
  for (std::uint64_t index = bundle * Tile::full_width; const std::string& text : tree.entries(bundle)) {
    if (const Result<EntryParts> entry = split_entry(text); entry && index < end)
      times_.recall(index, entry->time_ms);
    ++index;
  }
}

}  // namespace ledger
