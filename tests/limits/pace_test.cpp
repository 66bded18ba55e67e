// Who gets to evolve Infinite, and when.

#include "node/admission/pace.hpp"

#include <fmt/core.h>

#include <map>

#include "tests/limits/probe.hpp"
#include "tests/support/turns.hpp"

namespace probe {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;
using support::eventually;
using support::Message;
using support::Node;
using support::Player;
using support::turn_given;
using testing::HasSubstr;

/// A pace on a clock of the test's own. Players are written as "a1": address a, account 1.
struct Line {
  explicit Line(milliseconds interval) : pace(interval) {}

  /// Zero if the move is made, and otherwise the wait that is asked for.
  milliseconds ask(const std::string& who) {
    node::IpAddress address;
    address.bytes[0] = static_cast<std::uint8_t>(who[0]);
    const OrProblem<void> answer = ask(address, Account{contract::sha256({who}).bytes});
    return milliseconds(answer ? 0 : answer.error().retry_after_ms.value());
  }

  OrProblem<void> ask(const node::IpAddress& address, const Account& sender) {
    OrProblem<void> answer = pace.admit({.sender = sender, .calls = {evolve_infinite}}, address, now);
    if (answer) pace.record(now);
    return answer;
  }

  node::Pace pace;
  node::Clock::time_point now = node::Clock::now();
};

TEST(Pace, OneWhoIsAloneWaitsOnlyForThePace) {
  Line line(5s);
  EXPECT_EQ(line.ask("a1"), 0s);
  for (int turn = 0; turn < 3; ++turn) {
    EXPECT_EQ(line.ask("a1"), 5s);
    line.now += 4999ms;
    EXPECT_EQ(line.ask("a1"), 1ms);
    line.now += 1ms;
    EXPECT_EQ(line.ask("a1"), 0s);
  }
  EXPECT_EQ(line.ask("a1"), 5s);
  line.now += 7s;
  EXPECT_EQ(line.ask("a2"), 0s);
}

TEST(Pace, ATurnIsHeldForTwoSecondsAndAMissDropsTheAddress) {
  Line line(5s);
  EXPECT_EQ(line.ask("z1"), 0s);
  EXPECT_EQ(line.ask("a1"), 5s);
  EXPECT_EQ(line.ask("b1"), 10s);
  EXPECT_EQ(line.ask("c1"), 15s);
  EXPECT_EQ(line.ask("b2"), 20s);
  line.now += 5s + 1999ms;
  EXPECT_EQ(line.ask("c1"), 8001ms);
  EXPECT_EQ(line.ask("a1"), 0s);

  line.now += 5s + 2s;
  EXPECT_EQ(line.ask("c1"), 3s);
  EXPECT_EQ(line.ask("d1"), 8s);
  EXPECT_EQ(line.ask("b2"), 13s);
}

TEST(Pace, AskingMoreOftenOrWithMoreKeysGainsNothing) {
  for (const milliseconds interval : {400ms, 2000ms, 5000ms}) {
    Line line(interval);
    std::map<std::string, int> turns;
    // These two wait as they are told, over a link that takes 300 ms, so they are back in line within a pace.
    std::map<std::string, node::Clock::time_point> people{{"p1", line.now}, {"q1", line.now}};
    for (const auto end = line.now + 300 * (interval + 300ms); line.now < end; line.now += 50ms) {
      for (const char* bot : {"b1", "b2", "b3", "b4"}) turns[bot] += line.ask(bot) == 0s ? 1 : 0;
      for (auto& [person, next_try] : people) {
        if (line.now < next_try) continue;
        const milliseconds wait = line.ask(person);
        turns[person] += wait == 0s ? 1 : 0;
        next_try = line.now + wait + 300ms;
      }
    }
    const int bots = turns["b1"] + turns["b2"] + turns["b3"] + turns["b4"];
    EXPECT_GE(bots, 100);
    EXPECT_NEAR(turns["p1"], bots, 2);
    EXPECT_NEAR(turns["q1"], bots, 2);
    EXPECT_NEAR(turns["b1"], turns["b4"], 2);
  }
}

TEST(Pace, TheLineIsBounded) {
  Line line(1s);
  EXPECT_EQ(line.ask("z1"), 0s);
  const auto ask = [&](std::size_t address, std::size_t account) {
    return line
        .ask(node::IpAddress::parse(fmt::format("10.0.{}.{}", address / 256, address % 256)).value(),
             Account{contract::sha256({std::to_string(account)}).bytes})
        .error()
        .detail;
  };
  for (std::size_t i = 0; i < limits::address_accounts_in_line; ++i)
    ASSERT_THAT(ask(0, i), HasSubstr("in line"));
  EXPECT_THAT(ask(0, limits::address_accounts_in_line), HasSubstr("line is full"));
  for (std::size_t i = 1; i < limits::addresses_in_line; ++i) ASSERT_THAT(ask(i, 0), HasSubstr("in line"));
  EXPECT_THAT(ask(limits::addresses_in_line, 0), HasSubstr("line is full"));
  EXPECT_THAT(ask(1, 0), HasSubstr("in line"));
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
