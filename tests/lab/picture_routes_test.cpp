#include <gmock/gmock.h>

#include "client/patterns/place.hpp"
#include "client/patterns/read.hpp"
#include "client/patterns/write.hpp"
#include "contract/life/step.hpp"
#include "contract/transition.hpp"
#include "tests/support/node.hpp"
#include "tests/support/player.hpp"

namespace {

using namespace client::patterns;
using contract::GameId;

TEST(PictureRoutes, ServeAnyGenerationWithItsRevivedCells) {
  const support::Node node;
  support::Player(1, node).play(node, {contract::Evolve{GameId::infinite}, contract::GiveLife{2, 9, 4}});
  const life::Board acorn = contract::genesis_state(32).games.at(GameId::infinite).board;
  life::Board second = life::step(acorn, {});
  second.set({4, 9});

  const std::string route = "/v1/games/infinite/generations/";
  EXPECT_TRUE(place(read_pattern(node.text(route + "1.rle"), "first")) == acorn);
  EXPECT_TRUE(place(read_pattern(node.text(route + "2.rle"), "second")) == second);
  EXPECT_EQ(node.text(route + "2.png"), to_png(second, {.marked = {{4, 9}}}));
  EXPECT_THAT(node.text(route + "2.svg"), testing::HasSubstr("fill=\"#fbbf24\" d=\"M4 9h1v1h-1z\""));
  EXPECT_EQ(node.text("/v1/games/0/generations/0.png"), to_png(acorn));
  for (const char* missing : {"0.png", "3.rle", "1.gif"})
    EXPECT_EQ(node.get(route + missing).status, 404) << missing;
}

}  // namespace
