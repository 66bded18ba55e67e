// A shape is the same for a start's copies, and for nothing else.

#include "client/lab/shape.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "contract/life/step.hpp"
#include "contract/rows.hpp"

namespace {

using client::lab::shape_of;
using Move = life::Cell (*)(life::Cell);

life::Board moved(const life::Board& board, Move move) {
  const int side = board.width();
  life::Board image(side, side);
  life::for_each_live_cell(board, [&](life::Cell cell) {
    image.set({(move(cell).x + 2 * side) % side, (move(cell).y + 2 * side) % side});
  });
  return image;
}

constexpr Move shift = [](life::Cell cell) { return life::Cell{cell.x + 1, cell.y}; };
constexpr Move transpose = [](life::Cell cell) { return life::Cell{cell.y, cell.x}; };
constexpr Move mirror = [](life::Cell cell) { return life::Cell{-cell.x, cell.y}; };
constexpr Move sixth_of_a_turn = [](life::Cell cell) { return life::Cell{cell.x - cell.y, cell.x}; };

/// The least of all the boards that the moves lead to.
std::string least_copy(const life::Board& start, const std::vector<Move>& moves) {
  std::set<std::string> seen{contract::pack(start)};
  for (std::vector<life::Board> fresh{start}; !fresh.empty();) {
    const life::Board board = fresh.back();
    fresh.pop_back();
    for (const Move move : moves) {
      if (life::Board image = moved(board, move); seen.insert(contract::pack(image)).second)
        fresh.push_back(image);
    }
  }
  return *seen.begin();
}

life::Board scattered(int side, int cells, std::mt19937& random) {
  life::Board board(side, side);
  for (int i = 0; i < cells; ++i)
    board.set({static_cast<int>(random() % side), static_cast<int>(random() % side)});
  return board;
}

TEST(Shape, IsEqualExactlyWhereASearchFindsACopy) {
  const std::map<std::string, std::vector<Move>> symmetries{{"B3/S23", {shift, transpose, mirror}},
                                                            {"B1/S1V", {shift, transpose, mirror}},
                                                            {"B2/S34H", {shift, transpose, sixth_of_a_turn}}};
  std::mt19937 random(1);
  for (const auto& [spelling, moves] : symmetries) {
    const life::Rule rule = life::parse_protocol_rule(spelling).value();
    const life::Board soup = scattered(8, 30, random);
    for (const Move move : moves)
      ASSERT_EQ(life::step(moved(soup, move), rule), moved(life::step(soup, rule), move));

    std::map<std::string, contract::Hash> shapes;
    std::map<contract::Hash, std::string> copies;
    constexpr std::size_t samples = 200;
    for (std::size_t i = 0; i < samples; ++i) {
      const life::Board board = scattered(6, static_cast<int>(i % 6), random);
      const std::string least = least_copy(board, moves);
      const contract::Hash shape = shape_of(board, rule);
      EXPECT_EQ(shapes.try_emplace(least, shape).first->second, shape) << spelling;
      EXPECT_EQ(copies.try_emplace(shape, least).first->second, least) << spelling;
    }
    EXPECT_GT(shapes.size(), 30U);
    EXPECT_LT(shapes.size(), samples / 2);
  }
}

TEST(Shape, KnowsItsRule) {
  std::mt19937 random(2);
  const life::Board soup = scattered(32, 300, random);
  const life::Rule hexagonal = life::parse_protocol_rule("B2/S34H").value();
  EXPECT_NE(shape_of(soup, {}), shape_of(soup, life::parse_protocol_rule("B36/S23").value()));
  EXPECT_NE(shape_of(soup, hexagonal), shape_of(moved(soup, mirror), hexagonal));
  EXPECT_NE(shape_of(soup, {}), shape_of(moved(soup, sixth_of_a_turn), {}));
}

TEST(Shape, HoldsWhereAllRowsAndColumnsHaveOnePopulation) {
  for (const int side : {9, 64, 250}) {
    life::Board board(side, side);
    for (int i = 0; i < side; ++i) board.set({i < 2 ? 1 - i : i, i});
    const contract::Hash shape = shape_of(board, {});
    for (const Move move : {shift, mirror, shift, transpose, shift}) {
      board = moved(board, move);
      EXPECT_EQ(shape_of(board, {}), shape) << side;
    }
  }
}

}  // namespace
