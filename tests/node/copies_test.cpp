// Who found a start: a real node against the rules, written as plainly as they can be.

#include <gmock/gmock.h>

#include <random>

#include <fmt/format.h>
#include "client/lab/contest.hpp"
#include "client/lab/search.hpp"
#include "client/lab/shape.hpp"
#include "contract/life/step.hpp"
#include "tests/node/contest.hpp"
#include "tests/support/model.hpp"

namespace copies {
namespace {

namespace lab = client::lab;
using ledger::Json;
using namespace support;

struct Found {
  std::uint64_t game = 0;
  std::uint64_t found = 0;
  life::Board start;
  Json owner;
  ledger::Hash shape = lab::shape_of(start, {});
  lab::Cycle cycle = lab::find_fate(start, {}, 100'000).cycle.value();
  std::vector<int> activities = activities_of(start, cycle.lifespan);

  static std::vector<int> activities_of(const life::Board& start, std::uint64_t lifespan) {
    std::vector<life::Board> boards{start};
    while (boards.size() < lifespan + 2) boards.push_back(life::step(boards.back(), {}));
    std::vector<int> activities(lifespan);
    for (std::size_t t = 0; t < lifespan; ++t) {
      for (int y = 0; y < 32; ++y)
        activities[t] += std::popcount(boards[t].row(y)[0] ^ boards[t + 2].row(y)[0]);
    }
    return activities;
  }

  /// It is 0 if there is none.
  [[nodiscard]] std::size_t test_length() const {
    std::size_t greatest = 0;
    for (std::size_t power = 32; power < cycle.lifespan; power *= 2) {
      for (const std::size_t length : {power, power * 3 / 2}) {
        if (4 * length <= 3 * cycle.lifespan) greatest = length;
      }
    }
    return greatest;
  }

  [[nodiscard]] bool is_like(const Found& other) const {
    const std::size_t length = test_length();
    return shape == other.shape ||
           (length > 0 && length <= other.activities.size() &&
            std::ranges::equal(std::span(activities).last(length), std::span(other.activities).last(length)));
  }
};

/// Requires the games to be in order of finding.
Json copy_of(const std::vector<Found>& games, const Found& game, std::uint64_t max_cells = 1024) {
  for (const Found& other : games) {
    if (other.game == game.game) break;
    if (other.start.population() <= max_cells && game.is_like(other)) return other.game;
  }
  return nullptr;
}

std::vector<Found> ranked(const std::vector<Found>& games, std::uint64_t max_cells,
                          std::uint64_t lab::Cycle::* score = &lab::Cycle::lifespan) {
  std::vector<Found> ranking;
  std::ranges::copy_if(games, std::back_inserter(ranking), [&](const Found& game) {
    return game.start.population() <= max_cells && copy_of(games, game, max_cells).is_null();
  });
  std::ranges::stable_sort(ranking, std::greater(), [&](const Found& game) { return game.cycle.*score; });
  return ranking;
}

std::vector<Json> numbers_of(const std::vector<Found>& games) {
  return ledger::array_of(games, [](const Found& game) { return Json(game.game); });
}

void expect_scored_as(const std::vector<Found>& games, const Node& node) {
  ASSERT_TRUE(eventually([&] { return node.json("/v1/ledger")["games"] == games.size(); }));
  ASSERT_TRUE(is_scored(node));
  for (const Found& game : games) {
    const Json shown = node.json(fmt::format("/v1/games/{}", game.game));
    EXPECT_EQ(shown["found"], game.found) << game.game;
    EXPECT_EQ(shown["copy_of"], copy_of(games, game)) << game.game;
  }
  for (const std::uint64_t max_cells : lab::class_max_cells) {
    const std::vector<Found> ranking = ranked(games, max_cells);
    EXPECT_EQ(listed(node, fmt::format("/v1/games?sort=lifespan&max_cells={}", max_cells)),
              numbers_of(ranking));
    for (std::size_t i = 0; i < ranking.size(); ++i) {
      EXPECT_THAT(node.json(fmt::format("/v1/games/{}/rank", ranking[i].game))["classes"],
                  testing::Contains(ledger::object("copy_of", nullptr, "rank", i + 1, "ranked",
                                                   ranking.size(), "max_cells", max_cells)));
    }
  }
  const std::vector<Found> originals = ranked(games, 1024);
  EXPECT_EQ(listed(node, "/v1/games?sort=lifespan"), numbers_of(originals));
  EXPECT_EQ(listed(node, "/v1/games?sort=period"), numbers_of(ranked(games, 1024, &lab::Cycle::period)));
  std::vector<Found> unplayed = games;
  std::erase_if(unplayed, [&](const Found& game) { return !copy_of(games, game).is_null(); });
  EXPECT_EQ(listed(node, "/v1/games?sort=generations"), numbers_of(unplayed));
  EXPECT_EQ(listed(node, "/v1/rules?", "games"), std::vector<Json>{originals.size()});

  std::vector<Json> bests;
  std::set<Json> owners{nullptr};
  for (const Found& game : originals) {
    if (owners.insert(game.owner).second)
      bests.push_back(ledger::object("game", game.game, "name", nullptr, "lifespan", game.cycle.lifespan));
  }
  EXPECT_EQ(listed(node, "/v1/players?sort=best", "best"), bests);
}

/// Long-lived starts of all sizes, each with some of its relatives. Some need a long stage of the search, and
/// their later generations do not, so the node does not judge them in order.
std::vector<life::Board> families() {
  std::vector<life::Board> starts;
  for (const int side : {4, 8, 32}) {
    const lab::Soups soups{.patch = life::Size{side, side}, .seed = 3};
    for (const lab::RankedStart& best : lab::search(soups, 2000, {{}, 100'000, 2}, {}).best) {
      life::Board start = soups.make(best.index);
      starts.push_back(turned(start));
      const std::uint64_t lifespan = best.cycle.lifespan;
      const std::set<std::uint64_t> generations{
          0, 1, 9, lifespan / 3, lifespan - 60, lifespan - 43, lifespan - 42};
      for (std::uint64_t generation = 0; generation < lifespan; ++generation, start = life::step(start, {})) {
        if (generations.contains(generation)) starts.push_back(start);
      }
    }
  }
  return starts;
}

class Copies : public testing::TestWithParam<unsigned> {};

TEST_P(Copies, AreTheSameWhateverTheOrderOfClaimsSpawnsAndScoring) {
  Node node({"--spawn-cost", "0"});
  const Node replica({"--follow", node.url()});
  std::vector<Player> players{{1, node}, {2, node}, {3, node}};
  std::mt19937 random(GetParam());
  std::vector<life::Board> starts = families();
  std::ranges::shuffle(starts, random);

  // Half are claimed, two in each entry, and then all are spawned in another order.
  struct Plan {
    Player* player;
    contract::Spawn spawn;
    std::optional<std::uint64_t> claimed;
  };
  std::vector<Plan> plans;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    plans.push_back({&players[i / 4 % 3], {{}, contract::rows_of(starts[i])}});
    if (i % 4 != 3) continue;
    const std::span pair = std::span(plans).last(2);
    std::vector<ledger::Call> claims;
    for (Plan& plan : pair) {
      plan.spawn.salt = contract::Salt{};
      claims.emplace_back(contract::Claim{naive_claim(plan.player->account(), plan.spawn)});
    }
    pair[0].claimed = pair[1].claimed = pair[0].player->play(node, claims).index;
  }
  std::ranges::shuffle(plans, random);
  const auto acorn = ledger::rows_from_json(node.json("/v1/games/0")["rows"]).value();
  std::vector<Found> games{{0, 0, contract::board_of(acorn, 32).value()}};
  for (const Plan& plan : plans) {
    const std::uint64_t entry = plan.player->play(node, {plan.spawn}).index;
    games.push_back({games.size(), plan.claimed.value_or(entry),
                     contract::board_of(plan.spawn.rows, 32).value(), plan.player->account().hex()});
  }
  std::ranges::stable_sort(games, {}, &Found::found);

  EXPECT_TRUE(std::ranges::any_of(games, [](const Found& game) { return game.cycle.lifespan > 2000; }));
  EXPECT_TRUE(
      std::ranges::any_of(games, [&](const Found& game) { return copy_of(games, game) > game.game; }));
  expect_scored_as(games, node);
  expect_scored_as(games, replica);
  node.stop();
  std::filesystem::remove(node.data() + "/scores.db");
  node.restart();
  expect_scored_as(games, node);
}

INSTANTIATE_TEST_SUITE_P(Seed, Copies, testing::Values(1, 2, 3));

TEST(Appraisal, FindsAnEndingAmongTheGamesFoundBeforeTheClaim) {
  const Node node({"--spawn-cost", "0"});
  const std::uint64_t entry = Player(1, node).play(node, {spawning(soup(1))}).index;
  ASSERT_TRUE(is_scored(node));
  const auto appraise = [&](const life::Board& start, std::uint64_t found) {
    const Found game{.start = start};
    const std::string text =
        fmt::format("B3/S23 {}", fmt::join(std::span(game.activities).last(game.test_length()), " "));
    const Json question = ledger::object("rows", ledger::to_json(start), "lifespan", game.cycle.lifespan,
                                         "ending", contract::sha256({text}).hex(), "found", found);
    const Json answer = parsed(node.post("/v1/appraise", ledger::dump(question)).body);
    return ledger::dump(std::vector<Json>{answer["taken_by"], answer["copy_of"], answer["rank"]});
  };
  const life::Board next = life::step(soup(1), {});
  EXPECT_EQ(appraise(next, entry + 1), "[null,1,null]");
  EXPECT_EQ(appraise(soup(1), entry + 1), "[1,1,null]");
  // Whoever claimed the start first outranks the game that took it.
  EXPECT_EQ(appraise(soup(1), entry - 1), "[1,null,1]");
  EXPECT_EQ(appraise(turned(soup(1)), entry - 1), "[null,null,1]");
}

}  // namespace
}  // namespace copies
