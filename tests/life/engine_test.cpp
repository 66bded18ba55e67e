// Every kernel, on every instruction set that this machine has, against the naive stepper.

#include <gtest/gtest.h>

#include <map>

#include "client/lab/cycle.hpp"
#include "client/lab/evolution.hpp"
#include "client/lab/instruction_set.hpp"
#include "client/lab/soup.hpp"
#include "client/patterns/rules.hpp"
#include "contract/life/step.hpp"
#include "tests/support/naive_life.hpp"

namespace {

using client::lab::Soups;
using client::patterns::spell;
using life::Board;
using life::Rule;

/// Conway's rule, which has a kernel of its own, and for each neighbourhood a rule and its opposite.
std::vector<Rule> rules_for_every_kernel(std::uint64_t seed) {
  client::lab::Random random(seed);
  std::vector<Rule> rules{Rule{}};
  for (const int neighbours : {4, 6, 8, 12, 24}) {
    const auto shape = static_cast<life::Neighbourhood>(neighbours);
    const std::uint64_t count = client::patterns::rule_count(shape);
    const std::uint64_t number = random.next() % count;
    rules.push_back(client::patterns::numbered_rule(number, shape));
    rules.push_back(client::patterns::numbered_rule(count - 1 - number, shape));
  }
  return rules;
}

template <typename Check>
void on_every_instruction_set(Check check) {
  for (const std::string& name : client::lab::instruction_sets()) {
    SCOPED_TRACE(name);
    client::lab::use_instruction_set(name);
    check();
  }
}

TEST(Engine, CanBeHeldToEachInstructionSet) {
  EXPECT_EQ(client::lab::instruction_sets().back(), "scalar");
  for (const std::string& name : client::lab::instruction_sets()) {
    client::lab::use_instruction_set(name);
    EXPECT_EQ(client::lab::instruction_set(), name);
  }
}

void expect_naive_steps(const Board& start, const Rule& rule) {
  SCOPED_TRACE(spell(rule, start.size()));
  const Board first = support::naive_step(start, rule);
  const Board second = support::naive_step(first, rule);
  on_every_instruction_set([&] {
    EXPECT_TRUE(life::step(start, rule) == first);
    client::lab::Evolution evolution(start, rule);
    evolution.advance(2);
    EXPECT_TRUE(evolution.board() == second);
    EXPECT_EQ(evolution.population(), second.population());
    EXPECT_TRUE(evolution.has_same_cells(client::lab::Evolution(second, rule)));
    EXPECT_EQ(evolution.has_same_cells(client::lab::Evolution(first, rule)), first == second);
  });
}

TEST(Engine, MatchesTheNaiveStepperAroundEachWordBoundary) {
  for (const int boundary : {3, 32, 64, 128, 192, 256, 512}) {
    for (int width = boundary - 2; width <= boundary + 2; ++width) {
      const Board start = Soups{.size = {width, boundary < 200 ? 9 : 3}}.make(width);
      for (const Rule& rule : rules_for_every_kernel(width)) expect_naive_steps(start, rule);
    }
  }
}

TEST(Engine, MatchesTheNaiveStepperOnEveryWayToFillTheTiles) {
  for (int side = 1; side <= 33; ++side) {
    // The density rises with the side, so that every count comes up.
    for (const life::Size size : {life::Size{side % 2 == 0 ? 2 : 13, side}, {side, 5}}) {
      const Board start = Soups{.size = size, .density = side / 34.0}.make(side);
      for (const Rule& rule : rules_for_every_kernel(side)) expect_naive_steps(start, rule);
    }
  }
  for (const int height : {62, 63, 64, 65, 66, 127, 128, 129, 191, 192, 193, 200}) {
    const Board start = Soups{.size = {height % 2 == 0 ? 3 : 70, height}}.make(height);
    for (const Rule& rule : rules_for_every_kernel(height)) expect_naive_steps(start, rule);
  }
}

TEST(Engine, ReachesTheLargestSides) {
  expect_naive_steps(Soups{.size = {life::max_side, 2}}.make(0), Rule{});
  expect_naive_steps(Soups{.size = {2, life::max_side}}.make(0), Rule{});
}

/// Remembers every board, which is what the engine may not do.
client::lab::Fate remembered_fate(Board board, const Rule& rule, std::uint64_t limit) {
  std::map<std::vector<std::uint64_t>, std::uint64_t> seen;
  client::lab::Fate fate{.board = board};
  for (std::uint64_t generation = 0; generation <= limit && !fate.cycle; ++generation) {
    const auto [earlier, fresh] = seen.try_emplace({board.words().begin(), board.words().end()}, generation);
    if (!fresh) fate.cycle = {earlier->second, generation - earlier->second};
    if (board.population() > fate.peak_population) fate.peak_generation = generation;
    fate.peak_population = std::max(fate.peak_population, board.population());
    fate.board = board;
    board = life::step(board, rule);
  }
  return fate;
}

void expect_remembered_fates(const std::vector<Board>& starts, const Rule& rule, std::uint64_t limit) {
  SCOPED_TRACE(spell(rule) + " up to " + std::to_string(limit));
  std::vector<client::lab::Fate> expected;
  for (const Board& start : starts) {
    const client::lab::Fate& wanted = expected.emplace_back(remembered_fate(start, rule, limit));
    const client::lab::Fate fate = client::lab::find_fate(start, rule, limit);
    EXPECT_EQ(fate.cycle, wanted.cycle);
    EXPECT_TRUE(fate.board == wanted.board);
    EXPECT_EQ(fate.peak_population, wanted.peak_population);
    EXPECT_EQ(fate.peak_generation, wanted.peak_generation);
  }
  on_every_instruction_set([&] {
    const std::vector<client::lab::Outcome> outcomes = client::lab::find_outcomes(starts, rule, limit);
    ASSERT_EQ(outcomes.size(), starts.size());
    for (std::size_t i = 0; i < starts.size(); ++i) {
      EXPECT_EQ(outcomes[i].cycle, expected[i].cycle) << i;
      EXPECT_TRUE(outcomes[i].board == expected[i].board) << i;
    }
  });
}

std::vector<Board> first_soups(const Soups& soups, std::size_t count) {
  std::vector<Board> boards;
  while (boards.size() < count) boards.push_back(soups.make(boards.size()));
  return boards;
}

TEST(Cycles, AreExactInLanesAndAlone) {
  expect_remembered_fates(first_soups({}, 40), Rule{}, 5000);
  expect_remembered_fates(first_soups({.size = {7, 5}}, 20), Rule{}, 5000);
  for (const Rule& rule : rules_for_every_kernel(1)) expect_remembered_fates(first_soups({}, 17), rule, 20);
  // Linear rules have long periods.
  expect_remembered_fates(first_soups({}, 3), client::patterns::parse_rule("Fredkin").rule, 100);
}

TEST(Cycles, CountAsSettledExactlyWhenTheRepeatIsWithinTheLimit) {
  // Patches this small give dying cells, still lifes, blinkers and gliders, which return after 128.
  const std::vector<Board> starts = first_soups({.patch = life::Size{3, 3}}, 150);
  for (const std::uint64_t limit : {1, 2, 3, 4, 5, 16, 127, 128, 129, 131}) {
    expect_remembered_fates(starts, Rule{}, limit);
  }
  EXPECT_TRUE(std::ranges::any_of(
      client::lab::find_outcomes(starts, Rule{}, 131), [](const client::lab::Outcome& outcome) {
        return outcome.cycle && outcome.cycle->period == 128 && outcome.cycle->lifespan > 0;
      }));
}

}  // namespace
