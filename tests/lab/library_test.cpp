#include <gif_lib.h>
#include <gmock/gmock.h>
#include <png.h>

#include "client/lab/evolution.hpp"
#include "client/lab/outlook.hpp"
#include "client/lab/scan.hpp"
#include "client/lab/suggest.hpp"
#include "client/patterns/place.hpp"
#include "client/patterns/read.hpp"
#include "client/patterns/rules.hpp"
#include "client/patterns/scanning.hpp"
#include "client/patterns/write.hpp"
#include "tests/support/process.hpp"

namespace {

using namespace client::lab;
using namespace client::patterns;
using life::Board;
using testing::HasSubstr;

Board board_of(const std::string& text, const Placement& placement = {}) {
  return place(read_pattern(text, "test"), placement);
}

TEST(Rules, EverySpellingReadsBack) {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto shape = static_cast<life::Neighbourhood>(std::array{4, 6, 8, 12, 24}[i % 5]);
    const std::uint64_t number = random.next() % rule_count(shape);
    const life::Rule rule = numbered_rule(number, shape);
    EXPECT_EQ(rule_number(rule), number);
    EXPECT_EQ(parse_rule(std::to_string(number), shape).rule, rule);
    EXPECT_EQ(parse_rule(spell(rule)).rule, rule);
    EXPECT_EQ(parse_rule(range_spelling(rule)).rule, rule);
    EXPECT_EQ(parse_rule(rule.suits_ledger() ? survival_first_spelling(rule) : spell(rule)).rule, rule);
  }
}

TEST(Writers, WhatIsWrittenReadsBackAsTheSameBoard) {
  const life::Rule rule = parse_rule("R2,C2,S2-3,7,B0,3,NN").rule;
  for (const life::Size size :
       {life::Size{1, 1}, {1, 5}, {5, 1}, {2, 2}, {2, 4}, {32, 32}, {65, 7}, {300, 300}}) {
    for (const double density : {0.0, 0.02, 0.5, 1.0}) {
      const Board board = Soups{.size = size, .density = density}.make(0);
      SCOPED_TRACE(spell(rule, size) + " at " + std::to_string(density));
      for (const Format format : {Format::rle, Format::cells, Format::life106}) {
        const Pattern pattern = read_pattern(write(format, board, rule), "test");
        EXPECT_TRUE(place(pattern) == board) << static_cast<int>(format);
        EXPECT_EQ(pattern.rule, rule);
      }
      for (const Format format : {Format::grid, Format::sheet})
        EXPECT_TRUE(board_of(write(format, board, rule)) == board);
      EXPECT_TRUE(board_of(write(Format::rows, board, rule), {.size = size}) == board);
    }
  }
}

TEST(Placement, FlipsThenTurnsThenMoves) {
  const auto placed = [](Placement placement) {
    placement.size = {4, 3};
    placement.at = {1, 0};
    return write(Format::rows, board_of("3o$o!", placement), {});
  };
  EXPECT_EQ(placed({}), "7 4 0\n");
  EXPECT_EQ(placed({.quarter_turns = 1}), "6 2 2\n");
  EXPECT_EQ(placed({.quarter_turns = 2}), "1 7 0\n");
  EXPECT_EQ(placed({.flip = Flip::left_right}), "7 1 0\n");
  EXPECT_EQ(placed({.flip = Flip::top_bottom}), "4 7 0\n");
  EXPECT_EQ(placed({.quarter_turns = 1, .flip = Flip::left_right}), "2 2 6\n");
  EXPECT_ANY_THROW(board_of("3o$o!", {.at = life::Cell{30, 0}}));
}

TEST(Pictures, APngShowsEachCellInItsColour) {
  const Board board = Soups{.size = {9, 5}}.make(0);
  const std::string png = to_png(board, {.scale = 10, .marked = {{8, 4}}});
  png_image image{.version = PNG_IMAGE_VERSION};
  ASSERT_TRUE(png_image_begin_read_from_memory(&image, png.data(), png.size()));
  image.format = PNG_FORMAT_RGB;
  std::vector<std::array<std::uint8_t, 3>> pixels(std::size_t{90} * 50);
  ASSERT_EQ(image.width * image.height, pixels.size());
  ASSERT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  for (int cell = 0; cell < 45; ++cell) {
    const auto [red, green, blue] = pixels[(cell / 9 * 10 + 5) * 90 + cell % 9 * 10 + 5];
    EXPECT_EQ(red > 128, cell == 44);
    EXPECT_EQ(green > 128, cell == 44 || board.alive({cell % 9, cell / 9}));
  }
}

