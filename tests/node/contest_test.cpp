// Fates, copies and rankings, from a real node.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "client/lab/outlook.hpp"
#include "ledger/store/sqlite.hpp"
#include "node/score/score_writer.hpp"
#include "tests/node/contest.hpp"

namespace {

namespace fs = std::filesystem;
namespace lab = client::lab;
using ledger::Json;
using testing::ElementsAre;
using testing::HasSubstr;
using namespace support;

/// All that a node says of the contest.
std::string contest_on(const Node& node) {
  std::string all;
  for (const char* path :
       {"games?sort=lifespan", "games?sort=period", "games?sort=generations", "games?rule=B3/S23",
        "games?sort=unsettled&rule=B2/S", "players", "players?sort=steps", "players?sort=lives", "rules"})
    all += node.get(std::string("/v1/") + path).body + "\n";
  return all;
}

struct Contest : testing::Test {
  /// Games 1 to 20 are soups, 21 is a copy of 4, 22 does not settle, and 23 and 24 are empty at once.
  Contest() {
    for (std::uint64_t i = 1; i <= 20; ++i) (i % 2 == 0 ? ann : bo).play(node, {spawning(soup(i))});
    bo.play(node, {spawning(turned(soup(4))), spawning(soup(21), "B2/S")});
    bo.play(node, calls_from(spawn_line("B3/S23", 0) + "; " + spawn_line("B3/S23", 1)));
    ann.play(node, calls_from("3*evolve 7; 5*evolve 21; evolve 2; 2*evolve infinite; give_life 2 0 0"));
    bo.play(node, calls_from("3*evolve 5; 9*evolve 0"));
    EXPECT_TRUE(is_scored(node));
    EXPECT_TRUE(eventually(
        [&] { return listed(node, "/v1/players?sort=steps", "steps") == std::vector<Json>{12, 11}; }));
  }

