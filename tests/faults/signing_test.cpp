// Each record of the consensus state is damaged in turn. The node plays on, and must sign nothing illegal.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "ledger/audit/audit.hpp"
#include "ledger/store/compact_text.hpp"
#include "ledger/store/data_folder.hpp"
#include "node/folder/migration.hpp"
#include "tests/faults/machine.hpp"
#include "tests/support/model.hpp"
#include "tests/support/player.hpp"
#include "tests/support/shorthand.hpp"

namespace faults {
namespace {

using ledger::Database;
using support::Player;
using testing::HasSubstr;

constexpr std::array consensus_tables = {"accounts", "games", "tokens", "directory", "claims", "branches"};

class Signing : public testing::Test {
 protected:
  /// A move, and what a sound node says to it.
  struct Probe {
    ledger::SignedTransaction transaction;
    std::string outcome;
  };

  void SetUp() override {
    machine_.start();
    support::Model model(machine_.genesis().parameters);
    std::vector<Player> players{
        {1, machine_.genesis().id()}, {2, machine_.genesis().id()}, {3, machine_.genesis().id()}};
    const auto to = [&](std::size_t player) { return " " + players[player].account().hex(); };
    const auto plan = [&](Player& player, const std::string& script) {
      Probe probe{player.sign(support::calls_from(script))};
      probe.outcome = support::outcome_of(model.apply(probe.transaction.body));
      if (probe.outcome == "ok") player.advance();
      return probe;
    };

    const auto key = [](std::uint64_t seed) { return support::account_from(seed).hex(); };
    const std::string claimed_spawn = "spawn_claimed " + ledger::Salt().hex() + " B3/S23 0 0 0 1 2 0 0 0";
    const std::string claim =
        "claim " + support::naive_claim(players[1].account(),
                                        std::get<contract::Spawn>(support::calls_from(claimed_spawn)[0]))
                       .hex();

    for (const Probe& move :
         {plan(players[0], "3*evolve infinite; 4*evolve 0; give_life 2 0 0; spawn B3/S23 1 2 3 4 5 6 7 8"),
          plan(players[1], "evolve infinite; 2*evolve 1; spawn B36/S23 8 7 6 5 4 3 2 1; " + claim),
          plan(players[0], "send_token 3" + to(2) + "; send_credits 1" + to(2) + "; grant " + key(7) +
                               " play; grant " + key(8) + " full; revoke " + key(8))}) {
      ASSERT_TRUE(machine_.submit(move.transaction));
    }
    // First what damage could make legal, and then a use of every record.
    for (const std::uint64_t seed : {7, 8}) {
      Player device = players[0];
      device.use_key(seed);
      probes_.push_back(plan(device, "send_credits 1" + to(1)));
    }
    for (Player& player : players) {
      Player amnesiac(1 + (&player - players.data()), machine_.genesis().id());
      if (player.nonce() > 0) probes_.push_back(plan(amnesiac, "evolve 0"));
      probes_.push_back(
          plan(player, fmt::format("send_credits {}{}", model.credits(player.account()) + 1, to(0))));
      for (const auto& [id, token] : model.tokens) {
        if (token.used || token.owner != player.account())
          probes_.push_back(plan(player, fmt::format("give_life {} 7 7", id)));
      }
    }
    for (const char* script :
         {"spawn B3/S23 1 2 3 4 5 6 7 8", "spawn B3/S23 8 7 6 5 4 3 2 1", "spawn B3/S23 0 0 0 32 8 103 0 0",
          "give_life 6 7 7", "evolve 3", "spawn B3/S23 9 9 9 9 9 9 9 9",
          "evolve 0; evolve 1; evolve 2; evolve 3; give_life 4 7 0"})
      probes_.push_back(plan(players[0], script));
    probes_.push_back(plan(players[0], "send_token 2" + to(1)));
    probes_.push_back(plan(players[1], "give_life 5 7 1; evolve infinite"));
    probes_.push_back(plan(players[2], "give_life 3 7 2; send_credits 1" + to(1)));
    probes_.push_back(plan(players[1], "give_life 2 7 3"));
    probes_.push_back(plan(players[1], claim + "; evolve 0; " + claimed_spawn + "; claim " + key(1)));
    machine_.back_up();
    ASSERT_FALSE(notices_damage());
  }