TEST(Pictures, AGifOfOneCellEndsBlank) {
  const support::TempFolder folder;
  support::run({support::program("lifeledger"), "run", "-", "--steps", "1", "--output", folder / "a.gif"},
               {.input = "o!"});
  GifFileType* const gif = DGifOpenFileName((folder / "a.gif").c_str(), nullptr);
  ASSERT_NE(gif, nullptr);
  ASSERT_EQ(DGifSlurp(gif), GIF_OK);
  ASSERT_EQ(gif->ImageCount, 2);
  const int area = gif->SWidth * gif->SHeight;
  const auto blank = [&](const SavedImage& frame) {
    return std::count(frame.RasterBits, frame.RasterBits + area, 0);
  };
  EXPECT_EQ(blank(gif->SavedImages[0]), area - 18 * 18);
  EXPECT_EQ(blank(gif->SavedImages[1]), area);
  DGifCloseFile(gif, nullptr);
}

TEST(Pictures, AnSvgHasRunsOfCellsAndKeepsItsTitleAsText) {
  const std::string svg = to_svg(board_of("6 0 1"), {.title = "<b>&"});
  EXPECT_THAT(svg, HasSubstr("d=\"M0 0h2v1h-2zM2 2h1v1h-1z\""));
  EXPECT_THAT(svg, HasSubstr("<title>&lt;b&gt;&amp;</title>"));
}

TEST(Drawing, ShrinksToFitAndShowsMarksWithoutColour) {
  EXPECT_EQ(draw(board_of("2 1"), {.marked = {{1, 1}}}), "    0\n  0 ██·\n  1 · <>\n");
  EXPECT_EQ(draw(board_of("2 1"), {.columns = 4}), "┌──┐\n│▀▄│\n└──┘\n");
  EXPECT_EQ(draw(board_of("2 1"), {.columns = 3}), "┌─┐\n│⠑│\n└─┘\n");
  EXPECT_THAT(draw(board_of("2 1"), {.marked = {{1, 1}}, .columns = 3}), HasSubstr("◆"));
  EXPECT_THAT(draw(board_of("2 1"), {.colour = true, .marked = {{1, 1}}}), HasSubstr("33m<>"));
}

TEST(Soups, HaveTheirDensityAndStayInTheirPatch) {
  EXPECT_NEAR(static_cast<double>(Soups{.size = {500, 500}, .density = 0.3}.make(0).population()), 75'000,
              1000);
  EXPECT_EQ(write(Format::rows, Soups{.size = {5, 4}, .patch = life::Size{3, 2}, .density = 1}.make(0), {}),
            "0 14 14 0\n");
  EXPECT_FALSE(Soups{.seed = 1}.make(2) == Soups{.seed = 2}.make(1));
}

TEST(Evolve, ThreadsOnALargeBoardChangeNothing) {
  for (const char* text : {"Life", "R2,C2,S7-12,B0,8-11,NM"}) {
    const life::Rule rule = parse_rule(text).rule;
    const Board start = Soups{.size = {4161, 1101}}.make(0);
    client::lab::Evolution alone(start, rule);
    alone.advance(70);
    EXPECT_TRUE(evolve(start, rule, 70, {.threads = 3}) == alone.board()) << text;
  }
}

TEST(Evolve, SkipsWholeCycles) {
  const Board ship = board_of("bo$2bo$3o!", {.size = life::Size{8, 6}});
  EXPECT_TRUE(evolve(ship, {}, 96'000'000'000'000 + 5) == evolve(ship, {}, 5));
}

