// A stopped node's database is changed behind its back. Whatever changes an answer must be caught.

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sqlite3.h>

#include "ledger/audit/audit.hpp"
#include "ledger/store/schema.hpp"
#include "tests/faults/machine.hpp"
#include "tests/support/model.hpp"
#include "tests/support/player.hpp"

namespace faults {
namespace {

using ledger::Database;

class Damage : public testing::Test {
 protected:
  struct Effect {
    /// What the audit, or else the start, said of it.
    std::optional<std::string> complaint;
    bool changed_an_answer = false;
  };

  void SetUp() override {
    machine_.start();
    std::vector<support::Player> players{{1, machine_.genesis().id()}, {2, machine_.genesis().id()}};
    support::Model model(machine_.genesis().parameters);
    support::CallMaker maker(1, {players[0].account(), players[1].account()});
    for (std::size_t turn = 0; turn < 40; ++turn) {
      support::Player& player = players[turn % 2];
      const ledger::SignedTransaction transaction = player.next(maker.legal_calls(model, player.account()));
      ASSERT_TRUE(model.apply(transaction.body));
      const Outcome receipt = machine_.submit(transaction);
      ASSERT_TRUE(receipt);
      if (turn % 8 == 0) paths_.push_back("/v1/transactions/" + receipt->id.hex());
    }
    for (const support::Player& player : players) {
      for (const char* list : {"", "/keys", "/tokens", "/transactions"})
        paths_.push_back("/v1/accounts/" + player.account().hex() + list);
      next_moves_.push_back(player.sign(maker.legal_calls(model, player.account())));
    }
    paths_.push_back("/v1/starts/" + model.starts.back().hex());
    ASSERT_FALSE(model.claims.empty() || model.key_lists.empty()) << "the ledger is too plain to show much";
    for (const auto& [hash, entry] : model.claims) paths_.push_back("/v1/claims/" + hash.hex());
    // Fates come in the background, and are part of the answers.
    ASSERT_TRUE(support::eventually(
        [&] { return machine_.get("/v1/games").body.find(R"("fate":null)") == std::string::npos; }));
    honest_answers_ = answers();
    ASSERT_EQ(honest_answers_.find("not_found"), std::string::npos) << "the ledger is too plain to show much";
    machine_.await_seal();
    machine_.back_up();
    const Effect of_nothing = effect();
    ASSERT_FALSE(of_nothing.complaint || of_nothing.changed_an_answer);
  }

  [[nodiscard]] std::string database() const { return ledger::schema::database_in(machine_.options.data); }

  /// Audits the folder, serves from it whatever the audit said, and then puts it back as it was.
  Effect effect() {
    Effect effect;
    const auto audit_error = failure_of([&] {
      const ledger::AuditResult result = ledger::audit_data_folder(machine_.options.data, {});
      if (!result) effect.complaint = result.error().detail;
    });
    const auto start_error = machine_.try_start();
    if (!effect.complaint) effect.complaint = audit_error ? audit_error : start_error;
    if (machine_.running()) {
      effect.changed_an_answer = answers() != honest_answers_;
      effect.changed_an_answer |= !machine_.submit(next_moves_).front();
    }
    machine_.put_back();
    return effect;
  }