  [[nodiscard]] std::string database() const { return machine_.options.database(); }

  /// Plays every probe, and audits the log. Then puts the folder back as it was.
  bool notices_damage() {
    bool noticed = machine_.try_start().has_value();
    for (std::size_t i = 0; machine_.running() && i < probes_.size(); ++i) {
      const std::string outcome = support::outcome_of(machine_.submit(probes_[i].transaction));
      noticed |= outcome == "unavailable";
      EXPECT_EQ(outcome, noticed ? "unavailable" : probes_[i].outcome)
          << ledger::to_text(probes_[i].transaction.body);
    }
    if (machine_.running()) {
      EXPECT_THAT(machine_.get("/healthz").body, HasSubstr(noticed ? "--rebuild" : "ok"));
    }
    machine_.stop();
    const ledger::AuditResult audited = ledger::audit(ledger::DataFolder(machine_.options.data).log(), {});
    EXPECT_TRUE(audited) << audited.error().detail;

    machine_.put_back();
    return noticed;
  }

  /// Whether the edit was possible, and changed something.
  bool edit(const std::string& sql) {
    Database connection(database(), Database::Mode::read_write);
    connection.execute("PRAGMA synchronous = OFF");
    return !failure_of([&] { connection.execute(sql); }) && connection.number("SELECT total_changes()") > 0U;
  }

  /// Of each row of a table, as SQL.
  [[nodiscard]] std::vector<std::string> conditions_for(const std::string& table,
                                                        const std::string& key) const {
    const std::string sql = fmt::format("SELECT '{0} = ' || quote({0}) FROM {1}", key, table);
    Database connection(database(), Database::Mode::immutable);
    std::vector<std::string> conditions;
    for (ledger::Query row = connection.query(sql.c_str()); row.next();)
      conditions.emplace_back(row.bytes(0));
    return conditions;
  }

  [[nodiscard]] std::vector<std::string> columns_of(const std::string& table) const {
    Database connection(database(), Database::Mode::immutable);
    std::vector<std::string> columns;
    for (ledger::Query row = connection.query("SELECT name FROM pragma_table_info(?)", table); row.next();)
      columns.emplace_back(row.bytes(0));
    return columns;
  }

  Machine machine_;

