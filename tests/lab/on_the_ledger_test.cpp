// The lab's share of the commands that talk to a node.

#include <gmock/gmock.h>

#include <iterator>
#include <sstream>

#include "tests/support/node.hpp"

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class OnTheLedger : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(lifeledger({"keygen"}).status, 0); }

  support::Finished lifeledger(std::vector<std::string> arguments, const std::string& input = "") {
    arguments.insert(arguments.begin(), support::program("lifeledger"));
    std::vector<std::string> environment{"LIFELEDGER_NODE=" + node_.url()};
    for (const char* name : {"HOME=", "XDG_DATA_HOME=", "XDG_STATE_HOME="})
      environment.push_back(name + home_.path().string());
    return support::run(arguments, {.input = input, .environment = environment});
  }

  support::TempFolder home_;
  support::Node node_{{"--spawn-cost", "0"}};
};

TEST_F(OnTheLedger, SpawnPlacesAPatternAndTellsItsFate) {
  const support::Finished spawned =
      lifeledger({"spawn", "-", "--at", "0,29", "--rotate", "180"}, "bo$2bo$3o!");
  EXPECT_EQ(spawned.status, 0);
  EXPECT_THAT(spawned.err, HasSubstr("is a ship that moves (-1,-1)"));
  EXPECT_THAT(lifeledger({"show", "--game", "1", "--format", "rows"}).out, StartsWith("7 4 2 0 "));
}

TEST_F(OnTheLedger, SpawnWarnsOfAPatternThatIsEmptyOrDiesAtOnce) {
  EXPECT_THAT(lifeledger({"spawn", "-"}, "b!").err, HasSubstr("Warning: this pattern is empty"));
  EXPECT_THAT(lifeledger({"spawn", "-"}, "2o!").err,
              HasSubstr("Warning: this pattern dies after 1 generation"));
}

TEST_F(OnTheLedger, SpawnSaysHowItReadTheRowsAndWarnsIfOneIsLost) {
  std::string rows = "2\n1,025\n7\n";
  for (int i = 0; i < 28; ++i) rows += "0\n";
  EXPECT_THAT(lifeledger({"spawn", "-", "--dry-run"}, rows).err, HasSubstr("has 32 rows, and not 31"));
  EXPECT_THAT(lifeledger({"spawn", "-"}, rows + "0").err,
              AllOf(HasSubstr("as 32 row integers with thousands separators"),
                    testing::Not(HasSubstr("has 32 rows"))));
  EXPECT_THAT(lifeledger({"show", "--game", "1", "--format", "rows"}).out, StartsWith("2 1025 7 0 "));
}

TEST_F(OnTheLedger, SpawnTakesWhatSearchFinds) {
  const std::string found = lifeledger({"search", "--soups", "50", "--rule", "HighLife"}).out;
  ASSERT_THAT(found, HasSubstr("rule = B36/S23"));
  EXPECT_EQ(lifeledger({"spawn", "-"}, found).status, 0);
  EXPECT_EQ(lifeledger({"show", "--game", "1", "--format", "rle"}).out, found.substr(found.find("#CXRLE")));
}

TEST_F(OnTheLedger, GiveLifePlacesAShapeAndSkipsLiveCells) {
  ASSERT_EQ(lifeledger({"evolve", "--times", "4"}).status, 0);
  ASSERT_EQ(lifeledger({"give-life", "1", "31"}).status, 0);
  const std::vector<std::string> block{"give-life", "--pattern", "xs4_33", "--at", "0,30"};
  EXPECT_THAT(lifeledger(block).err, HasSubstr("Skipping 1 cell"));
  EXPECT_THAT(lifeledger({"show", "--format", "rows"}).out, StartsWith("3 3 0 "));
  EXPECT_EQ(lifeledger(block).status, 1);
}

TEST_F(OnTheLedger, SuggestComparesWithLeavingTheAcornAlone) {
  EXPECT_THAT(lifeledger({"give-life", "--suggest"}).out,
              AllOf(HasSubstr("settles after 70 generations"), HasSubstr("lifeledger give-life ")));
  EXPECT_THAT(lifeledger({"give-life", "--suggest", "--json"}).out,
              StartsWith(R"({"left_alone":{"lifespan":70,"period":2},"suggestions":[{"row":)"));
}

TEST_F(OnTheLedger, SuggestTriesMirrorImages) {
  ASSERT_EQ(lifeledger({"evolve", "--times", "80"}).status, 0);
  EXPECT_THAT(lifeledger({"give-life", "--suggest"}).out,
              HasSubstr("for 2 tokens. The board then settles after 686 generations"));
}

TEST_F(OnTheLedger, SuggestOffersAShapeForAnEmptyBoard) {
  // One cell makes the acorn die out.
  ASSERT_EQ(lifeledger({"evolve"}).status, 0);
  ASSERT_EQ(lifeledger({"give-life", "14,27"}).status, 0);
  ASSERT_EQ(lifeledger({"evolve", "--times", "9"}).status, 0);
  EXPECT_THAT(
      lifeledger({"give-life", "--suggest", "--json"}).out,
      AllOf(HasSubstr(R"("suggestions":[],"shape":{"name":"R-pentomino")"), HasSubstr(R"("tokens":5)")));
  const std::string advice = lifeledger({"give-life", "--suggest"}).out;
  EXPECT_THAT(advice, AllOf(HasSubstr("the board is empty"), HasSubstr("for 5 tokens")));
  std::istringstream command(advice.substr(advice.find("give-life")));
  EXPECT_EQ(lifeledger({std::istream_iterator<std::string>(command), {}}).status, 0);
  EXPECT_THAT(lifeledger({"give-life", "--suggest"}).out, HasSubstr("Left alone, the board settles after"));
}

TEST_F(OnTheLedger, GiveLifeWaitsForThePace) {
  ASSERT_EQ(lifeledger({"evolve", "--times", "70"}).status, 0);
  node_.restart({"--pace", "2"});
  for (const char* place : {"0,0", "31,0"})
    EXPECT_EQ(lifeledger({"give-life", "--pattern", "-", "--at", place}, "32o!").status, 0);
}

TEST_F(OnTheLedger, ShowAnimatesARangeAsRunWould) {
  ASSERT_EQ(lifeledger({"evolve", "--times", "3"}).status, 0);
  const std::string first = lifeledger({"show", "--generation", "1", "--format", "rle"}).out;
  const std::string gif = lifeledger({"show", "--from", "1", "--format", "gif"}).out;
  EXPECT_THAT(gif, StartsWith("GIF89a"));
  EXPECT_TRUE(gif == lifeledger({"run", "-", "--steps", "3", "--format", "gif"}, first).out);
}

}  // namespace
