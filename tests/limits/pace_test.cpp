// The pace of a running node. line_test.cpp has the order and the times of turns.

#include <fmt/core.h>

#include <thread>

#include "tests/limits/probe.hpp"
#include "tests/support/turns.hpp"

namespace probe {
namespace {

using std::chrono::milliseconds;
using support::eventually;
using support::Message;
using support::Node;
using support::Player;
using support::turn_given;
using testing::HasSubstr;

Message post_from(const Node& node, const std::string& client, const ledger::SignedTransaction& transaction) {
  return support::exchange(node.port(), "POST", "/v1/transactions", from(client), json_text(transaction));
}

TEST(Pace, AWaiterPassesThoseWhoHaveLeft) {
  const Node node({"--pace", "1", "--trusted-proxy", "127.0.0.1"});
  // On a slow machine, some of them find that a turn has come.
  double turns = 0;
  for (int i = 0; i < 30; ++i)
    turns +=
        post_from(node, fmt::format("192.0.2.{}", i), Player(i, node).sign({evolve_infinite})).status() == 200
            ? 1
            : 0;

  // The move after the evolve shows that a batch goes on in order once the node has held it.
  Player waiter(99, node);
  const std::string batch =
      batch_text(std::vector{waiter.next({evolve_infinite}), waiter.next({evolve_creator})});
  Message reply;
  for (int asks = 0; asks < 10 && reply.head.find(" 200 ") == std::string::npos; ++asks) {
    reply = support::exchange(node.port(), "POST", "/v1/transactions/batch", from("198.51.100.1"), batch);
    std::this_thread::sleep_for(milliseconds(ledger::parse_json(reply.body)->value("retry_after_ms", 0)));
  }
  EXPECT_EQ(occurrences(reply.body, R"("duplicate":false)"), 2) << reply.body;
  EXPECT_EQ(node.json("/v1/games/infinite")["generation"], turns + 2);
  EXPECT_EQ(metric(node, "pace_wait_seconds_count"), turns + 1);
  EXPECT_TRUE(eventually([&] { return metric(node, "pace_line_length") == 0; }));
}

TEST(Pace, LimitsTheCellsOfEveryAddress) {
  Node node;
  Player player(1, node);
  for (int i = 0; i < 3; ++i) player.play(node, std::vector(64, evolve_infinite));
  node.restart(
      {"--pace", "3600", "--rate-limit", "0", "--spare", "2001:db8::/32", "--trusted-proxy", "127.0.0.1"});
  const ledger::Json rows = node.json("/v1/games/infinite")["rows"];
  std::vector<Call> dead;
  for (std::uint64_t cell = 0; dead.size() < 190; ++cell) {
    if (rows[cell / 32] == 0) dead.emplace_back(contract::GiveLife{2 + dead.size(), cell / 32, cell % 32});
  }
  const auto cells = [&](int first, int count) {
    return std::vector(dead.begin() + first, dead.begin() + first + count);
  };

  EXPECT_THAT(post_from(node, "127.0.0.1", player.sign(cells(0, 64))),
              is_problem(429, "rate_limited", "never be accepted"));
  const ledger::SignedTransaction first = player.next(cells(0, 60));
  EXPECT_TRUE(node.submit(first));
  EXPECT_TRUE(node.submit(first).value().duplicate);
  EXPECT_TRUE(player.attempt(node, cells(59, 3)).error().is(Code::token_used));
  const ledger::SignedTransaction fits = player.next(cells(60, 3));
  Player ahead = player;
  const std::string batch = batch_text(std::vector{fits, ahead.next(cells(63, 1)), ahead.next(cells(64, 1))});
  const std::string results = node.post("/v1/transactions/batch", batch).body;
  EXPECT_EQ(occurrences(results, R"("duplicate":false)"), 1);
  EXPECT_EQ(occurrences(results, "at most 63 cells in 3600 s"), 2);

  EXPECT_EQ(post_from(node, "2001:db8:0:1::1", player.next(cells(63, 63))).status(), 200);
  const Message refusal = post_from(node, "2001:db8:0:2::1", player.sign(cells(126, 1)));
  EXPECT_THAT(refusal, is_problem(429, "rate_limited", "63 cells"));
  EXPECT_GT(std::stoi(refusal.header("Retry-After")), 3000);
}

TEST(Pace, HoldsBackOnlyNewEvolvesOfInfinite) {
  Node node({"--pace", "3600"});
  Player player(1, node);
  EXPECT_TRUE(player.attempt(node, {evolve_infinite, evolve_infinite})
                  .error()
                  .is(ledger::RequestError::rate_limited));
  EXPECT_TRUE(player.attempt(node, {evolve_infinite, contract::Expect{}}).error().is(Code::stale_board));

  const ledger::SignedTransaction first = player.next({evolve_infinite});
  EXPECT_TRUE(node.submit(first));
  EXPECT_TRUE(node.submit(first).value().duplicate);
  const Message refusal = support::exchange(node.port(), "POST", "/v1/transactions", "",
                                            json_text(Player(2, node).sign({evolve_infinite})));
  EXPECT_THAT(refusal, is_problem(429, "rate_limited", "once in 3600"));
  EXPECT_GT(std::stoi(refusal.header("Retry-After")), 3000);
  EXPECT_THAT(node.text("/v1/ledger"), HasSubstr(R"("pace_ms":3600000)"));
  EXPECT_TRUE(player.attempt(node, {evolve_creator, contract::GiveLife{2, 0, 0}}));

  node.restart({});
  EXPECT_TRUE(player.attempt(node, {evolve_infinite, evolve_infinite}));
}

TEST(Pace, MustBeASensibleTime) {
  const support::TempFolder folder;
  for (const std::string seconds : {"-1", "86401", "nan", "inf", "soon"}) {
    support::Process node({support::program("lifeledgerd"), "--data", folder / "data", "--listen",
                           "127.0.0.1:0", "--pace=" + seconds});
    ASSERT_TRUE(eventually([&] { return !node.running() || !node.out().empty(); }));
    ASSERT_FALSE(node.running()) << seconds;
    EXPECT_EQ(node.wait().status, 2);
    EXPECT_THAT(node.err(), HasSubstr("--pace"));
  }
}

TEST(Pace, TurnsGoRoundTheAddressesThatCanBeBelieved) {
  const Node node(
      {"--pace", "3600", "--rate-limit", "0", "--spare", "127.0.0.2", "--trusted-proxy", "127.0.0.9"});
  Player first(1, node);
  first.play(node, {evolve_infinite});
  EXPECT_EQ(turn_given(node, Player(2, node), "127.0.0.2"), 1);
  EXPECT_EQ(turn_given(node, Player(3, node), "127.0.0.2", "X-Forwarded-For: 192.0.2.1\r\n"), 2);
  EXPECT_EQ(turn_given(node, Player(4, node), "127.0.0.2"), 3);
  EXPECT_EQ(turn_given(node, Player(5, node), "127.0.0.3"), 2);
  EXPECT_EQ(turn_given(node, Player(6, node), "127.0.0.9", "X-Forwarded-For: 192.0.2.1\r\n"), 3);
  EXPECT_EQ(turn_given(node, Player(7, node), "127.0.0.9", "X-Forwarded-For: 192.0.2.2\r\n"), 4);
  EXPECT_EQ(turn_given(node, Player(2, node), "127.0.0.2"), 1);

  // What can never land is told so, and takes no place.
  EXPECT_TRUE(
      node.submit(Player(1, node).sign({evolve_creator, evolve_infinite})).error().is(Code::bad_nonce));
  ledger::Transaction late = first.draft({evolve_infinite});
  late.expires_ms = 1;
  EXPECT_TRUE(node.submit(ledger::sign(late, first.key())).error().is(Code::expired));
  Player impostor = first;
  impostor.use_key(99);
  EXPECT_EQ(support::exchange(node.port(), "POST", "/v1/transactions", "",
                              json_text(impostor.sign({evolve_infinite})))
                .status(),
            422);
  EXPECT_EQ(turn_given(node, Player(8, node), "127.0.0.4"), 5);
  EXPECT_EQ(metric(node, "pace_line_length"), 7);
  EXPECT_GT(metric(node, "pace_line_wait_seconds"), 5 * 3600);
}

TEST(Pace, AReplicaShowsItAndIsOneAddressUnlessItIsTrusted) {
  for (const bool trusted : {false, true}) {
    const Node node({"--pace", "3600", "--trusted-proxy", trusted ? "127.0.0.1" : "192.0.2.1"});
    const Node replica({"--follow", node.url()});
    Player(1, node).play(replica, {evolve_infinite});
    EXPECT_TRUE(eventually([&] { return replica.json("/v1/ledger")["pace_wait_ms"] > 3'000'000; }));
    EXPECT_EQ(replica.json("/v1/ledger")["pace_ms"], 3'600'000);

    EXPECT_EQ(turn_given(replica, Player(2, node), "127.0.0.2"), 1);
    EXPECT_EQ(turn_given(replica, Player(3, node), "127.0.0.3"), 2);
    EXPECT_EQ(turn_given(node, Player(4, node), "127.0.0.4"), trusted ? 3 : 2);
  }
}

}  // namespace
}  // namespace probe
