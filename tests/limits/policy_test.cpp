// A node's own policy towards addresses, and what it tells its operator.

#include <fmt/core.h>
#include <sys/socket.h>

#include <future>

#include "ledger/base/errors.hpp"
#include "node/admission/charges.hpp"
#include "node/http/connection_threads.hpp"
#include "node/write/write_queue.hpp"
#include "tests/limits/probe.hpp"

namespace probe {
namespace {

using namespace std::chrono_literals;
using support::eventually;
using support::Message;
using support::Node;
using support::Player;
using testing::HasSubstr;
using testing::Not;

node::IpAddress address(std::string_view text) { return node::IpAddress::parse(text).value(); }

TEST(Addresses, OnlyANamedProxyIsBelieved) {
  const node::ClientIdentifier policy({"203.0.113.0/25"}, {"192.0.2.1,192.0.2.2"});
  const struct {
    const char *peer, *forwarded_for, *payer;
  } cases[] = {
      {"127.0.0.1", "", nullptr},
      {"::1", "", nullptr},
      {"203.0.113.127", "", nullptr},
      {"203.0.113.128", "", "203.0.113.128"},
      {"198.51.100.1", "127.0.0.1", "198.51.100.1"},
      {"127.0.0.1", "198.51.100.1", "::"},
      {"::1", "127.0.0.1", "::"},
      {"192.0.2.1", "198.51.100.1", "198.51.100.1"},
      {"192.0.2.1", "127.0.0.1, 198.51.100.1", "198.51.100.1"},
      {"192.0.2.1", "198.51.100.1, 192.0.2.2", "198.51.100.1"},
      {"192.0.2.1", "198.51.100.1:51234", "198.51.100.1"},
      {"192.0.2.1", "198.51.100.1:51234, 192.0.2.2:80", "198.51.100.1"},
      {"192.0.2.1", "[2001:db8:1:2::7]", "2001:db8:1:2::"},
      {"192.0.2.1", "[2001:db8:1:2::7]:51234", "2001:db8:1:2::"},
      {"192.0.2.1", "2001:db8:1:2::7", "2001:db8:1:2::"},
      {"192.0.2.1", "unknown", "::"},
      {"192.0.2.1", "127.0.0.1:http", "::"},
      {"192.0.2.1", "198.51.100.1,", "::"},
      {"::ffff:198.51.100.1", "", "198.51.100.1"},
      {"2001:db8:1:2:3:4:5:6", "", "2001:db8:1:2::"},
  };
  for (const auto& [peer, forwarded_for, payer] : cases) {
    const auto forwarding = *forwarded_for == 0 ? node::Forwarding{} : node::Forwarding{forwarded_for, true};
    EXPECT_EQ(policy.identify(address(peer), forwarding).payer,
              payer != nullptr ? std::optional(address(payer)) : std::nullopt)
        << peer << " for " << forwarded_for;
  }
  EXPECT_EQ(policy.payer_of_connection(address("192.0.2.1")), std::nullopt);
  for (const char* bad : {"", "example.org", "192.0.2.0/33", "::/129", "192.0.2.0/"})
    EXPECT_THROW(node::ClientIdentifier({bad}, {}), ledger::BadInput) << bad;
}

TEST(Addresses, OneMayHoldOnlySoManyConnections) {
  const node::ClientIdentifier policy({}, {});
  node::ConnectionThreads threads(policy, [](node::Connection& connection, const node::IpAddress&) {
    if (!connection.write("served\r\n\r\n") || !connection.flush()) return;
    for (char byte = 0; recv(connection.socket(), &byte, 1, 0) != 0;) continue;
  });
  // The ends of a socket pair have no IP address, so all count as one that is not loopback.
  const auto connect = [&] {
    int ends[2];
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    threads.admit(ends[0]);
    return support::Socket(ledger::Descriptor(ends[1]));
  };

  std::vector<support::Socket> held;
  while (held.size() < limits::address_connections)
    EXPECT_EQ(held.emplace_back(connect()).read_message().head, "served\r\n\r\n");
  EXPECT_THAT(connect().read_message(), is_problem(429, "rate_limited", "64 connections"));

  held.pop_back();
  EXPECT_TRUE(eventually([&] { return threads.count() == held.size(); }));
  EXPECT_EQ(connect().read_message().head, "served\r\n\r\n");
  threads.close_all();
}

TEST(RateLimit, AllowsABurstAndThenTheRate) {
  node::Charges charges({});
  node::RateLimiter& limiter = charges.calls;
  const auto now = node::Clock::now();
  const node::IpAddress payer = address("192.0.2.1");
  EXPECT_TRUE(limiter.charge(payer, 2000, now));
  EXPECT_EQ(limiter.charge(payer, 1, now).error().retry_after_ms, 5);
  EXPECT_TRUE(limiter.charge(address("192.0.2.2"), 2000, now));
  EXPECT_FALSE(limiter.charge(payer, 201, now + 1s));
  EXPECT_TRUE(limiter.charge(payer, 200, now + 1s));
  EXPECT_FALSE(limiter.charge(payer, 2001, now + 1h));
  EXPECT_TRUE(node::Charges({.rate_limit = 0}).calls.charge(payer, 1'000'000, now));
}

TEST(RateLimit, GivesAnIpv6NetworkTwoShares) {
  node::RateLimiter limiter({.per_second = 100, .burst = 1000});
  const auto now = node::Clock::now();
  EXPECT_TRUE(limiter.charge(address("2001:db8:0:1::"), 1000, now));
  EXPECT_FALSE(limiter.charge(address("2001:db8:0:1::"), 1, now));
  EXPECT_TRUE(limiter.charge(address("2001:db8:0:2::"), 1000, now));
  EXPECT_THAT(limiter.charge(address("2001:db8:0:3::"), 1, now).error().detail, HasSubstr("/48"));
  EXPECT_TRUE(limiter.charge(address("2001:db8:1:3::"), 1000, now));
  limiter.debit(address("2001:db8:0:3::"), 200, now);
  EXPECT_EQ(limiter.require_no_debt(address("2001:db8:0:4::"), now).error().retry_after_ms, 1000);
}

TEST(RateLimit, LetsWorkRunIntoDebtAndGivesBackWhatWasNotUsed) {
  node::RateLimiter limiter({.per_second = 100, .burst = 1000});
  const auto now = node::Clock::now();
  const node::IpAddress payer = address("192.0.2.1");
  limiter.debit(payer, 1000, now);
  EXPECT_TRUE(limiter.require_no_debt(payer, now));
  limiter.debit(payer, 300, now);
  EXPECT_EQ(limiter.require_no_debt(payer, now + 1s).error().retry_after_ms, 2000);
  limiter.refund(payer, 200);
  EXPECT_TRUE(limiter.require_no_debt(payer, now + 1s));
}

TEST(RateLimit, RemembersOnlySoManyAddresses) {
  node::RateLimiter limiter({.per_second = 1, .burst = 64});
  const auto now = node::Clock::now();
  for (std::size_t i = 0; i < limits::tracked_addresses; ++i)
    ASSERT_TRUE(limiter.charge(address(fmt::format("2001:db8:{:x}::", i)), 1, now));
  EXPECT_TRUE(limiter.charge(address("192.0.2.1"), 1, now).error().is(ledger::RequestError::unavailable));
  EXPECT_TRUE(limiter.charge(address("192.0.2.1"), 1, now + 2s));
}

/// Simulates 64 calls at a time until it is refused, or has made ten default bursts of them.
Message spend(const Node& node, const std::string& forwarded_for) {
  const std::string body = simulation_text(std::vector<Call>(64, contract::Expect{GameId::infinite, 1}));
  Message reply;
  for (int calls = 0; calls < 20'000 && (calls == 0 || reply.status() == 200); calls += 64)
    reply = support::exchange(node.port(), "POST", "/v1/simulate",
                              forwarded_for.empty() ? "" : from(forwarded_for), body);
  return reply;
}

TEST(RateLimit, IsOnByDefaultButSparesLoopback) {
  Node node;
  EXPECT_EQ(spend(node, "").status(), 200);
  EXPECT_EQ(spend(node, "198.51.100.1").status(), 429);
  node.restart({"--trusted-proxy", "127.0.0.1", "--spare", "203.0.113.0/24"});
  const Message refusal = spend(node, "198.51.100.1");
  EXPECT_THAT(refusal, is_problem(429, "rate_limited", "200 calls a second"));
  EXPECT_EQ(refusal.header("Retry-After"), "1");
  EXPECT_EQ(spend(node, "203.0.113.9").status(), 200);
}

TEST(RateLimit, CountsEachCallOfABatch) {
  const Node node({"--rate-limit", "1", "--trusted-proxy", "127.0.0.1"});
  Player player(1, node);
  const std::vector calls(limits::transaction_calls, evolve_creator);
  const std::vector batch{player.next(calls), player.next(calls)};
  const auto send = [&](const std::string& client, const std::string& path, const std::string& body) {
    return support::exchange(node.port(), "POST", path, "X-Forwarded-For: " + client + "\r\n", body);
  };
  EXPECT_THAT(send("198.51.100.1", "/v1/transactions/batch", batch_text(batch)).body,
              testing::ContainsRegex(R"("duplicate":false.*"code":"rate_limited")"));
  EXPECT_EQ(metric(node, "log_size"), 2);
  EXPECT_EQ(send("198.51.100.2", "/v1/transactions", json_text(batch[1])).status(), 200);
}

TEST(Queue, RefusesRatherThanGrows) {
  const auto transaction =
      ledger::verify(Player(1, Hash()).sign(std::vector(64, evolve_creator)), Hash()).value();
  const std::vector all_that_fits(limits::queued_calls / 64, transaction);
  node::WriteQueue queue;
  auto waiting = std::async(std::launch::async, [&] { return queue.submit(all_that_fits, {}); });
  EXPECT_TRUE(eventually([&] { return queue.queued_calls() == limits::queued_calls; }));

  const ledger::Problem refusal = queue.submit({&transaction, 1}, {}).at(0).error();
  EXPECT_EQ(refusal.http_status(), 503);
  EXPECT_THAT(refusal.detail, HasSubstr("queue is full"));
  for (node::PendingWrite* job : queue.take(0s)) job->answer({});
  EXPECT_EQ(queue.queued_calls(), 0);
  EXPECT_TRUE(waiting.get().empty());
}

TEST(Metrics, CountWhatHappened) {
  const Node node;
  Player player(1, node);
  support::Socket viewer(node.port());
  viewer.send("GET /v1/events HTTP/1.1\r\n\r\n");
  viewer.read_through(": connected");
  const ledger::SignedTransaction first = player.next({evolve_infinite});
  const std::vector batch{first, first, player.next({evolve_creator}), player.sign({contract::GiveLife{9}})};
  EXPECT_EQ(node.post("/v1/transactions/batch", batch_text(batch)).status, 200);
  EXPECT_EQ(node.post("/v1/transactions", "{").status, 400);

  const std::pair<const char*, double> expected[] = {
      {"transactions_accepted_total", 2},
      {"transactions_repeated_total", 1},
      {R"(transactions_refused_total{code="unknown_token"})", 1},
      {R"(transactions_refused_total{code="malformed"})", 1},
      {R"(transactions_refused_total{code="bad_nonce"})", 0},
      {"commit_seconds_count", 1},
      {R"(batch_entries_bucket{le="1"})", 0},
      {R"(batch_entries_bucket{le="4"})", 1},
      {"batch_entries_sum", 2},
      {"queue_calls", 0},
      {"log_size", 3},
      {"replica_lag_entries", 0},
      {"viewers", 1},
      {"healthy", 1},
  };
  for (const auto& [name, value] : expected) EXPECT_EQ(metric(node, name), value) << name;
  EXPECT_GT(metric(node, "commit_seconds_sum"), 0);
  EXPECT_THAT(
      node.text("/metrics"),
      testing::MatchesRegex(R"re(((# (HELP|TYPE) [^[:cntrl:]]+|[a-z_]+(\{[a-z]+="[^"]+"\})? [0-9.e+-]+))re"
                            "\n)+"));
}

