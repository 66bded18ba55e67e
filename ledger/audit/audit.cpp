#include "ledger/audit/audit.hpp"

#include <fmt/core.h>

#include <array>
#include <future>

#include "ledger/audit/compare.hpp"
#include "ledger/replay/replay.hpp"
#include "ledger/store/data_folder.hpp"
#include "ledger/store/schema.hpp"

namespace ledger {
namespace {

tl::unexpected<Finding> found(Verdict verdict, std::string detail) {
  return tl::make_unexpected(Finding{.verdict = verdict, .detail = std::move(detail)});
}

tl::unexpected<Finding> bad_checkpoint(std::string_view why) {
  return found(Verdict::bad_checkpoint, fmt::format("the checkpoint cannot be trusted: {}", why));
}

/// Replays a log into a scratch database, so that memory does not grow with history.
class Auditor {
 public:
  Auditor(LogSource& source, const AuditOptions& options, State::Keep keep)
      : source_(source), options_(options), keep_(keep), scratch_("", Database::Mode::read_write) {
    scratch_.execute(
        "PRAGMA journal_mode = OFF; PRAGMA cache_size = -65536; PRAGMA secure_delete = OFF; BEGIN");
    schema::create_tables(scratch_);
  }

  /// Audits up to the source's present checkpoint. After a success it may be called again, for what is new.
  AuditResult advance() {
    const auto opened = open_log(source_, options_.key);
    if (!opened) return tl::make_unexpected(opened.error());
    const TreeHead earlier = audited_.size == 0 ? given_checkpoint(opened->key) : audited_;

    try {
      TileTree tree(source_, opened->checkpoint);
      if (tree.leaf(0) != leaf_hash(opened->genesis))
        throw RootMismatch("entry 0 is not the one that the checkpoint covers");
      if (!tree.extends(earlier)) {
        check_hashes(tree);
        return inconsistent(earlier, tree.head());
      }
      if (const std::optional<Finding> illegal = replay_authentic(tree, opened->genesis))
        return tl::make_unexpected(*illegal);
    } catch (const RootMismatch& mismatch) {
      return found(Verdict::root_mismatch, mismatch.what());
    }
    audited_ = opened->checkpoint;
    return Audited{contract::sha256({opened->genesis}), opened->key, opened->checkpoint};
  }

  Database& replayed_tables() {
    state_->flush();
    return scratch_;
  }

 private:
  [[nodiscard]] TreeHead given_checkpoint(const VerifierKey& key) const {
    if (!options_.since) return {0, Frontier().root()};
    const auto since = open_checkpoint(*options_.since, key);
    if (!since) throw BadInput("the earlier checkpoint cannot be used: " + since.error());
    return *since;
  }

  static tl::unexpected<Finding> inconsistent(const TreeHead& earlier, const TreeHead& now) {
    if (now.size < earlier.size) {
      return found(
          Verdict::rollback,
          fmt::format("the log has {} entries, but an earlier checkpoint covers {}", now.size, earlier.size));
    }
    return found(Verdict::fork,
                 fmt::format("the first {} entries are not those of the earlier checkpoint", earlier.size));
  }

  /// Entries that the operator never signed prove nothing, so a finding stands only once all of them hash.
  std::optional<Finding> replay_authentic(TileTree& tree, const std::string& genesis) {
    try {
      std::optional<Finding> illegal = replay_all(tree, genesis);
      if (illegal) check_hashes(tree);
      return illegal;
    } catch (const NewerFormat&) {
      check_hashes(tree);
      throw;
    }
  }

  std::optional<Finding> replay_all(TileTree& tree, const std::string& genesis_text) {
    require_known_version(0, genesis_text);
    const Result<Genesis> genesis = Genesis::parse(genesis_text);
    if (!genesis) return bad_entry(0, genesis.error());
    if (!state_) state_.emplace(scratch_, genesis->parameters, keep_).record_genesis();
    if (tree.head().size == 1) check_hashes(tree);

    EntryStream stream(tree, genesis->id(), std::max<std::uint64_t>(audited_.size, 1));
    for (std::vector<Decoded> entries = stream.next(); !entries.empty(); entries = stream.next()) {
      for (const Decoded& entry : entries) {
        if (const Result<void> legal = replay(*state_, entry); !legal)
          return bad_entry(entry.index, legal.error());
      }
      if (options_.progress) options_.progress(entries.back().index + 1, tree.head().size);
    }
    return std::nullopt;
  }

  void check_hashes(TileTree& tree) const {
    for (std::uint64_t bundle = audited_.size / Tile::full_width;
         bundle * Tile::full_width < tree.head().size; ++bundle) {
      (void)tree.entries(bundle);
    }
  }

  LogSource& source_;
  const AuditOptions& options_;
  State::Keep keep_;
  Database scratch_;
  std::optional<State> state_;
  TreeHead audited_;
};

AuditResult audit_with_tables(DataFolder& folder, const AuditOptions& options) {
  constexpr int most_rounds = 8;
  constexpr std::uint64_t short_tail = 4096;

  // A long read would keep a running node's write-ahead log growing, so catch up in short ones first.
  Auditor auditor(folder.log(), options, State::Keep::everything);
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
  auto structure =
      std::async(std::launch::async, [&] { return check_structure(DataFolder(folder.path()).database()); });
  std::optional<std::string> difference = compare_tables(folder.database(), auditor.replayed_tables());
  if (!difference) difference = structure.get();
  if (difference) return found(Verdict::state_mismatch, std::move(*difference));
  return result;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array names = {"bad_checkpoint", "root_mismatch", "rollback",
                                "fork",           "bad_entry",     "state_mismatch"};
  return names.at(static_cast<std::size_t>(verdict));
}

Finding bad_entry(std::uint64_t index, const Refusal& refusal) {
  const std::string call = refusal.call ? fmt::format(", call {}", *refusal.call) : "";
  // What follows a semicolon is advice to the sender.
  const std::string fault = refusal.code == Code::wrong_events
                                ? refusal.detail
                                : refusal.detail.substr(0, refusal.detail.find("; "));
  return {Verdict::bad_entry, fmt::format("entry {}{}: {}", index, call, fault), index, refusal.code};
}

tl::expected<Opened, Finding> open_log(LogSource& source, const std::optional<VerifierKey>& key) {
  const std::string note = source.checkpoint();
  const auto claimed = peek_checkpoint(note);
  if (!claimed) return bad_checkpoint(claimed.error());
  if (claimed->size == 0) return bad_checkpoint("its size is 0");
  // With a key in hand, fetch nothing on the word of a checkpoint that it did not sign.
  if (key) {
    if (const auto checkpoint = open_checkpoint(note, *key); !checkpoint)
      return bad_checkpoint(checkpoint.error());
  }

  std::string genesis = peek_genesis(source, claimed->size);
  const std::optional<VerifierKey> genesis_key = Genesis::key_in(genesis);
  if (key && genesis_key && key != genesis_key)
    return bad_checkpoint("the genesis names another key, " + genesis_key->text());
  if (!key && !genesis_key) {
    require_known_version(0, genesis);
    return bad_checkpoint("the genesis has no readable key");
  }
  const VerifierKey& signer = key ? *key : *genesis_key;
  auto checkpoint = open_checkpoint(note, signer);
  if (!checkpoint) return bad_checkpoint(checkpoint.error());
  return Opened{signer, std::move(*checkpoint), std::move(genesis)};
}

AuditResult audit(LogSource& source, const AuditOptions& options) {
  return Auditor(source, options, State::Keep::consensus_only).advance();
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
