// How a bot follows one game, and reads what it has missed.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/node/replies.hpp"
#include "tests/support/node.hpp"
#include "tests/support/socket.hpp"

namespace {

using testing::ElementsAre;
using namespace support;

/// Of 600 entries, only 1, 2, 300 and 599 have an event in game 0.
struct CatchUp : testing::Test {
  CatchUp() {
    std::vector<std::string> bodies(600);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const bool is_ours = i == 0 || i == 1 || i == 299 || i == 598;
      bodies[i] = body_of(player.next(calls_from(is_ours ? "evolve infinite; evolve 0" : "evolve infinite")));
    }
    EXPECT_EQ(node.post("/v1/transactions/batch", batch_of(bodies)).status, 200);
  }

  [[nodiscard]] std::vector<int> indexes(const std::string& query) const {
    std::vector<int> found;
    for (std::string cursor;;) {
      const ledger::Json page = node.json(fmt::format("/v1/entries?limit=2&{}{}", query, cursor));
      for (const ledger::Json& entry : page["entries"]) found.push_back(entry["index"].get<int>());
      if (page["next"].is_null()) return found;
      cursor = "&cursor=" + page["next"].dump();
    }
  }

  Node node;
  Player player{1, node};
};

TEST_F(CatchUp, EntriesComeOldestFirstFromAnIndex) {
  EXPECT_THAT(indexes("from=596"), ElementsAre(596, 597, 598, 599, 600));
  EXPECT_THAT(indexes("from=601"), ElementsAre());
  EXPECT_THAT(indexes("from=2&game=0"), ElementsAre(2, 300, 599));
  EXPECT_EQ(node.json("/v1/entries?from=0")["entries"][0]["index"], 1);
}

TEST_F(CatchUp, TheStreamFollowsOneGame) {
  Socket viewer(node.port());
  viewer.send("GET /v1/events?game=0&after=1 HTTP/1.1\r\nHost: node\r\n\r\n");
  const auto next_id = [&] {
    viewer.read_through("id: ");
    return std::stoi(viewer.read_through("\n"));
  };
  for (const int index : {2, 300, 599}) EXPECT_EQ(next_id(), index);
  player.play(node, calls_from("evolve infinite"));
  player.play(node, calls_from("evolve 0"));
  EXPECT_EQ(next_id(), 602);
  EXPECT_EQ(node.get("/v1/events?game=1").status, 404);
}

}  // namespace
