#include "node/folder/restore.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/api/source.hpp"
#include "ledger/format/local_fork.hpp"
#include "ledger/replay/opening.hpp"
#include "ledger/store/data_folder.hpp"
#include "node/core/logging.hpp"
#include "node/folder/copy_log.hpp"
#include "node/folder/data_folder.hpp"
#include "node/folder/dropped_revocations.hpp"
#include "node/folder/founding.hpp"
#include "node/folder/imports.hpp"
#include "node/folder/scratch_folder.hpp"
#include "node/guard/guard.hpp"

namespace node {
namespace {

/// Removes a file or an empty folder if the job made it and then failed.
class RemovedOnFailure {
 public:
  explicit RemovedOnFailure(fs::path path) : path_(std::move(path)), is_new_(!fs::exists(path_)) {}
  RemovedOnFailure(const RemovedOnFailure&) = delete;
  RemovedOnFailure& operator=(const RemovedOnFailure&) = delete;
  ~RemovedOnFailure() {
    if (std::error_code ignored; is_new_) fs::remove(path_, ignored);
  }

  /// Returns whether it is new.
  bool keep() { return std::exchange(is_new_, false); }

 private:
  fs::path path_;
  bool is_new_;
};

void require_no_ledger(const SucceedOptions& options) {
  const fs::path database = options.database();
  if (!fs::exists(database)) return;
  // `Writer::exists` would write to the folder, which may be the source.
  ledger::Database stored(database, ledger::mode_for_reading(database));
  if (ledger::schema::holds_ledger(stored))
    throw BadInput(options.data + " holds a ledger already; a successor needs a new data folder");
}

void require_new_key(const ledger::VerifierKey& key, std::span<const ledger::VerifierKey> earlier_keys,
                     const SucceedOptions& options) {
  for (const ledger::VerifierKey& earlier : earlier_keys) {
    if (earlier.name == key.name)
      throw BadInput("this ledger or a predecessor has had the name {}; a successor needs a new --origin",
                     key.name);
    if (earlier.public_key == key.public_key) {
      throw BadInput(
          "{} is the log key of {}; a successor needs a new one, which is made if the file does not exist",
          options.log_key_path().string(), earlier.name);
    }
  }
}

std::string use_up_to(std::uint64_t size) {
  return fmt::format("To keep only the valid entries, give --up-to {}", size);
}

/// Players sign moves on a local fork in the belief that those never count.
void require_no_rehearsal(const ledger::Lineage& lineage) {
  const auto fork =
      std::ranges::find_if(lineage.successions(), ledger::is_local_fork, &ledger::Succession::key);
  if (fork == lineage.successions().end()) return;
  throw Refused(
      "the source is a local fork, whose moves are only rehearsals. To keep only the real entries, give "
      "--up-to {}",
      fork->index());
}

/// The index of the succession that replaced the key, if any. The key's signatures are not valid past it.
std::optional<std::uint64_t> replaced_at(const ledger::VerifierKey& key, const ledger::Lineage& lineage) {
  const std::vector<ledger::VerifierKey> keys = lineage.keys();
  const auto place = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
  return place + 1 < keys.size() ? std::optional(lineage.successions()[place].index()) : std::nullopt;
}

/// Replays the source's first `size` entries into a writer that holds the genesis.
void replay_source(ledger::TileTree& tree, const ledger::VerifierKey& signer, std::uint64_t size,
                   ledger::Writer& writer) {
  const auto advice = [&] {
    return use_up_to(replaced_at(signer, writer.lineage()).value_or(writer.size()));
  };
  const ledger::ProgressReport progress = logged_progress();
  try {
    const ledger::Replayed replayed = ledger::replay(
        tree, {1, size}, writer, [&](std::uint64_t done, std::uint64_t /*total*/) { progress(done, size); });
    if (!replayed) {
      throw Refused("the source holds an illegal entry ({}): {}. {}", name_of(replayed.error().refusal.code),
                    replayed.error().fault(), advice());
    }
  } catch (const ledger::NewerFormat& newer) {
    throw ledger::NewerFormat(fmt::format("{}. {}", newer.what(), advice()));
  }

  const std::string why = ledger::signed_by_another(writer.lineage().key());
  if (replaced_at(signer, writer.lineage())) throw Refused(why + ". " + advice());
  // With --up-to, the key may belong to a later succession that is not copied.
  if (writer.lineage().key() != signer && size == tree.head().size) throw Refused(why);
}

Succeeded write_successor(const fs::path& database, ledger::LogSource& source, const ledger::OpenedLog& log,
                          const ledger::SigningKey& key, const SucceedOptions& options) try {
  ledger::TileTree tree(source, log.checkpoint);
  const Result<ledger::Genesis> genesis = ledger::check_genesis(tree, log.genesis);
  if (!genesis) throw Refused("the source has no valid genesis: {}", genesis.error().detail);
  require_same_rules(options, genesis->parameters);
  const ledger::VerifierKey new_key{options.origin.value(), key.public_key()};
  require_new_key(new_key, std::array{genesis->key, log.key}, options);
  Guard(options, new_key).require_unused();

  ledger::Writer writer(database, *genesis);
  replay_source(tree, log.key, options.up_to.value_or(log.checkpoint.size), writer);
  require_new_key(new_key, writer.lineage().keys(), options);
  const ledger::Succession succession{writer.lineage().id(), writer.head(), new_key};
  std::vector<std::string> dropped;
  if (!ledger::is_local_fork(new_key)) {
    require_no_rehearsal(writer.lineage());
    dropped = dropped_revocations(tree, succession.index(), writer.state());
  }
  writer.accept(succession);
  writer.commit(ledger::sign_checkpoint(writer.head(), new_key.name, key));
  return {succession, writer.checkpoint(), log.checkpoint.size - succession.index(), std::move(dropped)};
} catch (const ledger::RootMismatch& mismatch) {
  throw Refused("the source is not what its key signed: {}. Try another copy", mismatch.what());
}

std::vector<ledger::Naming> names_to_inherit(client::Source& source) try {
  return source.names(logging::warn);
} catch (const std::runtime_error& error) {
  throw IoError(
      "the source's names cannot be read: {}. To go on without them, export the source and "
      "use that export",
      error.what());
}

}  // namespace

Succeeded succeed(const SucceedOptions& options) {
  require_no_ledger(options);
  client::Source source(options.source);
  const auto log = ledger::open_log(source.log(), options.key);
  if (!log) throw Refused(log.error());
  if (options.up_to > log->checkpoint.size) {
    throw BadInput("--up-to is {}, but the source has only {}", *options.up_to,
                   ledger::counted(log->checkpoint.size, "entry", "entries"));
  }
  std::vector<ledger::Naming> names = names_to_inherit(source);

  RemovedOnFailure folder(options.data);
  const ledger::Descriptor lock = lock_data_folder(options);
  clear_leftovers_beside_key(options);
  require_no_ledger(options);
  const fs::path key_path = options.log_key_path();
  RemovedOnFailure key_file(key_path);
  if (!fs::exists(key_path)) (void)ledger::SigningKey::generate().save_new(key_path);
  const auto key = ledger::SigningKey::load(key_path);

  const ScratchFolder work_folder(successor_work_folder(options));
  const fs::path new_database = ledger::schema::database_in(work_folder.path());
  Succeeded successor = write_successor(new_database, source.log(), *log, key, options);
  if (fs::exists(new_database.string() + "-wal")) throw IoError("the disk of " + options.data + " is full");

  import_names(std::move(names), options.data, ledger::DataFolder(work_folder.path()));
  set_guard_need(options.data, GuardNeed::none);
  ledger::keep_predecessor(options.data, log->key, log->checkpoint);
  for (const char* suffix : {"-wal", "-shm"}) fs::remove(options.database().string() + suffix);
  fs::rename(new_database, options.database());
  folder.keep();
  if (key_file.keep()) logging::info("made the log key {}; back it up", key_path.string());
  ledger::sync_to_disk(options.data);
  Guard(options, successor.succession.key).begin(successor.checkpoint.note);
  return successor;
}

}  // namespace node
