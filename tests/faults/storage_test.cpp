// Each write and sync fails in turn, the power goes, and every promise must still hold.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include "ledger/store/schema.hpp"
#include "ledger/store/writer.hpp"
#include "node/folder/data_folder.hpp"
#include "node/folder/migration.hpp"
#include "node/folder/restore.hpp"
#include "tests/faults/machine.hpp"
#include "tests/support/forge.hpp"
#include "tests/support/node.hpp"

namespace faults {
namespace {

using Unsynced = FaultyDisk::Unsynced;
using support::Player;

const Call evolve = contract::Evolve{GameId::infinite};

ledger::Checkpoint restore_from(const Machine& machine, ledger::LogSource& source) {
  const ledger::Descriptor lock = node::lock_data_folder(machine.options);
  return node::restore_log({machine.options}, source);
}

/// What follows the fault. Any one of these could hide a loss that another shows.
enum class Sequel { power_cut, torn_power_cut, restart, carrying_on };

class EachOperation : public testing::TestWithParam<Fault> {
 protected:
  /// Runs the trial for operation 0, 1, 2 ... until the run is over before the fault comes.
  static void sweep(const std::function<void(Machine&, Sequel, std::uint64_t seed)>& trial) {
    const bool everything = std::getenv("LIFELEDGER_SEEDS") != nullptr;
    for (std::uint64_t operation = 0;; ++operation) {
      for (std::uint64_t sequel = 0; sequel < 4; ++sequel) {
        // A page takes two writes, so in a quick run each kind of write still meets each sequel.
        if (!everything && sequel != (operation + operation / 4) % 4) continue;
        SCOPED_TRACE(fmt::format("operation {}, sequel {}", operation, sequel));
        Machine machine;
        machine.disk.plan(GetParam(), operation);
        ASSERT_NO_THROW(trial(machine, static_cast<Sequel>(sequel), operation));
        if (HasFailure()) return;
        if (machine.disk.struck()) continue;
        fmt::print("{} operations\n", operation);
        ASSERT_GT(operation, 50) << "the disk saw too little of the run";
        return;
      }
    }
  }
};

/// A first start, two moves, a stop, a start and a move; but only as far as the fault.
class ShortRun {
 public:
  explicit ShortRun(Machine& machine) : machine_(machine) {}

  void until_fault() {
    for (const char step : std::string_view("+mm-+m")) {
      if (step == '+') std::ignore = machine_.try_start();
      if (step == '-') machine_.stop();
      if (step == 'm') move();
      if (machine_.running()) promises.note(machine_);
      if (machine_.disk.struck()) return;
    }
  }

  /// Sends the same bytes again if the last move got no answer.
  bool move() {
    if (!player_) player_.emplace(1, machine_.genesis().id());
    const Outcome outcome = machine_.submit(player_->sign({evolve}));
    promises.note(outcome);
    promises.note(machine_);
    if (outcome) player_->advance();
    EXPECT_TRUE(outcome || outcome.error().is(RequestError::unavailable)) << outcome.error().detail;
    return outcome.has_value();
  }

  Promises promises;

