#include "node/folder/restore.hpp"

#include <fmt/core.h>

#include "client/api/source.hpp"
#include "ledger/store/data_folder.hpp"
#include "ledger/store/schema.hpp"
#include "node/core/logging.hpp"
#include "node/folder/follower.hpp"
#include "node/folder/founding.hpp"

namespace node {
namespace {

namespace fs = std::filesystem;
using ledger::Tile;
using ledger::schema::database_in;

/// A log whose hash tiles are worked out from its entries, in case its own are damaged.
class Rehashed final : public ledger::LogSource {
 public:
  explicit Rehashed(ledger::LogSource& log) : log_(log) {}

  std::string checkpoint() override { return log_.checkpoint(); }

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
    if (!bundle) throw Corruption(fmt::format("an entry of {} is missing", name.path()));
    for (const std::string& entry : bundle->entries) found.push_back(ledger::leaf_hash(entry));
    return found;
  }

  ledger::LogSource& log_;
};

ledger::Checkpoint replay_into(const fs::path& folder, const Options& options, ledger::LogSource& source) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point reported = Clock::now();
  Follower follower(folder, given_key(options));
  const Followed followed = follower.step(source, [&](std::uint64_t done, std::uint64_t total) {
    if (Clock::now() - reported < std::chrono::seconds(2)) return;
    reported = Clock::now();
    logging::info(fmt::format("replayed {} of {} entries", done, total));
  });
  if (!followed) throw Refused(fmt::format("{} is unchanged: {}", options.data, followed.error().text()));
  return follower.checkpoint();
}

ledger::Checkpoint replay_own_entries(const Options& options, const fs::path& workshop) {
  try {
    // Not read-only, so that closing folds a write-ahead log into the file.
    ledger::Database database(options.database(), ledger::Database::Mode::read_write);
    if (!ledger::schema::holds_ledger(database)) throw Corruption("ledger.db is empty");
    ledger::StoredLog log(database);
    Rehashed source(log);
    ledger::Checkpoint checkpoint = replay_into(workshop, options, source);
    if (log.size() > checkpoint.size) throw Corruption("it has entries past its checkpoint");
    return checkpoint;
  } catch (const Corruption& error) {
    throw Refused(
        fmt::format("{} is unchanged, for the log in it is damaged ({}); fill a new folder with --restore",
                    options.data, error.what()));
  }
}

/// There is a whole ledger.db at every moment.
void replace_keeping_old(const fs::path& database, const fs::path& rebuilt) {
  for (const fs::path& file : {database, rebuilt}) {
    if (fs::exists(file.string() + "-wal"))
      throw IoError(file.string() + " is open in another program, or its disk is full; try again");
  }
  fs::path kept;
  for (int n = 1; kept.empty() || fs::exists(kept); ++n)
    kept = fmt::format("{}.old-{}", database.string(), n);
  std::error_code no_links;
  fs::create_hard_link(database, kept, no_links);
  if (no_links) fs::copy_file(database, kept);
  ledger::sync_to_disk(kept);
  ledger::sync_to_disk(database.parent_path());
  fs::rename(rebuilt, database);
  ledger::sync_to_disk(database.parent_path());
  logging::info(
      fmt::format("the old database is now {}; delete it when you no longer want it", kept.string()));
}

}  // namespace

ledger::Checkpoint restore(const Options& options, ledger::LogSource& source) {
  const ledger::Descriptor lock = claim_data_folder(options);
  return replay_into(options.data, options, source);
}

ledger::Checkpoint restore(const Options& options) {
  const std::string& name = options.restore.value();
  if (std::error_code absent; ledger::DataFolder::is_one(name) && fs::equivalent(name, options.data, absent))
    throw BadInput("to make a data folder anew from its own entries, use --rebuild");
  return restore(options, client::Source(name).log());
}

ledger::Checkpoint rebuild(const Options& options) {
  if (!ledger::DataFolder::is_one(options.data))
    throw BadInput(fmt::format("{} has no ledger.db to rebuild; see --restore", options.data));
  const ledger::Descriptor lock = claim_data_folder(options);
  const fs::path workshop = fs::path(options.data) / "rebuilding";
  fs::remove_all(workshop);
  ledger::make_folders(workshop);
  ledger::Checkpoint checkpoint = replay_own_entries(options, workshop);
  replace_keeping_old(options.database(), database_in(workshop));
  fs::remove_all(workshop);
  return checkpoint;
}

}  // namespace node