TEST(Log, TellsOfStartAndStopAndHoldsNoSecret) {
  Node node;
  Player(1, node).play(node, {evolve_infinite});
  const std::string pem = support::read(node.data() + "/log.key");
  std::ignore = node.post("/v1/transactions", pem);
  std::string shown = node.text("/metrics") + node.text("/v1/ledger") + node.text("/healthz");
  const std::string ledger_id = node.genesis().id().hex();
  const support::Finished run = node.stop();
  EXPECT_THAT(run.err, testing::AllOf(HasSubstr(ledger_id), HasSubstr(node.url()), HasSubstr("stopped")));

  support::write(node.data() + "/log.key",
                 pem.substr(0, pem.find("\n-----END")) + "!\n-----END PRIVATE KEY-----\n");
  const support::Finished refused =
      support::run({support::program("lifeledgerd"), "--data", node.data(), "--listen", "127.0.0.1:0"});
  EXPECT_THAT(refused.err, HasSubstr("log.key"));

  shown += run.out + run.err + refused.out + refused.err;
  const std::string encoded(ledger::split(pem, '\n').at(1));
  const auto seed = ledger::Seed::from_raw(ledger::from_base64(encoded).value().substr(16)).value();
  for (const std::string& secret :
       {encoded.substr(24), seed.hex(), ledger::to_base64(seed.raw()), std::string(seed.raw())})
    EXPECT_THAT(shown, Not(HasSubstr(secret.substr(0, 16))));
}

}  // namespace
}  // namespace probe