  /// Whether the edit was possible, and changed something. It is made as someone who drops triggers would.
  bool edit(const std::string& sql) {
    Database connection(database(), Database::Mode::read_write);
    connection.execute("PRAGMA synchronous = OFF");
    sqlite3_db_config(connection.handle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
    return !failure_of([&] { connection.execute(sql); }) &&
           (sqlite3_total_changes(connection.handle()) > 0 ||
            !(sql.starts_with("UPDATE") || sql.starts_with("DELETE")));
  }

 private:
  [[nodiscard]] std::string answers() const {
    std::string all;
    for (const std::string& path : paths_) all += machine_.get(path).body;
    return all;
  }

  Machine machine_;
  std::vector<std::string> paths_{"/checkpoint",
                                  "/tile/0/000.p/41",
                                  "/tile/entries/000.p/41",
                                  "/v1/entries",
                                  "/v1/entries/7/proof",
                                  "/v1/games",
                                  "/v1/games/1",
                                  "/v1/games/infinite",
                                  "/v1/games/infinite/generations",
                                  "/v1/games/infinite/populations",
                                  "/v1/games/infinite/generations/2.svg",
                                  "/v1/games/0/generations",
                                  "/v1/revivals",
                                  "/v1/revivals/latest",
                                  "/v1/tokens/2"};
  std::vector<ledger::SignedTransaction> next_moves_;
  std::string honest_answers_;
};

TEST_F(Damage, AFlippedBitIsCaughtOrHarmless) {
  const std::string honest = support::read(database());
  // Most of a small database is empty space, which nothing reads.
  std::vector<std::size_t> in_use;
  for (std::size_t at = 0; at < honest.size(); ++at) {
    if (honest[at] != 0 || at % 4096 < 12) in_use.push_back(at);
  }
  const std::size_t flips = std::getenv("LIFELEDGER_SEEDS") != nullptr ? 5000 : 300;
  std::size_t caught = 0;
  for (std::size_t flip = 0; flip < flips; ++flip) {
    constexpr std::size_t header_bytes = 100;
    const std::size_t at =
        flip < header_bytes ? flip : in_use[(flip - header_bytes) * in_use.size() / (flips - header_bytes)];
    SCOPED_TRACE(fmt::format("bit {} of byte {}", flip % 8, at));
    std::string damaged = honest;
    damaged[at] = static_cast<char>(damaged[at] ^ 1 << flip % 8);
    support::write(database(), damaged);
    Effect result;
    ASSERT_NO_THROW(result = effect());
    EXPECT_TRUE(result.complaint || !result.changed_an_answer);
    caught += result.complaint ? 1 : 0;
  }
  fmt::print("{} of {} flips were caught, and the rest changed no answer\n", caught, flips);
  EXPECT_GT(caught, flips / 4);
}

TEST_F(Damage, AFileCutShortIsCaught) {
  const std::string honest = support::read(database());
  for (const std::size_t size : {std::size_t{0}, std::size_t{50}, honest.size() / 2, honest.size() - 4096}) {
    support::write(database(), honest.substr(0, size));
    EXPECT_TRUE(effect().complaint) << size;
  }
}

TEST_F(Damage, AnEditOfAnyColumnIsCaught) {
  std::vector<std::string> edits{
      "INSERT INTO settled_ids VALUES (0, 1, 1)",
      "INSERT INTO entries SELECT entry + 1, text FROM entries WHERE entry = 40",
      "INSERT INTO hashes VALUES (1, 0, zeroblob(32))",
      "DROP TRIGGER entries_never_change",
      "DROP INDEX games_by_owner",
      "DROP TABLE tokens",
      "ALTER TABLE accounts ADD COLUMN extra",
      "CREATE TRIGGER gift AFTER INSERT ON entries BEGIN UPDATE accounts SET credits = 99; END",
      "PRAGMA user_version = 4",
  };
  {
    Database connection(database(), Database::Mode::immutable);
    for (ledger::Query row =
             connection.query("SELECT t.name, c.name, (SELECT name FROM pragma_table_info(t.name) LIMIT 1) "
                              "FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'");
         row.next();) {
      const auto table = row.bytes(0), column = row.bytes(1), key = row.bytes(2);
      const std::string last_rows = fmt::format("{1} = (SELECT max({1}) FROM {0})", table, key);
      if (column == key) edits.push_back(fmt::format("DELETE FROM {} WHERE {}", table, last_rows));
      for (const std::string& value : {fmt::format("{} + 1", column), std::string("NULL"), std::string("-7"),
                                       std::string("9223372036854775807")}) {
        edits.push_back(fmt::format("UPDATE {0} SET {1} = {2} WHERE {1} IS NOT {2} AND {3}", table, column,
                                    value, last_rows));
      }
    }
  }

  std::size_t made = 0;
  for (const std::string& sql : edits) {
    if (!edit(sql)) continue;
    ++made;
    Effect result;
    ASSERT_NO_THROW(result = effect()) << sql;
    EXPECT_TRUE(result.complaint) << sql;
  }
  fmt::print("{} edits\n", made);
  EXPECT_GT(made, 100);
}

TEST_F(Damage, TheComplaintNamesWhatWasChanged) {
  const std::pair<const char*, const char*> cases[] = {
      {"UPDATE accounts SET credits = 99 WHERE account = 2", "table accounts, account 2: credits is 99"},
      {"UPDATE entries SET text = text || 'x' WHERE entry = 7", "entry 7"},
      {"DROP INDEX games_by_owner", "games_by_owner is missing"},
  };
  for (const auto& [sql, words] : cases) {
    ASSERT_TRUE(edit(sql));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, words, effect().complaint.value_or(""));
  }
}

}  // namespace
}  // namespace faults