  Node node{{"--spawn-cost", "0"}};
  Player ann{1, node};
  Player bo{2, node};
};

TEST_F(Contest, EachGameHasTheFateThatTheLabTells) {
  EXPECT_EQ(node.json("/v1/games/0")["fate"],
            parsed(R"({"kind":"oscillator", "settled":true, "lifespan":70, "period":2, "population":11,)"
                   R"("peak_population":102, "peak_generation":41, "ship":null, "max_steps":1000000})"));
  for (std::uint64_t i = 1; i <= 20; ++i) {
    const Json game = node.json(fmt::format("/v1/games/{}", i));
    EXPECT_EQ(game["fate"], to_json(lab::fate_report_of(soup(i), {}, 1'000'000))) << i;
    EXPECT_EQ(game["copy_of"], nullptr);
  }
  EXPECT_EQ(node.json("/v1/games/21")["copy_of"], 4);
  EXPECT_EQ(node.json("/v1/games/21")["fate"]["lifespan"], node.json("/v1/games/4")["fate"]["lifespan"]);
  const Json unsettled = node.json("/v1/games/22")["fate"];
  EXPECT_EQ(unsettled["settled"], false);
  EXPECT_EQ(unsettled["lifespan"], nullptr);
  EXPECT_EQ(unsettled["max_steps"], 1'000'000);
  EXPECT_EQ(node.json("/v1/games/infinite")["fate"], nullptr);
}

TEST_F(Contest, RankingsGoByScoreAndThenByIndexAndLeaveCopiesOut) {
  std::vector<Json> games = node.json("/v1/games")["games"];
  std::erase_if(games, [](const Json& game) { return game["game"] == 21 || game["game"] == 22; });
  const auto ranked_by = [&](const char* pointer) {
    std::ranges::sort(games, {}, [&](const Json& game) {
      return std::pair(-game.at(Json::json_pointer(pointer)).get<int>(), game["game"].get<int>());
    });
    std::vector<Json> order(games.size());
    std::ranges::transform(games, order.begin(), [](const Json& game) { return game["game"]; });
    return order;
  };
  EXPECT_EQ(listed(node, "/v1/games?sort=generations"), ranked_by("/generation"));
  EXPECT_EQ(listed(node, "/v1/games?sort=period"), ranked_by("/fate/period"));
  const std::vector<Json> by_lifespan = ranked_by("/fate/lifespan");
  EXPECT_EQ(listed(node, "/v1/games?sort=lifespan&rule=B3/S23"), by_lifespan);
  for (std::size_t i = 0; i < by_lifespan.size(); ++i)
    EXPECT_EQ(node.json("/v1/games/" + by_lifespan[i].dump() + "/rank")["rank"], i + 1);
  EXPECT_EQ(node.json("/v1/games/21/rank")["ranked"], 23);
  EXPECT_EQ(node.json("/v1/games/21/rank")["rank"], nullptr);

  EXPECT_THAT(listed(node, "/v1/games?sort=lifespan&rule=B2/S"), ElementsAre());
  EXPECT_THAT(listed(node, "/v1/games?sort=unsettled&rule=B2/S"), ElementsAre(22));
  EXPECT_EQ(listed(node, "/v1/games?rule=B3/S23").size(), 24U);
  EXPECT_THAT(listed(node, "/v1/rules?", "games"), ElementsAre(23, 1));

  const auto best_of = [&](const Player& player) {
    return std::ranges::find_if(games,
                                [&](const Json& game) { return game["owner"] == player.account().hex(); });
  };
  const std::vector<Json> bests = listed(node, "/v1/players?sort=best", "best");
  ASSERT_EQ(bests.size(), 2U);
  EXPECT_EQ(bests[0]["game"], std::min(best_of(ann), best_of(bo))->at("game"));
  EXPECT_EQ(bests[1]["game"], std::max(best_of(ann), best_of(bo))->at("game"));
  EXPECT_THAT(listed(node, "/v1/players?sort=steps", "account"),
              ElementsAre(bo.account().hex(), ann.account().hex()));
  EXPECT_THAT(listed(node, "/v1/players?sort=lives", "lives"), ElementsAre(1));

  for (const char* query : {"games?sort=age", "games?sort=lifespan&rule=b3s23", "games?sort=period&cursor=5",
                            "games?rule=B3/S23&start=0", "players?sort=lifespan", "games?max_cells=13",
                            "games?sort=period&max_cells=12", "rank?lifespan=x"})
    EXPECT_EQ(node.get(std::string("/v1/") + query).status, 400) << query;
}

TEST_F(Contest, AStartIsAppraisedBeforeItIsSpawned) {
  const auto appraise = [&](const life::Board& start, const char* rule, std::uint64_t lifespan) {
    const Json question = ledger::object("rule", rule, "rows", ledger::to_json(start), "lifespan", lifespan);
    return parsed(node.post("/v1/appraise", ledger::dump(question)).body);
  };
  EXPECT_EQ(
      appraise(turned(soup(9)), "B3/S23", 5),
      parsed(R"({"copy_of":9, "rank":null, "ranked":23, "classes":[], "taken_by":null, "complete":true})"));
  EXPECT_EQ(appraise(turned(soup(9)), "B36/S23", 5)["rank"], 1);
  EXPECT_EQ(appraise(soup(9), "B36/S23", 5)["taken_by"], 9);
  EXPECT_EQ(appraise(soup(30), "B3/S23", 0)["rank"], 24);
  EXPECT_EQ(appraise(soup(30, 8), "B3/S23", 0)["code"], "bad_board");

  const std::uint64_t lifespan = lab::find_fate(soup(30), {}, 100'000).cycle.value().lifespan;
  const Json promised = appraise(soup(30), "B3/S23", lifespan);
  EXPECT_EQ(node.json(fmt::format("/v1/rank?lifespan={}", lifespan)),
            ledger::object("rank", promised["rank"], "ranked", 23));
  // A new start comes after the acorn, which lives as long, and before the two that are empty at once.
  EXPECT_EQ(node.json("/v1/rank?lifespan=70&max_cells=12"), ledger::object("rank", 2, "ranked", 3));
  ann.play(node, {spawning(soup(30))});
  EXPECT_EQ(appraise(turned(soup(30)), "B3/S23", 0)["copy_of"], 25);
  ASSERT_TRUE(is_scored(node));
  EXPECT_EQ(node.json("/v1/games/25/rank")["rank"], promised["rank"]);
}

TEST_F(Contest, ScoresAreTheSameOnAReplicaAndComeBackAfterAnyLoss) {
  const std::string truth = contest_on(node);
  const Node replica({"--follow", node.url()});
  EXPECT_TRUE(eventually([&] { return contest_on(replica) == truth; }));
  node.restart();
  EXPECT_EQ(contest_on(node), truth);

  const std::string file = node.data() + "/scores.db";
  Node other;
  Player(3, other).play(other, calls_from("evolve 0"));
  ASSERT_TRUE(is_scored(other));
  other.stop();
  const std::vector<std::function<void()>> accidents{
      [&] { fs::remove(file); }, [&] { write(file, std::string(8192, 'x')); },
      [&] { ledger::Database(file, ledger::Database::Mode::read_write).execute("DROP TABLE places"); },
      [&] { fs::copy_file(other.data() + "/scores.db", file, fs::copy_options::overwrite_existing); }};
  for (const auto& accident : accidents) {
    node.stop();
    accident();
    node.restart();
    EXPECT_TRUE(eventually([&] { return contest_on(node) == truth; }));
    EXPECT_EQ(node.get("/healthz").status, 200);
  }
  node.restart({"--read-only"});
  EXPECT_TRUE(eventually([&] { return contest_on(node) == truth; }));
}

TEST(Scores, MovesGoOnWithoutThem) {
  const TempFolder folder;
  fs::create_directories(folder / "data/scores.db");
  Node node({}, folder / "data");
  Player(1, node).play(node, calls_from("evolve 0"));
  EXPECT_EQ(node.json("/v1/games/0")["fate"], nullptr);
  EXPECT_EQ(node.get("/v1/games?sort=lifespan").status, 503);
  fs::remove(folder / "data/scores.db");
  EXPECT_TRUE(is_scored(node));
  EXPECT_THAT(node.stop().err, HasSubstr("cannot score for now"));
}

TEST(Scores, GamesThatDoNotSettleHoldUpNoOther) {
  const Node node({"--dim", "250", "--spawn-cost", "0"});
  Player player(1, node);
  player.play(node, {spawning(soup(0, 250), "B2/S")});
  ASSERT_TRUE(is_scored(node));
  EXPECT_EQ(node.json("/v1/games?sort=unsettled&rule=B2/S")["games"][0]["fate"]["max_steps"], 100'000);

  constexpr std::uint64_t flood = 60;
  for (std::uint64_t i = 1; i <= flood; ++i) player.play(node, {spawning(soup(i, 250), "B2/S")});
  player.play(node, {spawning(soup(flood + 1, 250))});
  ASSERT_TRUE(eventually([&] { return !node.json("/v1/games/62")["fate"].is_null(); }));
  EXPECT_GT(node.json("/v1/games/62")["fate"]["lifespan"], 1000);
  EXPECT_GT(node.json("/v1/ledger")["unscored"], flood / 2);
}

TEST(Scores, LongSearchesTakeTurnsWithinTheirBudget) {
  using namespace std::chrono_literals;
  node::CpuBudget budget(10);
  const node::Clock::time_point start = node::Clock::now();
  EXPECT_EQ(budget.spend(300ms, start), 0ms);
  EXPECT_EQ(budget.spend(2ms, start), 20ms);
  EXPECT_EQ(budget.spend(2ms, start), 40ms);
  EXPECT_EQ(budget.spend(2ms, start + 50ms), 10ms);
  // A day without work saves no more than a moment does.
  EXPECT_EQ(budget.spend(301ms, start + 24h), 10ms);
}

TEST(Scores, NoFloodTakesEveryTurn) {
  struct Entry {
    std::uint64_t owner;
    std::uint64_t rule;
  };
  const std::uint64_t life = node::rule_key({});
  // Each flood gives the owner and the rule of its game number i. Then comes another player's game.
  const std::vector<std::pair<Entry (*)(std::uint64_t), Entry>> floods{
      {[](std::uint64_t /*i*/) { return Entry{1, 4}; }, {2, 4}},
      {[](std::uint64_t i) { return Entry{1, i}; }, {2, 150}},
      {[](std::uint64_t i) { return Entry{i, 4}; }, {200, 5}},
      {[](std::uint64_t i) { return Entry{i, i}; }, {200, life}},
      {[](std::uint64_t /*i*/) { return Entry{1, node::rule_key({})}; }, {2, life}}};
  for (const auto& [flood, other] : floods) {
    const TempFolder folder;
    node::ScoreWriter writer(folder / "scores.db");
    constexpr std::uint64_t last = 100;
    for (std::uint64_t game = 0; game <= last; ++game) {
      const Entry entry = game == last ? other : flood(game);
      writer.waiting().add({.order = {game, game}, .rule = entry.rule, .owner = account_from(entry.owner)},
                           1);
    }
    std::vector<std::uint64_t> order;
    while (const auto game = writer.waiting().next_in(1)) {
      ASSERT_TRUE(writer.waiting().remove(*game, 1));
      order.push_back(*game);
    }
    ASSERT_EQ(order.size(), last + 1);
    EXPECT_THAT(std::span(order).first(5), testing::Contains(last)) << other.owner << " " << other.rule;
  }
}

TEST(Scores, GamesOfRelease1GetTheirs) {
  const TempFolder folder;
  fs::copy(source_folder() / "tests/fixtures/release-1/data", folder / "data", fs::copy_options::recursive);
  const Node node({}, folder / "data");
  ASSERT_TRUE(is_scored(node));
  EXPECT_EQ(node.json("/v1/games/1")["fate"]["kind"], "ship");
  EXPECT_TRUE(eventually([&] { return !node.json("/v1/players?sort=lives")["players"].empty(); }));
}

}  // namespace
