// The files of a sealer and of a validator, on a failing disk and after damage.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "client/api/validator.hpp"
#include "ledger/store/data_folder.hpp"
#include "tests/faults/machine.hpp"
#include "tests/support/sealing.hpp"
#include "tests/support/shorthand.hpp"

namespace faults {
namespace {

using support::Forge;
using Unsynced = FaultyDisk::Unsynced;
namespace fs = std::filesystem;

bool is_thorough() { return std::getenv("LIFELEDGER_SEEDS") != nullptr; }

/// Damages a closed `state.db` in many ways, one at a time. `trial` must put the file's folder back.
void sweep_damage(const std::string& file, const std::function<void()>& trial) {
  std::vector<std::string> edits{"DROP TABLE branches", "DELETE FROM head", "DELETE FROM boards",
                                 "DELETE FROM balances WHERE entry % 2 = 0",
                                 "DELETE FROM branches WHERE bit = 6"};
  {
    ledger::Database connection(file, ledger::Database::Mode::immutable);
    for (ledger::Query row = connection.query("SELECT t.name, c.name FROM sqlite_schema t, "
                                              "pragma_table_info(t.name) c WHERE t.type = 'table'");
         row.next();)
      edits.push_back(fmt::format("UPDATE OR REPLACE {0} SET {1} = {1} + 1", row.bytes(0), row.bytes(1)));
  }
  for (const std::string& sql : edits) {
    SCOPED_TRACE(sql);
    ledger::Database(file, ledger::Database::Mode::read_write).execute(sql);
    ASSERT_NO_THROW(trial());
  }

  const std::string honest = support::read(file);
  std::vector<std::size_t> in_use;
  for (std::size_t at = 0; at < honest.size(); ++at) {
    if (honest[at] != 0 || at % 4096 < 12) in_use.push_back(at);
  }
  const std::size_t flips = is_thorough() ? 2000 : 40;
  for (std::size_t flip = 0; flip < flips && !testing::Test::HasFailure(); ++flip) {
    const std::size_t at = flip < flips / 10 ? flip * 7 % 100 : in_use[flip * in_use.size() / flips];
    SCOPED_TRACE(fmt::format("bit {} of byte {}", flip % 8, at));
    std::string damaged = honest;
    damaged[at] = static_cast<char>(damaged[at] ^ 1 << flip % 8);
    support::write(file, flip == flips - 1 ? honest.substr(0, honest.size() / 2) : damaged);
    ASSERT_NO_THROW(trial());
  }
}

/// A forge at 10 entries, at 20, and at 20 after a fork at 10.
struct Histories {
  Histories() {
    support::play_randomly(early, 10);
    support::play_randomly(late = early, 20);
    support::play_randomly(forked = early, 20, 2);
  }

  Forge early{{.dim = 8, .spawn_cost = 1}};
  Forge late;
  Forge forked;
};

/// Offers a forge's log and seal to whoever asks, and keeps what comes back signed.
class Site {
 public:
  void offer(const Forge& forge) {
    const std::lock_guard lock(mutex_);
    const auto [known, is_new] = logs_.try_emplace(&forge);
    if (is_new) (known->second = forge.publish()).files["v1/seals/next"] = support::seal_of(forge).text();
    shown_ = &known->second;
  }

  /// The states that were signed since the last call.
  std::set<Hash> take_signed() {
    const std::lock_guard lock(mutex_);
    return std::exchange(signed_, {});
  }

  [[nodiscard]] std::string url() const { return server_.url(); }

 private:
  std::mutex mutex_;
  std::map<const Forge*, support::LogFiles> logs_;
  const support::LogFiles* shown_ = nullptr;
  std::set<Hash> signed_;
  support::ScriptedServer server_{[this](const support::Message& request) {
    const std::lock_guard lock(mutex_);
    if (request.method() == "POST") {
      signed_.insert(ledger::Seal::parse(request.body).value().state_root);
      return support::http_reply(200, "{}");
    }
    const auto file = shown_->files.find(request.target().substr(1));
    return file == shown_->files.end() ? support::http_reply(404, "")
                                       : support::http_reply(200, file->second);
  }};
};

struct Validators : testing::Test, Histories {
  /// One run of a validator on that folder: `signed`, `passed`, `failed`, or a verdict.
  std::string validate(const Forge& offered, const fs::path& folder) {
    site.offer(offered);
    std::string outcome = "failed";
    std::ignore = failure_of([&] {
      client::Validator validator(
          {.url = site.url(), .name = "validator", .audit = {.key = early.genesis.key, .state = folder}});
      const auto round = validator.step();
      outcome = round ? "passed" : name_of(round.error().verdict);
    });
    return site.take_signed().empty() ? outcome : "signed";
  }

