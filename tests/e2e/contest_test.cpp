// The contest, names and a busy board, from the terminal.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <thread>

#include "tests/e2e/user.hpp"
#include "tests/support/proof_scripts.hpp"
#include "tests/support/sealing.hpp"
#include "tests/support/socket.hpp"

namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using namespace support;

struct Terminal : testing::Test {
  Terminal() { write(ann.path("r.rle"), "b2o$2o$bo!"); }

  void await_scores() const {
    ASSERT_TRUE(eventually([&] { return node.json("/v1/ledger")["unscored"] == 0; }));
  }

  Node node{{"--spawn-cost", "0"}};
  User ann{node.url(), 1};
  User bo{node.url(), 2};
  const std::string to_bo = key_from(2).public_key().hex();
};

TEST_F(Terminal, SpawnTellsTheRankOrTheCopyAndListsShowThem) {
  await_scores();
  EXPECT_THAT(ann.complaint("spawn r.rle --timeout 90", 0), HasSubstr("would rank 1 of 2 under B3/S23"));
  EXPECT_THAT(ann.complaint("spawn r.rle --rotate 90 --at 0,0 --dry-run --no-claim --timeout 90", 0),
              HasSubstr("a copy of game 1"));
  ann.type("spawn r.rle --flip vertical --at 1,1");
  ann.type("evolve --game 0 --times 2");
  ann.type("name Zoë<b>");
  ann.type("name Pento --game 1");
  await_scores();
  await_seal(node);

  EXPECT_THAT(bo.type("games --sort lifespan --rule Life"),
              AllOf(ContainsRegex("\n +1 +1 .* 414 +2  “Pento” by “Zoë<b>”\n +2 +0 .* 70 +2\n$"),
                    Not(HasSubstr("copy"))));
  EXPECT_THAT(bo.type("games"), HasSubstr("a copy of game 1"));
  EXPECT_EQ(at(bo.json("games --sort period --limit 1"), "/games/0/game"), "0");
  EXPECT_TRUE(eventually([&] { return mentions(bo.type("players --sort steps"), "“Zoë<b>”"); }));
  EXPECT_EQ(at(bo.json("players"), "/players/0/best/lifespan"), "414");
  EXPECT_THAT(bo.type("log"), ContainsRegex("“Zoë<b>” spawned game 1 “Pento” under"));
  EXPECT_THAT(ann.type("account"), HasSubstr("name     Zoë<b>\n"));
  EXPECT_THAT(ann.type("statement"), HasSubstr("“Pento”"));
  EXPECT_THAT(ann.type("statement --csv"), Not(HasSubstr("Pento")));
  EXPECT_THAT(bo.complaint("games --sort age", 2), HasSubstr("lifespan"));

  bo.type("evolve");
  EXPECT_THAT(bo.complaint("name Mine --game 1"), HasSubstr("only its owner"));
  EXPECT_THAT(bo.complaint("name a\x1b[2J", 2), HasSubstr("U+001B"));
  EXPECT_THAT(bo.type("fate --game 1"), HasSubstr("score agrees. The node ranks it 1 of 2"));
  EXPECT_EQ(at(bo.json("fate --game 2"), "/node_agrees"), "true");
}

TEST_F(Terminal, ACopyByItsEndingIsStillRankedInItsClass) {
  // Game 1 is generation 20 of the R-pentomino, which has 32 cells.
  bo.type("spawn -", 0, ann.type("run r.rle --size 32x32 --steps 20 --format rle"));
  await_scores();
  EXPECT_THAT(ann.complaint("spawn r.rle --timeout 90", 0),
              AllOf(HasSubstr("a copy of game 1"), HasSubstr("at most 12 cells it would rank 1 of 2"),
                    Not(HasSubstr("at most 50"))));
  await_scores();
  EXPECT_THAT(bo.type("fate --game 2"),
              AllOf(HasSubstr("found in entry 3"), HasSubstr("agrees. It is a copy of game 1"),
                    HasSubstr("at most 12 cells, the node ranks it 1 of 2"),
                    HasSubstr("at most 50 cells, it is a copy of game 1")));
  const ledger::Json fate = bo.json("fate --game 2");
  EXPECT_EQ(at(fate, "/found") + " " + at(fate, "/copy_of") + " " + at(fate, "/classes/0/rank"), "3 1 1");
  EXPECT_EQ(at(bo.json("fate --game 0"), "/found") + at(bo.json("fate --game infinite"), "/found"), "0null");

  EXPECT_THAT(bo.type("games --max-cells 12"), ContainsRegex("\n +1 +2 .*not in this class\n +2 +0 "));
  EXPECT_EQ(at(bo.json("games --max-cells 50 --sort lifespan"), "/games/0/game"), "1");
  EXPECT_THAT(bo.complaint("games --max-cells 13", 2), HasSubstr("12 and 50"));
  EXPECT_THAT(bo.complaint("games --max-cells 12 --sort period", 2), HasSubstr("only by lifespan"));
}

