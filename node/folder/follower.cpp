#include "node/folder/follower.hpp"

#include <fmt/core.h>

#include "ledger/base/files.hpp"
#include "ledger/replay/opening.hpp"
#include "ledger/store/data_folder.hpp"
#include "ledger/store/schema.hpp"
#include "node/core/logging.hpp"

namespace node {
namespace {

using ledger::Checkpoint;
using ledger::Proof;
using ledger::TileTree;

tl::unexpected<Misbehaviour> bad_entry(const ledger::IllegalEntry& illegal, TileTree& tree,
                                       const Checkpoint& offered) {
  const Proof proof = Proof::of_entry(tree, offered.note, illegal.index);
  const ledger::Evidence evidence{proof};
  return tl::make_unexpected(
      Misbehaviour{ledger::Verdict::bad_entry,
                   fmt::format("{} ({})", illegal.fault(), name_of(illegal.refusal.code)),
                   {{evidence.file_name(), evidence.text()},
                    {"offered.checkpoint", offered.note},
                    {fmt::format("offered-{}.tlog-proof", illegal.index), proof.text()}}});
}

/// Requires the trees to differ within the shorter.
std::uint64_t first_difference(TileTree& one, TileTree& other) {
  std::uint64_t same = 0;
  for (std::uint64_t differs = std::min(one.head().size, other.head().size); differs - same > 1;) {
    const std::uint64_t middle = same + (differs - same) / 2;
    (one.frontier(middle).root() == other.frontier(middle).root() ? same : differs) = middle;
  }
  return same;
}

tl::unexpected<Misbehaviour> fork(const Checkpoint& offered, TileTree& longer, ledger::LogSource& source,
                                  ledger::Writer& writer) {
  const Checkpoint& held = writer.checkpoint();
  const ledger::Evidence evidence = ledger::fork_evidence(held, offered, longer);
  Misbehaviour misbehaviour{
      ledger::Verdict::fork,
      fmt::format("the log key signed a log of {} entries that disagrees with the {} held here", offered.size,
                  held.size),
      {{evidence.file_name(), evidence.text()}, {"offered.checkpoint", offered.note}}};
  try {
    TileTree ours(writer.log(), held);
    TileTree theirs(source, offered);
    const std::uint64_t index = first_difference(ours, theirs);
    misbehaviour.detail += fmt::format(", from entry {} on", index);
    misbehaviour.evidence_files[fmt::format("held-{}.tlog-proof", index)] =
        Proof::of_entry(ours, held.note, index).text();
    misbehaviour.evidence_files[fmt::format("offered-{}.tlog-proof", index)] =
        Proof::of_entry(theirs, offered.note, index).text();
  } catch (const std::runtime_error& error) {
    // The signed checkpoint proves the fork, even if the source withholds its tiles.
    misbehaviour.detail += fmt::format(" (the entries that differ could not be read: {})", error.what());
  }
  return tl::make_unexpected(std::move(misbehaviour));
}

Followed replay_tree(const Checkpoint& offered, ledger::LogSource& source, ledger::Writer& writer,
                     const ledger::ProgressReport& progress) {
  const ledger::TreeHead held = writer.head();
  if (offered.size <= held.size) {
    if (writer.extends(offered)) return {};
    return writer.log().read_tree(held, [&](TileTree& ours) { return fork(offered, ours, source, writer); });
  }
  // Report before reading a tile, so that a replica that cannot get tiles still shows how far behind it is.
  if (progress) progress(held.size, offered.size);
  TileTree tree(source, offered);
  if (!tree.extends(held)) return fork(offered, tree, source, writer);

  const ledger::Replayed replayed = ledger::replay(tree, {held.size, offered.size}, writer, progress);
  if (!replayed) return bad_entry(replayed.error(), tree, offered);
  return {};
}

}  // namespace

std::string Misbehaviour::text() const { return fmt::format("{}: {}", name_of(verdict), detail); }

Followed replay_up_to(const Checkpoint& offered, const ledger::VerifierKey& signer, ledger::LogSource& source,
                      ledger::Writer& writer, const ledger::ProgressReport& progress) {
  Followed followed = replay_tree(offered, source, writer, progress);
  if (followed && writer.lineage().key() != signer)
    throw IoError(ledger::signed_by_another(writer.lineage().key()));
  if (!followed && writer.checkpoint().size > 0)
    followed.error().evidence_files["held.checkpoint"] = writer.checkpoint().note;
  return followed;
}

void audit_own_store(const fs::path& folder, const ledger::ProgressReport& progress) {
  logging::warn("an entry seems illegal; auditing this node's own folder before blaming anyone");
  try {
    const ledger::AuditResult audited = ledger::audit_data_folder(folder, {.progress = progress});
    if (!audited) throw ledger::DamagedStore(audited.error().detail);
  } catch (const ledger::MissingTile& gap) {
    throw ledger::DamagedStore(gap.what());
  }
}

Follower::Follower(const fs::path& folder, std::optional<ledger::VerifierKey> key)
    : database_(ledger::schema::database_in(folder)), key_(std::move(key)) {
  open_writer();
}

void Follower::open_writer() {
  if (checkpoint_.size == 0 && !ledger::Writer::exists(database_)) return;
  writer_.emplace(database_);
  if (writer_->size() < checkpoint_.size)
    throw Corruption("ledger.db has lost entries that this node served");
  if (!key_) key_ = writer_->lineage().key();
  checkpoint_ = writer_->checkpoint();
}

Followed Follower::step(ledger::LogSource& source, const ledger::ProgressReport& progress) try {
  if (!writer_) open_writer();
  Followed followed = writer_ ? extend_ledger(source, progress) : begin_ledger(source, progress);
  if (followed) return {};
  writer_.reset();
  if (followed.error().verdict == ledger::Verdict::bad_entry && checkpoint_.size > 0)
    audit_own_store(database_.parent_path(), progress);
  return followed;
} catch (...) {
  // Keep the writer if nothing was written, as when the source cannot be reached.
  if (writer_ && (writer_->pending() || writer_->size() != checkpoint_.size)) writer_.reset();
  throw;
}

Followed Follower::begin_ledger(ledger::LogSource& source, const ledger::ProgressReport& progress) {
  const auto opened = ledger::open_log(source, key_);
  if (!opened) throw IoError(opened.error());
  TileTree tree(source, opened->checkpoint);
  const Result<ledger::Genesis> genesis = ledger::check_genesis(tree, opened->genesis);
  key_ = opened->key;
  if (!genesis) return bad_entry({0, genesis.error()}, tree, opened->checkpoint);
  writer_.emplace(database_, *genesis);
  Followed followed = commit_up_to(opened->checkpoint, source, progress);
  if (followed) ledger::sync_to_disk(database_.parent_path());
  return followed;
}

Followed Follower::extend_ledger(ledger::LogSource& source, const ledger::ProgressReport& progress) {
  if (writer_->lineage().key() != key_) return follow_successor(source, progress);
  const std::string note = source.checkpoint();
  if (note == checkpoint_.note) return {};
  const auto offered = ledger::open_under(*key_, note, source);
  if (!offered) throw IoError(offered.error());
  return commit_up_to(*offered, source, progress);
}

Checkpoint Follower::require_successor(ledger::LogSource& source) {
  const fs::path folder = database_.parent_path();
  const ledger::VerifierKey earlier = writer_->lineage().key();
  const auto not_its_successor = [&](const std::string& why) {
    return CannotFollow(
        "--key is {}, but {} holds the ledger of {}, and the source is no successor of that under this "
        "key ({}); leave the flag out, or use a new data folder",
        key_->text(), folder.string(), earlier.text(), why);
  };
  const auto successor = ledger::open_log(source, key_);
  if (!successor) throw not_its_successor(successor.error());
  TileTree tree(source, successor->checkpoint);
  if (!is_successor_of(writer_->lineage(), tree, *successor))
    throw not_its_successor(ledger::is_local_fork(*key_) ? "it is a local fork"
                                                         : "its log has no such succession");
  if (!tree.extends(checkpoint_)) {
    const std::string whose = fmt::format("in {}; to follow it, use a new data folder", folder.string());
    throw CannotFollow(ledger::diverged(checkpoint_, earlier, whose).detail);
  }
  return successor->checkpoint;
}

Followed Follower::follow_successor(ledger::LogSource& source, const ledger::ProgressReport& progress) {
  const fs::path folder = database_.parent_path();
  const ledger::VerifierKey earlier = writer_->lineage().key();
  const Checkpoint offered = require_successor(source);
  ledger::keep_predecessor(folder, earlier, checkpoint_);
  return commit_up_to(offered, source, progress).map([&] {
    ledger::TileFolder(ledger::seals_in(folder)).drop_seal();
    logging::info("followed the succession from {} to {}", earlier.name, key_->text());
  });
}

Followed Follower::commit_up_to(const Checkpoint& offered, ledger::LogSource& source,
                                const ledger::ProgressReport& progress) {
  Followed followed = replay_up_to(offered, *key_, source, *writer_, progress);
  if (!followed || offered.size < writer_->size()) return followed;
  try {
    writer_->commit(offered);
  } catch (...) {
    writer_.reset();
    throw;
  }
  checkpoint_ = offered;
  return {};
}

}  // namespace node
