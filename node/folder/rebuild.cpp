#include "node/folder/rebuild.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ledger/audit/audit.hpp"
#include "ledger/store/data_folder.hpp"
#include "node/core/logging.hpp"
#include "node/folder/data_folder.hpp"
#include "node/score/scores.hpp"

namespace node {
namespace {

using ledger::Database;
using ledger::Tile;

/// A store's log, with its hash tiles and its succession index recomputed from the entries, in case the
/// stored ones are damaged.
class RehashedLog final : public ledger::LogSource {
 public:
  explicit RehashedLog(Database& database) : database_(database), log_(database) {}

  std::string checkpoint() override { return log_.checkpoint(); }

  std::optional<std::string> succession() override {
    const auto last =
        database_.number("SELECT max(entry) FROM entries WHERE text LIKE 'lifeledger/2 succession%'");
    return last ? std::optional(fmt::format("{}\n", *last)) : std::nullopt;
  }

  std::optional<std::string> read(const Tile& tile) override {
    if (tile.is_bundle()) return log_.read(tile);
    std::string bytes;
    for (const Hash& hash : hashes(tile)) bytes += hash.raw();
    return bytes;
  }

 private:
  std::vector<Hash> hashes(const Tile& tile) {
    std::vector<Hash> found;
    if (tile.level > 0) {
      for (std::uint64_t i = 0; i < tile.width; ++i)
        found.push_back(ledger::root_of(hashes({tile.level - 1, tile.first() + i})));
      return found;
    }
    const Tile name{Tile::entries_level, tile.index, tile.width};
    const auto bundle = ledger::parse_bundle(log_.read(name).value_or(""), tile.width);
    if (!bundle) throw Corruption("an entry of {} is missing", name.path());
    for (const std::string& entry : bundle->entries) found.push_back(ledger::leaf_hash(entry));
    return found;
  }

  Database& database_;
  ledger::StoredLog log_;
};

fs::path keep_copy(const fs::path& database) {
  fs::path kept = unused_backup_path(database);
  std::error_code no_links;
  fs::create_hard_link(database, kept, no_links);
  if (no_links) fs::copy_file(database, kept);
  ledger::sync_to_disk(kept);
  ledger::sync_to_disk(database.parent_path());
  return kept;
}

/// The steps of a rebuild, in order. Requires the data folder to be locked.
class StoreRebuilder {
 public:
  explicit StoreRebuilder(const LedgerOptions& options)
      : options_(options), old_(fs::canonical(options.database())), folder_(rebuild_folder(options)) {
    // If a rebuild by root is interrupted, the node's user must be able to delete this folder.
    if (struct stat old{}; ::stat(old_.c_str(), &old) == 0)
      std::ignore = ::lchown(folder().c_str(), old.st_uid, old.st_gid);
  }

  /// Builds the new store in `folder()`. Throws `Refused` if the log itself is damaged or illegal.
  ledger::Checkpoint replay_own_entries(const StatusReport& report) try {
    // Opened for writing, so that closing it merges any write-ahead log into the file.
    Database old(old_, Database::Mode::read_write);
    if (!ledger::schema::holds_ledger(old)) throw Corruption("ledger.db is empty");
    RehashedLog source(old);
    ledger::Checkpoint checkpoint = copy_log(folder(), source, options_, report);
    if (ledger::StoredLog(old).size() > checkpoint.size)
      throw Corruption("it has entries past its checkpoint");
    if (ledger::schema::is_outdated(old)) return checkpoint;
    logging::info("comparing the old tables with the new");
    if (const auto difference = ledger::compare_tables(old, ledger::DataFolder(folder()).database()))
      logging::warn("the old tables were damaged, so check this disk: " + *difference);
    return checkpoint;
  } catch (const Corruption& error) {
    throw Refused("{} is unchanged, because the log in it is damaged ({}); fill a new folder with --restore",
                  options_.data, error.what());
  }

  /// Throws `IoError` if either database still has a write-ahead log, without which it is incomplete.
  void require_closed() const {
    for (const fs::path& file : {old_, new_file()}) {
      if (fs::exists(file.string() + "-wal"))
        throw IoError(file.string() + " is open in another program, or its disk is full; try again");
    }
  }

  /// Atomic, so that there is a complete ledger.db at every moment. Also copies a predecessor's checkpoint.
  void replace_old() const {
    // Not every file system has owners and permissions.
    if (struct stat old{}; ::stat(old_.c_str(), &old) == 0) {
      std::ignore = ::chown(new_file().c_str(), old.st_uid, old.st_gid);
      std::ignore = ::chmod(new_file().c_str(), old.st_mode);
    }
    fs::rename(new_file(), old_);
    for (const fs::path& file : fs::directory_iterator(folder())) {
      if (file.extension() == ".checkpoint")
        fs::copy_file(file, options_.data / file.filename(), fs::copy_options::overwrite_existing);
    }
    ledger::sync_to_disk(old_.parent_path());
  }

  [[nodiscard]] const fs::path& folder() const { return folder_.path(); }

 private:
  [[nodiscard]] fs::path new_file() const { return ledger::schema::database_in(folder()); }

  const LedgerOptions& options_;
  fs::path old_;
  ScratchFolder folder_;
};

}  // namespace

ledger::Checkpoint rebuild_store(const LedgerOptions& options, const StatusReport& report,
                                 const BeforeReplacing& before_replacing) {
  StoreRebuilder rebuilder(options);
  ledger::Checkpoint checkpoint = rebuilder.replay_own_entries(report);
  rebuilder.require_closed();
  if (before_replacing) before_replacing(rebuilder.folder());
  rebuilder.require_closed();
  rebuilder.replace_old();
  return checkpoint;
}

ledger::Checkpoint rebuild(const RebuildOptions& options) {
  if (!ledger::DataFolder::exists(options.data))
    throw BadInput("{} has no ledger.db to rebuild; see --restore", options.data);
  const ledger::Descriptor lock = lock_data_folder(options);
  fs::path kept;
  ledger::Checkpoint checkpoint = rebuild_store(options, {}, [&](const fs::path& /*new_folder*/) {
    kept = keep_copy(fs::canonical(options.database()));
  });
  Database::discard(scores_in(options.data));
  logging::info("the old database is now {}; delete it when you no longer want it", kept.string());
  return checkpoint;
}

}  // namespace node