  Site site;
};

TEST_F(Validators, NeverSignTwoHistoriesWhicheverOperationFails) {
  for (const Fault fault : every_fault) {
    for (std::uint64_t operation = 0;; operation += is_thorough() || fault == Fault::death ? 1 : 3) {
      SCOPED_TRACE(fmt::format("{} at operation {}", name_of(fault), operation));
      const support::TempFolder folder;
      FaultyDisk disk(folder.path());
      disk.plan(fault, operation);
      validate(early, folder.path());
      const bool signed_late = !disk.struck() && validate(late, folder.path()) == "signed";
      const bool struck = disk.struck();
      disk.freeze();
      disk.cut_power(operation % 2 == 0 ? Unsynced::dropped : Unsynced::torn, operation);

      const std::string second = validate(forked, folder.path());
      ASSERT_THAT(second, testing::AnyOf("fork", signed_late ? "fork" : "signed"));
      ASSERT_EQ(validate(late, folder.path()), second == "fork" ? "signed" : "fork");
      if (struck) continue;
      ASSERT_GT(operation, 40) << "the disk saw too little of the run";
      break;
    }
  }
}

TEST_F(Validators, ReplayAfreshAfterDamageAndBlameOnlyARealFork) {
  const support::TempFolder sound;
  const support::TempFolder folder;
  ASSERT_EQ(validate(late, sound.path()), "signed");
  Forge later = late;
  support::play_randomly(later, 30);
  support::play_randomly(forked, 30);
  const auto put_back = [&] {
    fs::remove_all(folder.path());
    fs::copy(sound.path(), folder.path());
  };

  put_back();
  sweep_damage(folder / "state.db", [&] {
    EXPECT_EQ(validate(forked, folder.path()), "fork");
    EXPECT_EQ(validate(early, folder.path()), "passed");
    EXPECT_EQ(validate(later, folder.path()), "signed");
    put_back();
  });
}

/// A stopped node with a few moves, whose first is sealed and whose last is not.
struct Sealers : testing::Test {
  Sealers() {
    machine.start();
    support::Player player(1, machine.genesis().id());
    const auto play = [&](const char* script) {
      const ledger::SignedTransaction move = player.next(support::calls_from(script));
      EXPECT_TRUE(model.apply(move.body) && machine.submit(move));
    };
    play("9*evolve infinite; 2*evolve 0; spawn B3/S23 1 2 3 4 5 6 7 8");
    play("give_life 2 0 0");
    machine.await_seal();
    machine.stop();
    fs::copy(folder, older.path());

    machine.start();
    play("evolve infinite; evolve 0; evolve 1; give_life 3 7 7");
    const std::string account = "/v1/accounts/" + player.account().hex();
    for (const std::string& path :
         {account + "/proof", account + "/statement", std::string("/v1/tokens/9/proof")})
      answers[path] = answer_to(path);
    EXPECT_EQ(machine.seal().value().state_root, support::naive_state_root(model));
    machine.stop();
    machine.cut_power(Unsynced::kept, 0);
    fs::remove_all(folder);
    fs::copy(older.path(), folder);
    machine.back_up();
  }

  [[nodiscard]] std::string answer_to(const std::string& path) const {
    machine.await_seal();
    node::Response reply;
    EXPECT_TRUE(support::eventually([&] { return (reply = machine.get(path)).status != 503; })) << path;
    return reply.body;
  }

  /// Requires the node to be running, and puts its folder back afterwards.
  void expect_true_answers() {
    for (const auto& [path, honest] : answers) EXPECT_EQ(answer_to(path), honest);
    EXPECT_EQ(machine.get("/healthz").status, 200) << machine.get("/healthz").body;
    machine.cut_power(Unsynced::kept, 0);
    machine.put_back();
  }

  Machine machine;
  const fs::path folder = ledger::seals_in(machine.options.data);
  const support::TempFolder older;
  support::Model model{{.dim = 8, .spawn_cost = 1}};
  std::map<std::string, std::string> answers;
};

TEST_F(Sealers, OutlastEachFailedOperationAndAPowerCut) {
  for (std::uint64_t operation = 0;; ++operation) {
    const Fault fault = every_fault[(operation + operation / 4) % std::size(every_fault)];
    SCOPED_TRACE(fmt::format("{} at operation {}", name_of(fault), operation));
    FaultyDisk& disk = machine.seals_disk;
    disk.plan(fault, operation);
    machine.start();
    ASSERT_TRUE(support::eventually([&] { return disk.struck() || machine.seal().value().head.size == 4; }));
    if (!disk.struck()) machine.stop();
    const bool struck = disk.struck();
    if (!machine.running()) machine.start();
    Promises promises;
    promises.note(machine);
    disk.repair();
    if (fault == Fault::death || operation % 3 != 0) {
      machine.cut_power(operation % 2 == 0 ? Unsynced::dropped : Unsynced::torn, operation);
      machine.start();
    }
    promises.note(machine);
    expect_true_answers();
    if (struck && !HasFailure()) continue;
    ASSERT_GT(operation, 15) << "the disk saw too little of the run";
    break;
  }
}

TEST_F(Sealers, ReplayAfreshAfterDamageAndBlameNobody) {
  const auto trial = [&] {
    machine.start();
    expect_true_answers();
  };
  sweep_damage(folder / "state.db", trial);
  for (const char* file : {"seal", "state.db"}) {
    support::write(folder / file, "lifeledger/1 state\n");
    trial();
    fs::remove(folder / file);
    trial();
  }
}

}  // namespace
}  // namespace faults
