// The pace's line and its limit on cells, on a clock of the test's own.

#include <fmt/core.h>

#include <map>
#include <random>

#include "node/admission/pace.hpp"
#include "tests/limits/probe.hpp"

namespace probe {
namespace {

using namespace std::chrono_literals;
using node::Pace;
using std::chrono::milliseconds;
using testing::HasSubstr;

std::string numbered_address(std::size_t i) { return fmt::format("10.0.{}.{}", i / 256, i % 256); }

struct PacedNode {
  explicit PacedNode(milliseconds interval) : pace(interval, metrics) {}

  OrProblem<Pace::Verdict> ask(const std::string& address, std::size_t account = 0,
                               std::vector<Call> calls = {evolve_infinite}) {
    return pace.admit(
        {.sender = Account{contract::sha256({std::to_string(account)}).bytes}, .calls = std::move(calls)},
        node::IpAddress::parse(address).value(), clock());
  }

  /// Zero if it is accepted, and otherwise the wait that is asked for.
  milliseconds give_life(const std::string& address, std::size_t cells, int account = 0) {
    const auto answer = ask(address, account, std::vector<Call>(cells, contract::GiveLife{}));
    return milliseconds(answer ? 0 : answer.error().retry_after_ms.value());
  }

  [[nodiscard]] node::Clock::time_point clock() const { return node::Clock::time_point(24h + now); }

  node::Metrics metrics;
  Pace pace;
  milliseconds now{};
};

struct Visitor {
  enum class Timer { exact, on_whole_seconds, at_least_a_second, ignored };

  /// When its next request arrives, if the node answers one now.
  [[nodiscard]] milliseconds next_arrival(milliseconds now, milliseconds retry_after) const {
    const milliseconds asleep_at = now + round_trip / 2;
    milliseconds awake_at = asleep_at + std::min(retry_after, longest_sleep);
    if (timer == Timer::on_whole_seconds) awake_at = std::chrono::ceil<std::chrono::seconds>(awake_at);
    if (timer == Timer::at_least_a_second) awake_at = std::max(awake_at, asleep_at + 1s);
    if (timer == Timer::ignored) awake_at = asleep_at + 20ms;
    return awake_at + round_trip / 2;
  }

  std::string address;
  milliseconds round_trip{};
  Timer timer = Timer::exact;
  /// The web app sleeps for at most 2.5 s.
  milliseconds longest_sleep = 24h;
  milliseconds leaves_at = 24h;
  bool plays_again = false;
  /// When it joined the line, while it is waiting.
  std::optional<milliseconds> since;
  int turns = 0;
};

/// Checks each turn's time and order against the visitors who are still there.
struct Simulation : PacedNode {
  using PacedNode::PacedNode;

  void add(milliseconds arrives_at, Visitor visitor) {
    requests.emplace(arrives_at, visitors.size());
    visitors.push_back(std::move(visitor));
  }

  void run_until(milliseconds end) {
    while (!requests.empty() && requests.begin()->first < end) {
      const auto [time, who] = *requests.begin();
      requests.erase(requests.begin());
      now = time;
      Visitor& visitor = visitors[who];
      if (!visitor.since) visitor.since = now;
      const OrProblem<Pace::Verdict> answer = ask(visitor.address, who);
      if (answer == Pace::Verdict::hold) {
        requests.emplace(now + Pace::hold_step, who);
        continue;
      }
      if (answer) check_turn(visitor);
      const milliseconds next =
          visitor.next_arrival(now, milliseconds(answer ? 0 : *answer.error().retry_after_ms));
      if ((!answer || visitor.plays_again) && next < visitor.leaves_at) requests.emplace(next, who);
    }
  }

  void check_turn(Visitor& served) {
    const milliseconds interval(pace.interval_ms());
    EXPECT_GE(now - last_turn, interval);
    for (const Visitor& other : visitors) {
      if (!other.since || other.leaves_at <= now + 2s) continue;
      ASSERT_LE(now, std::max(last_turn + interval, *other.since) + 2s) << other.address;
      if (is_in_order) {
        ASSERT_GE(*other.since, *served.since) << served.address << " passed " << other.address;
      }
    }
    last_turn = now;
    served.since.reset();
    ++served.turns;
  }