 private:
  std::vector<Probe> probes_;
};

TEST_F(Signing, AFlippedBitIsCaughtBeforeUseOrIsHarmless) {
  constexpr std::size_t page_bytes = 4096;
  const std::string sound = support::read(database());
  const int bits_of_each_byte = std::getenv("LIFELEDGER_SEEDS") != nullptr ? 8 : 1;
  for (const std::string table : consensus_tables) {
    // Each is small enough for one page, most of which is empty space.
    const std::size_t page =
        page_bytes * (Database(database(), Database::Mode::immutable)
                          .number("SELECT rootpage FROM sqlite_schema WHERE name = ?", table)
                          .value() -
                      1);
    const std::size_t cells = page + std::size_t{256} * static_cast<std::uint8_t>(sound[page + 5]) +
                              static_cast<std::uint8_t>(sound[page + 6]);
    std::size_t flips = 0;
    std::size_t caught = 0;
    for (std::size_t at = page; at < page + page_bytes; ++at) {
      for (int bit = 0; (at < page + 32 || at >= cells) && bit < bits_of_each_byte; ++bit, ++flips) {
        SCOPED_TRACE(fmt::format("bit {} of byte {} of {}", (at + bit) % 8, at - page, table));
        std::string damaged = sound;
        damaged[at] = static_cast<char>(damaged[at] ^ 1 << (at + bit) % 8);
        support::write(database(), damaged);
        caught += notices_damage() ? 1 : 0;
        if (HasFailure()) return;
      }
    }
    fmt::print("{}: {} of {} flips were caught, and the rest changed no outcome\n", table, caught, flips);
    EXPECT_GT(caught, flips / 2) << table;
  }
}

TEST_F(Signing, AnEditOfAnyValueIsCaughtBeforeUseOrIsHarmless) {
  for (const std::string table : consensus_tables) {
    const std::vector<std::string> columns = columns_of(table);
    std::size_t edits = 0;
    std::size_t caught = 0;
    for (const std::string& row : conditions_for(table, columns.front())) {
      for (const std::string& column : columns) {
        for (const std::string& value :
             {column + " + 1", std::string("NULL"), std::string("0"),
              fmt::format("zeroblob(length({}))", column),
              fmt::format("(SELECT max({}) FROM {} WHERE NOT {})", column, table, row)}) {
          const std::string sql =
              fmt::format("UPDATE {0} SET {1} = {2} WHERE {1} IS NOT {2} AND {3}", table, column, value, row);
          SCOPED_TRACE(sql);
          if (!edit(sql)) continue;
          ++edits;
          caught += notices_damage() ? 1 : 0;
          if (HasFailure()) return;
        }
      }
    }
    fmt::print("{}: {} of {} edits were caught, and the rest changed no outcome\n", table, caught, edits);
    EXPECT_GT(caught, edits / 3) << table;
  }
}

TEST_F(Signing, ADeletedOrInventedRowIsCaught) {
  std::vector<std::string> edits{
      "INSERT INTO tokens SELECT 6, length, owner, revival, settled, checksum FROM tokens WHERE last = 4",
      "INSERT INTO games SELECT 3, owner, rule, 0, 0, 0, generation, board, checksum FROM games WHERE game = "
      "2",
      "DELETE FROM directory"};
  for (const std::string table : consensus_tables) {
    const std::string key = columns_of(table).front();
    for (const std::string& row : conditions_for(table, key)) {
      if (row == "branch = 1") continue;  // It holds only the tree's placeholders, which nothing reads.
      // Its first row, and its count of accounts, matter only to a newcomer.
      if (row != "name = X'21'" && !support::mentions(row, "6163636F756E7473"))
        edits.push_back(fmt::format("DELETE FROM {} WHERE {}", table, row));
    }
  }
  for (const std::string& sql : edits) {
    ASSERT_TRUE(edit(sql)) << sql;
    EXPECT_TRUE(notices_damage()) << sql;
  }
}

/// Each table goes back to how it was before a revocation: alone, and with all but the log.
TEST(StaleRows, NeverBringARevokedKeyBack) {
  Machine machine;
  const support::TempFolder earlier;
  const auto snapshot = [&](const std::string& name) {
    machine.stop();
    std::filesystem::copy(machine.options.database(), earlier / name);
    machine.start();
  };
  machine.start();
  Player ann(1, machine.genesis().id());
  ASSERT_TRUE(machine.submit(ann.next({contract::Evolve{}})));
  snapshot("before-the-grant");
  const Player at_first = ann;
  ASSERT_TRUE(
      machine.submit(ann.next({contract::Grant{support::account_from(2), contract::KeyRole::owner}})));
  snapshot("before-the-revocation");
  const Player later = ann;
  ann.use_key(2);
  ASSERT_TRUE(machine.submit(ann.next({contract::Revoke{ann.account()}})));
  ann.use_key(1);
  machine.await_seal();
  machine.back_up();

  const std::vector<std::string> tables =
      Database(machine.options.database(), Database::Mode::immutable)
          .query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('entries', 'hashes')")
          .all([](const ledger::Query& row) { return std::string(row.bytes(0)); });
  std::vector<std::string> edits = {"", "DELETE FROM branches;", "UPDATE checkpoint SET keys_branch = 0;"};
  for (const std::string& table : tables) {
    edits.push_back(fmt::format("DELETE FROM {0}; INSERT INTO {0} SELECT * FROM earlier.{0};", table));
    if (table != "checkpoint") edits.front() += edits.back();
  }
  edits.push_back(edits.front() +
                  "UPDATE checkpoint SET (keys_branch, keys_root, checksum) = (SELECT keys_branch, "
                  "keys_root, checksum FROM earlier.checkpoint)");
  for (const char* name : {"before-the-grant", "before-the-revocation"}) {
    for (const std::string& sql : edits) {
      SCOPED_TRACE(sql + name);
      support::tamper(machine.options.data, fmt::format("ATTACH '{}' AS earlier; {}", earlier / name, sql));
      if (!machine.try_start()) {
        for (const Player& thief : {at_first, later, ann}) {
          const std::string outcome =
              support::outcome_of(machine.submit(thief.sign({contract::Evolve{}, contract::Evolve{}})));
          EXPECT_EQ(outcome, machine.get("/healthz").status == 200 ? "bad_signer" : "unavailable");
        }
        EXPECT_EQ(machine.checkpoint().size, 4U);
      }
      machine.put_back();
    }
  }
}

TEST_F(Signing, AnOldEntryThatIsDamagedIsNotServed) {
  machine_.start();
  Player newcomer(9, machine_.genesis().id());
  std::vector<ledger::SignedTransaction> moves;
  while (moves.size() < 300) moves.push_back(newcomer.next({contract::Evolve{}}));
  ASSERT_TRUE(machine_.submit(moves).back());
  machine_.await_seal();  // Or the sealer could meet the damage before a reader does.
  machine_.stop();
  support::write(database(),
                 support::edited(support::read(database()), ledger::compact("\nnonce 105\nevolve infinite"),
                                 ledger::compact("\nnonce 115\nevolve infinite")));

  for (const char* path : {"/v1/entries/109", "/v1/entries/109/proof", "/tile/entries/000"}) {
    machine_.start();
    EXPECT_EQ(machine_.get("/v1/entries/110").status, 200);
    EXPECT_THAT(machine_.get(path).body,
                testing::AllOf(HasSubstr("entry 109 does not match its hash"), HasSubstr("--restore")));
    EXPECT_FALSE(machine_.submit(newcomer.sign({contract::Evolve{}})));
    machine_.stop();
  }
}

TEST_F(Signing, DamageThatAReaderMeetsEndsSigningUntilARebuild) {
  ASSERT_TRUE(edit("UPDATE tokens SET revival = NULL"));
  machine_.start();
  const ledger::Checkpoint before = machine_.checkpoint();
  const ledger::SignedTransaction unrelated = Player(9, machine_.genesis().id()).sign({contract::Evolve{}});
  EXPECT_EQ(machine_.get("/healthz").status, 200);
  EXPECT_EQ(machine_.get("/v1/tokens/2").status, 503);

  const std::string remedy =
      fmt::format("token 2 fails its checksum. With the node stopped, `lifeledgerd --data {} --rebuild`",
                  machine_.options.data);
  EXPECT_EQ(machine_.get("/healthz").status, 503);
  EXPECT_THAT(machine_.get("/healthz").body, HasSubstr(remedy));
  EXPECT_THAT(machine_.get("/metrics").body, HasSubstr("healthy 0"));
  EXPECT_THAT(machine_.submit(unrelated).error().detail, HasSubstr(remedy));
  EXPECT_EQ(machine_.checkpoint().note, before.note);
  EXPECT_EQ(machine_.get("/v1/games/infinite").status, 200);

  machine_.stop();
  node::rebuild({machine_.options});
  EXPECT_FALSE(notices_damage());
}

}  // namespace
}  // namespace faults