TEST_F(Terminal, FateCatchesAFalseScore) {
  ann.type("spawn r.rle --rule HighLife --at 0,0");
  ann.type("spawn -", 0, ann.type("run r.rle --size 32x32 --steps 20 --format rle"));
  ann.type("spawn r.rle");
  ann.type("spawn r.rle --rotate 90");
  await_scores();
  struct Lie {
    std::string path, from, to, complaint;
  };
  const std::string original = R"("copy_of":2)";
  for (const Lie& lie :
       std::vector<Lie>{{"", R"("lifespan":414)", R"("lifespan":999)", "lifespan as 999"},
                        {"", R"("found":5)", R"("found":6)", "found as 6, and not 5"},
                        {"", original, R"("copy_of":0)", "another shape and another ending"},
                        {"", original, R"("copy_of":1)", "another rule"},
                        {"", original, R"("copy_of":3)", "does not come before it"},
                        {"", original, R"("copy_of":4)", "found in entry 7"},
                        {"/rank", R"("copy_of":null)", original, "not in the class of at most 12 cells"}}) {
    const std::string target = "/v1/games/3" + lie.path;
    const ScriptedServer liar(each_read([&](const Message& request) {
      if (request.target() != target) return relay(node.url(), request);
      return http_reply(200, edited(node.text(target), lie.from, lie.to));
    }));
    EXPECT_THAT(bo.complaint("fate --game 3 --node " + liar.url()),
                AllOf(HasSubstr("score of game 3 is false"), HasSubstr(lie.complaint)));
  }
}

TEST_F(Terminal, LifeIsGivenOnABusyBoardOnlyByChoice) {
  ann.type("evolve --times 3");
  Player bot(3, node);
  const ScriptedServer slow([&](const Message& request) {
    // Each move is overtaken by a step. The second step also brings a chosen cell to life.
    if (request.method() == "POST") {
      const std::uint64_t token = bot.play(node, calls_from("evolve infinite")).events[0].generation;
      if (token == 6) bot.play(node, calls_from("give_life 6 0 5"));
    }
    return relay(node.url(), request);
  });
  const std::string command = "give-life 0 0 0 5 0 9 --node " + slow.url();
  EXPECT_THAT(ann.complaint(command), AllOf(HasSubstr("stale_board"), HasSubstr("--any-board")));
  EXPECT_THAT(ann.complaint(command + " --any-board", 0),
              AllOf(HasSubstr("Row 0, column 5 is alive by now, so token 3 is kept"),
                    HasSubstr("generation 7, 2 after")));
  EXPECT_EQ(at(ann.json("account"), "/lowest_unused_tokens"), "[3]");
}

TEST_F(Terminal, EvolveWaitsItsTurnAgainstABotThatPolls) {
  node.restart({"--pace", "0.2"});
  Player bot(3, node);
  const std::jthread polling([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) std::ignore = bot.attempt(node, calls_from("evolve infinite"));
  });
  const ledger::Json receipts = ann.json("evolve --times 4")["receipts"];
  ASSERT_EQ(receipts.size(), 4U);
  EXPECT_GT(receipts[3]["index"], 4);
}

TEST_F(Terminal, SeveralTokensGoAtOnce) {
  ann.type("evolve --times 160");
  ann.type("give-life 0 0 --token 3");
  const Finished some = run(User::command("send-token 9,2 3-5 4 " + to_bo), ann.launch());
  EXPECT_THAT(some.out, ContainsRegex("sent tokens 2-5 to [0-9a-f]+; sent token 9 to"));
  EXPECT_THAT(some.err, HasSubstr("token 3 has been used"));
  EXPECT_THAT(ann.complaint("send-token 10-100 162 " + to_bo),
              HasSubstr("nothing was sent: token 162 is not yours"));
  EXPECT_EQ(ann.json("send-token 30-100 " + to_bo)["receipts"].size(), 2U);
  ann.type("send-token --count 4 " + to_bo);
  EXPECT_EQ(at(ann.json("account"), "/lowest_unused_tokens/0"), "11");
  EXPECT_THAT(ann.complaint("send-token --count 500 " + to_bo), HasSubstr("you have 80 unused"));
  for (const char* words : {"", "9-2 ", "1-2-3 ", "-5 ", "2-99999 ", "11 --count 1 "})
    ann.type(fmt::format("send-token {}{}", words, to_bo), 2);
  EXPECT_EQ(at(bo.json("account"), "/tokens"), "80");
}

TEST(Scorer, FateAnswersAStreamOnePatternAtATime) {
  const User user("");
  const std::string stream =
      "xq4_153\n#N R\r\nx = 3, y = "
      "3\r\nb2o$2o$\r\n\r\nbo!\r\nnonsense\n.O.\nOOO\n\n{\"rows\":[0,0,14,0,0]}\n#C the end\n";
  std::vector<std::string> answers;
  const std::string out = user.type("fate --stream --size 32x32", 2, stream);
  for (const std::string_view line : ledger::split(ledger::trim(out), '\n')) {
    const ledger::Json answer = ledger::parse_json(line).value();
    answers.push_back(answer.contains("error") ? at(answer, "/error").substr(0, 9) : at(answer, "/lifespan"));
  }
  EXPECT_THAT(answers, testing::ElementsAre("0", "414", "pattern 3", "9", "0"));
  EXPECT_THAT(user.complaint("fate --stream absent", 2), HasSubstr("cannot read absent"));

  // A program that waits for each answer before it writes more.
  const Finished dialogue =
      run({"bash", "-c",
           "coproc lifeledger fate --stream; for p in '3o!' xs4_33; do echo $p >&${COPROC[1]}; "
           "read -r line <&${COPROC[0]}; echo $line; done"},
          user.launch());
  EXPECT_THAT(dialogue.out, ContainsRegex("oscillator.*\n.*still life"));
}

TEST(Scorer, ASearchEndsWhenItsTimeIsUpOrItsSoupsAreTried) {
  const User user("");
  EXPECT_EQ(at(user.json("search --seconds 0.2"), "/interrupted"), "false");
  EXPECT_EQ(at(user.json("search --seconds 3600 --soups 10"), "/soups"), "10");
  user.type("search --seconds 0", 2);
}

}  // namespace