  /// False if visitors share a network, and so rotate.
  bool is_in_order = true;
  std::vector<Visitor> visitors;
  std::multimap<milliseconds, std::size_t> requests;
  milliseconds last_turn = -1h;
};

TEST(Line, OneWhoIsAloneWaitsOnlyForThePace) {
  PacedNode node(5s);
  for (int turn = 0; turn < 3; ++turn) {
    EXPECT_EQ(node.ask("10.0.0.1"), Pace::Verdict::accept);
    EXPECT_EQ(node.ask("10.0.0.1").error().retry_after_ms, 5000);
    node.now += 4999ms;
    EXPECT_EQ(node.ask("10.0.0.1").error().turn_in_ms, 1);
    node.now += 1ms;
  }
}

TEST(Line, AnyNumberWhoHaveLeftCostOneWait) {
  // The last number overfills the line.
  for (const std::size_t gone : {8, 1000, 1100}) {
    Simulation world(5s);
    for (std::size_t i = 0; i <= gone; ++i) world.add(0s, {.address = numbered_address(i), .leaves_at = 1ms});
    world.add(1s, {"192.0.2.1", 400ms, Visitor::Timer::on_whole_seconds});
    world.run_until(7s);
    EXPECT_EQ(world.visitors.back().turns, 1) << gone;
    world.now = 8s;
    EXPECT_EQ(world.pace.line_status(world.clock()).length, 0);
    EXPECT_EQ(world.ask("192.0.2.2").error().turn_in_ms, world.pace.wait_ms(world.clock()));
  }
}

TEST(Line, TurnsComeOnTimeAndInOrderWhoeverLeaves) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto below = [&](milliseconds most) { return milliseconds(random() % most.count()); };
    const milliseconds interval = std::array{100ms, 500ms, 2000ms, 5000ms}[seed % 4];
    const milliseconds span = 40 * (interval + 1s);
    Simulation world(interval);
    world.add(0s, {.address = "192.0.2.1",
                   .timer = Visitor::Timer::ignored,
                   .leaves_at = below(2 * span),
                   .plays_again = true});
    for (std::size_t i = 0; i < 120; ++i) {
      const milliseconds arrives_at = below(span);
      world.add(arrives_at, {.address = numbered_address(i),
                             .round_trip = random() % 2 == 0 ? 400ms : below(400ms),
                             .timer = static_cast<Visitor::Timer>(random() % 3),
                             .longest_sleep = random() % 2 == 0 ? 2500ms : 24h,
                             .leaves_at = i % 4 == 0 ? 24h : arrives_at + below(span / (1 + i % 16))});
    }
    world.run_until(5 * span);
    for (std::size_t i = 0; i < 120; i += 4) EXPECT_EQ(world.visitors[1 + i].turns, 1);
  }
}

TEST(Line, AskingMoreOftenOrWithMoreKeysOrAddressesGainsNothing) {
  Simulation world(2s);
  world.is_in_order = false;
  const auto add = [&](const std::string& address, Visitor::Timer timer) {
    world.add(0s, {.address = address,
                   .round_trip = timer == Visitor::Timer::ignored ? 0ms : 400ms,
                   .timer = timer,
                   .plays_again = true});
  };
  add("192.0.2.1", Visitor::Timer::on_whole_seconds);
  // A phone shares its /48 with a bot that has three keys, and another /48 asks from 300 addresses.
  add("2001:db8:1:1::1", Visitor::Timer::at_least_a_second);
  for (int key = 0; key < 3; ++key) add(fmt::format("2001:db8:1:2::{}", key), Visitor::Timer::ignored);
  for (int i = 0; i < 300; ++i) add(fmt::format("2001:db8:2:{:x}::1", i), Visitor::Timer::exact);
  world.run_until(150s);

  const auto turns = [&](std::size_t first, std::size_t count) {
    int sum = 0;
    for (const Visitor& visitor : std::span(world.visitors).subspan(first, count)) sum += visitor.turns;
    return sum;
  };
  EXPECT_GE(turns(0, 1), 18);
  EXPECT_NEAR(turns(1, 4), turns(0, 1), 2);
  EXPECT_NEAR(turns(5, 300), turns(0, 1), 2);
  EXPECT_NEAR(turns(1, 1), turns(2, 3), 1);
  EXPECT_NEAR(turns(2, 1), turns(4, 1), 1);
}

TEST(Line, OneWhoMissesATurnKeepsThePlaceButNotForEver) {
  for (const int misses : {1, 3}) {
    Simulation world(5s);
    world.add(0s, {.address = "192.0.2.1", .timer = Visitor::Timer::ignored, .plays_again = true});
    world.run_until(1ms);
    for (int miss = 0; miss < misses; ++miss) {
      EXPECT_LE(world.ask("192.0.2.2").error().turn_in_ms, 5000);
      world.run_until(world.now + 7s);
      EXPECT_EQ(world.visitors[0].turns, 2 + miss);
    }
    EXPECT_EQ(world.ask("192.0.2.2").error().turn_in_ms > 5000U, misses == 3);
  }
}

