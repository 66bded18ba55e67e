#include "ledger/audit/audit.hpp"

#include <fmt/core.h>

#include <array>

#include "ledger/audit/compare.hpp"
#include "ledger/replay/opening.hpp"
#include "ledger/store/data_folder.hpp"
#include "ledger/store/schema.hpp"
#include "ledger/store/tables.hpp"

namespace ledger {
namespace {

/// Replays a log into a scratch database, so that memory does not grow with history.
class Auditor {
 public:
  Auditor(LogSource& source, const AuditOptions& options, Tables::Keep keep)
      : source_(source), options_(options), keep_(keep), scratch_("", Database::Mode::read_write) {
    scratch_.execute(
        "PRAGMA journal_mode = OFF; PRAGMA cache_size = -65536; PRAGMA secure_delete = OFF; BEGIN");
    schema::create_tables(scratch_);
  }

  /// Audits up to the source's present checkpoint. After a success it may be called again, for what is new.
  AuditResult advance() {
    const auto opened = open_log(source_, options_.key);
    if (!opened) return found(Verdict::bad_checkpoint, opened.error());
    const Checkpoint earlier = audited_.size == 0 ? given_checkpoint(opened->key) : audited_;

    try {
      TileTree tree(source_, opened->checkpoint);
      if (!tree.extends(earlier)) {
        check_hashes(tree);
        return inconsistent(earlier, opened->checkpoint, tree);
      }
      if (const Replayed replayed = replay_authentic(tree, opened->genesis); !replayed) {
        const IllegalEntry& illegal = replayed.error();
        return tl::make_unexpected(
            Finding{Verdict::bad_entry, illegal.fault(), illegal.index, illegal.refusal.code,
                    Evidence{Proof::of_entry(tree, opened->checkpoint.note, illegal.index)}});
      }
    } catch (const RootMismatch& mismatch) {
      return found(Verdict::root_mismatch, mismatch.what());
    }
    audited_ = opened->checkpoint;
    return Audited{contract::sha256({opened->genesis}), opened->key, opened->checkpoint};
  }

  Database& replayed_tables() {
    tables_->flush();
    return scratch_;
  }

 private:
  [[nodiscard]] Checkpoint given_checkpoint(const VerifierKey& key) const {
    if (!options_.since) return {{0, Frontier().root()}, ""};
    const auto since = open_checkpoint(*options_.since, key);
    if (!since) throw BadInput("the earlier checkpoint cannot be used: " + since.error());
    return *since;
  }

  static tl::unexpected<Finding> inconsistent(const Checkpoint& earlier, const Checkpoint& now,
                                              TileTree& tree) {
    if (now.size < earlier.size) {
      return found(
          Verdict::rollback,
          fmt::format("the log has {} entries, but an earlier checkpoint covers {}", now.size, earlier.size),
          two_checkpoints(earlier, now));
    }
    return found(Verdict::fork,
                 fmt::format("the first {} entries are not those of the earlier checkpoint", earlier.size),
                 fork_evidence(earlier, now, tree));
  }

  /// Entries that the operator never signed prove nothing, so a finding stands only once all of them hash.
  Replayed replay_authentic(TileTree& tree, const std::string& genesis) {
    try {
      Replayed replayed = replay_all(tree, genesis);
      if (!replayed || tree.head().size == 1) check_hashes(tree);
      return replayed;
    } catch (const NewerFormat&) {
      check_hashes(tree);
      throw;
    }
  }

  Replayed replay_all(TileTree& tree, const std::string& genesis_text) {
    const Result<Genesis> genesis = check_genesis(tree, genesis_text);
    if (!genesis) return tl::make_unexpected(IllegalEntry{0, genesis.error()});
    if (!tables_) tables_.emplace(scratch_, genesis->parameters, keep_).accept_genesis();
    return replay(tree, std::max<std::uint64_t>(audited_.size, 1), genesis->id(), *tables_,
                  options_.progress);
  }

  void check_hashes(TileTree& tree) const {
    for (std::uint64_t bundle = audited_.size / Tile::full_width;
         bundle * Tile::full_width < tree.head().size; ++bundle) {
      (void)tree.entries(bundle);
    }
  }

  LogSource& source_;
  const AuditOptions& options_;
  Tables::Keep keep_;
  Database scratch_;
  std::optional<Tables> tables_;
  Checkpoint audited_;
};

AuditResult audit_with_tables(DataFolder& folder, const AuditOptions& options) {
  constexpr int most_rounds = 8;
  constexpr std::uint64_t short_tail = 4096;

  // A long read would keep a running node's write-ahead log growing, so catch up in short ones first.
  Auditor auditor(folder.log(), options, Tables::Keep::state_and_indexes);
  for (int round = 0; round < most_rounds; ++round) {
    AuditResult result = auditor.advance();
    if (!result) return result;
    if (folder.log().size() < result->checkpoint.size + short_tail) break;
  }

  const Snapshot snapshot(folder.database());
  AuditResult result = auditor.advance();
  if (!result) return result;
  if (folder.log().exceeds(result->checkpoint.size)) {
    return found(Verdict::root_mismatch,
                 fmt::format("the log goes on past the {} entries that the checkpoint covers",
                             result->checkpoint.size));
  }
  std::optional<std::string> difference;
  std::optional<std::string> damage;
  spread(1, [&](std::uint64_t) { damage = check_structure(DataFolder(folder.path()).database()); },
         {.meanwhile = [&] { difference = compare_tables(folder.database(), auditor.replayed_tables()); }});
  if (difference || damage) return found(Verdict::state_mismatch, difference ? *difference : *damage);
  return result;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array names = {"bad_checkpoint", "root_mismatch", "rollback",
                                "fork",           "bad_entry",     "state_mismatch"};
  return names.at(static_cast<std::size_t>(verdict));
}

AuditResult audit(LogSource& source, const AuditOptions& options) {
  return Auditor(source, options, Tables::Keep::state_only).advance();
}

AuditResult audit_data_folder(const std::filesystem::path& folder, const AuditOptions& options) {
  DataFolder data(folder);
  try {
    AuditResult result = audit_with_tables(data, options);
    if (!result) data.require_undisturbed();
    return result;
  } catch (const std::runtime_error&) {
    data.require_undisturbed();
    throw;
  }
}

}  // namespace ledger