TEST(Search, GivesTheTrueBestAtAnyThreadCount) {
  const Soups soups{.patch = life::Size{4, 4}, .seed = 9};
  const RankingOptions options{.limit = 300, .places = 3};
  const Ranking ranking = search(soups, 4500, options, {.threads = 1});
  EXPECT_TRUE(search(soups, 4500, options, {.threads = 3}) == ranking);

  std::uint64_t generations = 0;
  std::uint64_t longest = 0;
  for (std::uint64_t i = 0; i < 4500; ++i) {
    const std::uint64_t lifespan =
        client::lab::find_fate(soups.make(i), {}, 300).cycle.value_or(client::lab::Cycle{}).lifespan;
    generations += lifespan;
    longest = std::max(longest, lifespan);
  }
  EXPECT_EQ(ranking.tried, 4500);
  EXPECT_EQ(ranking.generations, generations);
  EXPECT_EQ(ranking.best.at(0).cycle.lifespan, longest);
}

TEST(Suggest, FindsTheCellThatKeepsTheAcornActiveLongest) {
  const Board acorn = board_of("bo$3bo$2o2b3o!");
  std::uint64_t longest = 0;
  for (int cell = 0; cell < 1024; ++cell) {
    Board revived = acorn;
    revived.set({cell % 32, cell / 32});
    longest = std::max(longest, client::lab::find_fate(revived, {}, 100'000).cycle->lifespan);
  }
  const std::vector<Suggestion> best = suggest_cells(acorn, 70, {.limit = 100'000, .places = 5}, {});
  ASSERT_EQ(best.size(), 5);
  EXPECT_GT(longest, 70);
  EXPECT_EQ(best[0].cycle->lifespan, longest);
  EXPECT_FALSE(suggest_cells(acorn, 70, {.limit = 200, .places = 1}, {}).at(0).cycle);
  for (const Suggestion& each : suggest_cells(acorn, 70, {.limit = 100'000, .places = 1024}, {}))
    EXPECT_GE(each.cycle->lifespan, 120);
}

TEST(Suggest, OffersTheCheapestShapeWhenNoCellHelps) {
  const RankingOptions options{.limit = 100'000, .places = 1};
  for (const int side : {32, 64}) {
    const Board empty(side, side);
    EXPECT_TRUE(suggest_cells(empty, 0, options, {}).empty());
    EXPECT_EQ(suggest_shape(empty, 0, options, {}).value().cells.size(), 5);
  }
  // Cells that are alive already cost nothing.
  Board block = board_of("2o$2o!");
  const Suggestion shape = suggest_shape(block, 0, options, {}).value();
  EXPECT_LT(shape.cells.size(), 5);
  for (const life::Cell cell : shape.cells) {
    EXPECT_FALSE(block.alive(cell));
    block.set(cell);
  }
  EXPECT_EQ(client::lab::find_fate(block, {}, 100'000).cycle, shape.cycle);
  EXPECT_GE(shape.cycle->lifespan, 50);
}

TEST(Scan, CountsEachKindOfEndingAndTheShipsAmongDebris) {
  // One cell, a block, a glider that misses a block, and the R-pentomino.
  const std::vector<Board> soups{board_of("o!"), board_of("2o$2o!"), board_of("bo14b2o$2bo13b2o$3o!"),
                                 board_of("b2o$2o$bo!")};
  const Census census = take_census(soups, {}, 130);
  EXPECT_EQ(std::tie(census.died, census.settled, census.active, census.ships), std::tuple(1U, 2U, 1U, 1U));
  EXPECT_THAT(to_csv(census), testing::EndsWith(",1 128,1,c/4 diagonal\n"));
  EXPECT_EQ(to_csv(take_census(std::span(soups).first(1), parse_rule("R2,C2,S0,B,NN").rule, 9)),
            "\"R2,C2,S0,B,NN\",2,1,0,1,0,1.0000,0.0,1,0,\n");
}

TEST(Ships, HaveTheirSpeedsInTheUsualNotation) {
  EXPECT_EQ((Ship{4, -2, 0}).speed(), "c/2 orthogonal");
  EXPECT_EQ((Ship{1, 0, 1}).speed(), "c orthogonal");
  EXPECT_EQ((Ship{5, 2, -2}).speed(), "2c/5 diagonal");
  EXPECT_EQ((Ship{6, -1, -2}).speed(), "(2,1)c/6");
}

}  // namespace