TEST(Line, IsBoundedAndMakesRoomOfAbandonedPlaces) {
  PacedNode node(1s);
  const auto has_place = [&](const std::string& address, std::size_t account = 0) {
    return node.ask(address, account).error().turn_in_ms.has_value();
  };
  EXPECT_TRUE(node.ask("192.0.2.1"));
  for (std::size_t i = 0; i <= limits::address_places_in_line; ++i)
    ASSERT_EQ(has_place("192.0.2.1", i), i < limits::address_places_in_line);
  for (std::size_t i = 0; i <= limits::network_places_in_line; ++i)
    ASSERT_EQ(has_place(fmt::format("2001:db8:0:{:x}::", i)), i < limits::network_places_in_line);
  for (std::size_t i = 2; i <= limits::networks_in_line; ++i)
    ASSERT_EQ(has_place(numbered_address(i)), i < limits::networks_in_line);
  EXPECT_THAT(node.ask("192.0.2.2").error().detail, HasSubstr("line is full"));
  EXPECT_TRUE(has_place(numbered_address(2)));

  node.now += 3s;
  EXPECT_EQ(node.ask(numbered_address(2)), Pace::Verdict::accept);
  EXPECT_TRUE(has_place("192.0.2.1", 100) && has_place("2001:db8:0:ffff::"));
  EXPECT_TRUE(has_place("192.0.2.2") && has_place("192.0.2.3"));
}

TEST(Cells, ANetworkGets63InAnyStretchAsLongAsThePace) {
  PacedNode node(5s);
  EXPECT_EQ(node.give_life("2001:db8:0:1::", 3), 0s);
  node.now = 4s;
  EXPECT_EQ(node.give_life("2001:db8:0:2::", 61), 1s);
  EXPECT_EQ(node.give_life("2001:db8:0:2::", 60), 0s);
  EXPECT_EQ(node.give_life("2001:db8:0:3::", 3), 1s);
  EXPECT_EQ(node.give_life("2001:db8:1::", 63), 0s);
  node.now = 5s;
  EXPECT_EQ(node.give_life("2001:db8:0:3::", 4), 4s);
  EXPECT_EQ(node.give_life("2001:db8:0:3::", 3), 0s);
  EXPECT_EQ(node.give_life("2001:db8:0:3::", 63), 5s);

  // Cells that wait for an evolve's turn are not counted yet.
  EXPECT_TRUE(node.ask("192.0.2.1"));
  EXPECT_FALSE(node.ask("192.0.2.1", 0, {contract::GiveLife{}, evolve_infinite}));
  EXPECT_EQ(node.give_life("192.0.2.1", 63), 0s);
}

TEST(Cells, SmallMovesDoNotStarveALargeOne) {
  PacedNode node(5s);
  const std::string school = "192.0.2.1";
  EXPECT_EQ(node.give_life(school, 1, 1), 0s);
  EXPECT_EQ(node.give_life(school, 63, 2), 5s);
  node.now = 4s;
  EXPECT_EQ(node.give_life(school, 1, 1), 1500ms);
  node.now = 5s;
  EXPECT_EQ(node.give_life(school, 63, 2), 0s);
  // Asking again at once does not pass the one who waits.
  EXPECT_EQ(node.give_life(school, 63, 2), 5s);
  node.now = 5500ms;
  EXPECT_EQ(node.give_life(school, 1, 1), 4500ms);
  node.now = 10s;
  EXPECT_EQ(node.give_life(school, 63, 2), 500ms);
  EXPECT_EQ(node.give_life(school, 1, 1), 0s);
  // One who has left holds nobody up for long.
  node.now = 12500ms;
  EXPECT_EQ(node.give_life(school, 1, 1), 0s);
}

TEST(Cells, AreCountedForOnlySoManyNetworks) {
  PacedNode node(5s);
  for (std::size_t i = 0; i < limits::tracked_addresses; ++i)
    ASSERT_EQ(node.give_life(numbered_address(i), 1), 0s);
  EXPECT_TRUE(node.ask("192.0.2.1", 0, {contract::GiveLife{}}).error().is(ledger::RequestError::unavailable));
  node.now = 5s;
  EXPECT_EQ(node.give_life("192.0.2.1", 1), 0s);
}

}  // namespace
}  // namespace probe