 private:
  Machine& machine_;
  std::optional<Player> player_;
};

TEST_P(EachOperation, OfAShortRunMayFail) {
  sweep([](Machine& machine, Sequel sequel, std::uint64_t seed) {
    ShortRun run(machine);
    run.until_fault();
    if (sequel == Sequel::restart || (sequel == Sequel::carrying_on && GetParam() == Fault::death))
      machine.kill();
    if (sequel == Sequel::restart || sequel == Sequel::carrying_on) {
      machine.disk.repair();
      if (!machine.running()) machine.start();
      run.promises.note(machine);
    }
    if (sequel == Sequel::carrying_on) {
      ASSERT_TRUE(run.move());
    }
    machine.cut_power(sequel == Sequel::torn_power_cut ? Unsynced::torn : Unsynced::dropped, seed);

    machine.start();
    ASSERT_TRUE(run.move());
    run.promises.expect_kept_by(machine);
  });
}

TEST_P(EachOperation, OfARestoreMayFail) {
  support::Forge forge({.dim = 8, .spawn_cost = 1});
  Player player = forge.player(1);
  forge.play(player, {evolve});
  support::LogFiles older = forge.publish();
  forge.play(player, {evolve, contract::GiveLife{2, 0, 0}});
  support::LogFiles newer = forge.publish();
  const support::TempFolder keys;
  ASSERT_TRUE(forge.key.save_new(keys / "log.key"));

  sweep([&](Machine& machine, Sequel sequel, std::uint64_t seed) {
    std::uint64_t reported = 0;
    for (support::LogFiles* backup : {&older, &newer}) {
      if (!machine.disk.struck())
        std::ignore = failure_of([&] { reported = restore_from(machine, *backup).size; });
    }
    machine.kill();
    if (sequel == Sequel::carrying_on) reported = restore_from(machine, newer).size;
    if (sequel != Sequel::restart)
      machine.cut_power(sequel == Sequel::torn_power_cut ? Unsynced::torn : Unsynced::dropped, seed);

    const auto database = ledger::schema::database_in(machine.options.data);
    const std::uint64_t held = ledger::Writer::exists(database) ? ledger::Writer(database).size() : 0;
    EXPECT_GE(held, reported);
    EXPECT_THAT(held, testing::AnyOf(0, 2, 3)) << "a restore is all or nothing";

    EXPECT_EQ(restore_from(machine, newer).note, newer.checkpoint());
    machine.options.log_key = keys / "log.key";
    machine.options.confirmed_size = 3;
    machine.start();
    Promises().expect_kept_by(machine);
  });
}

TEST_P(EachOperation, OfAMigrationMayFail) {
  const std::filesystem::path released = support::source_folder() / "tests/fixtures/format-1/data";
  const std::string before = support::read(released / "ledger.db");
  sweep([&](Machine& machine, Sequel sequel, std::uint64_t seed) {
    std::filesystem::copy(released, machine.options.data);
    machine.options.dim = machine.options.spawn_cost = std::nullopt;
    const bool migrated = !failure_of([&] { node::migrate_for_signing(machine.options); });
    machine.kill();
    // This disk knows files by their paths, so it cannot follow the rename that ends a migration.
    if (!migrated && sequel != Sequel::restart)
      machine.cut_power(sequel == Sequel::torn_power_cut ? Unsynced::torn : Unsynced::dropped, seed);
    EXPECT_EQ(support::read(machine.options.database()) == before, !migrated);

    machine.start();
    EXPECT_EQ(machine.checkpoint().size, 8);
    Promises().expect_kept_by(machine);
  });
}

INSTANTIATE_TEST_SUITE_P(Disk, EachOperation, testing::ValuesIn(every_fault),
                         [](const auto& trial) { return std::string(name_of(trial.param)); });

// Without this, the tests above would also pass on a disk that loses nothing.
TEST(FaultyDisk, LosesWhatWasNotSynced) {
  for (const std::string synchronous : {"FULL", "OFF"}) {
    const support::TempFolder folder;
    FaultyDisk disk(folder.path());
    {
      ledger::Database database(folder / "db", ledger::Database::Mode::read_write);
      database.execute("PRAGMA journal_mode = WAL; CREATE TABLE t (x); PRAGMA synchronous = " + synchronous);
      database.execute("INSERT INTO t VALUES (1)");
      disk.freeze();
    }
    disk.cut_power(Unsynced::dropped, 0);
    ledger::Database database(folder / "db", ledger::Database::Mode::read_write);
    EXPECT_EQ(database.number("SELECT count(*) FROM t"), synchronous == "FULL" ? 1 : 0);
  }
}

/// Plays on a real node until its disk is full, and on again after `make_room`.
void expect_to_outlast_full_disk(support::Node& node, const std::function<void()>& make_room) {
  Player player(1, node);
  const std::vector calls(limits::transaction_calls, evolve);
  Outcome outcome = player.attempt(node, calls);
  while (outcome && outcome->index < 1000) outcome = player.attempt(node, calls);
  ASSERT_FALSE(outcome) << "the disk never filled";
  EXPECT_EQ(outcome.error().http_status(), 503);
  EXPECT_EQ(node.checkpoint().size, 1 + player.nonce());
  for (const char* path : {"/v1/games/infinite", "/v1/entries", "/v1/entries/0/proof", "/metrics"})
    EXPECT_EQ(node.get(path).status, 200) << path;
  EXPECT_THAT(node.process().err(), testing::HasSubstr("cannot commit"));

  make_room();
  EXPECT_TRUE(support::eventually([&] { return node.get("/healthz").status == 200; }));
  player.play(node, calls);
  EXPECT_EQ(node.checkpoint().size, 1 + player.nonce());
  EXPECT_EQ(support::run({support::program("lifeledger"), "audit", node.url()}).status, 0);
}

TEST(FullDisk, ALimitOnFileSizeIsOutlasted) {
  support::Node node;
  const auto limit_files_to = [&](rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(node.process().pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };
  limit_files_to(limits::mib);
  expect_to_outlast_full_disk(node, [&] { limit_files_to(RLIM_INFINITY); });
}

TEST(FullDisk, ASmallFileSystemIsOutlasted) {
  const support::TempFolder folder;
  // The mount is the node's alone, and goes with it.
  const std::vector<std::string> on_small_disk{
      "unshare",    "--map-root-user",
      "--mount",    "sh",
      "-c",         R"(mount -t tmpfs -o size=4m none "$0" && exec "$@")",
      folder.path()};
  if (const auto trial = support::run({"true"}, {.wrapper = on_small_disk}); trial.status != 0)
    GTEST_SKIP() << "this system does not let a test mount: " << trial.err;

  support::Node node({}, folder / "data", {.wrapper = on_small_disk});
  const std::string ballast = fmt::format("/proc/{}/root{}", node.process().pid(), folder / "ballast");
  support::write(ballast, std::string(3 * limits::mib, 'x'));
  expect_to_outlast_full_disk(node, [&] { std::filesystem::remove(ballast); });
}

}  // namespace
}  // namespace faults
