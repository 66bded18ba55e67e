// How a member handles a real etcd's refusals, and how another member takes over as the sequencer.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <future>

#include "node/cluster/etcd.hpp"
#include "tests/support/filling.hpp"
#include "tests/support/odd_system.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/socket.hpp"

namespace rig {
namespace {

using support::eventually;
using support::Message;
using support::Node;
using support::Player;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Starts a member with these flags, and waits until its health report has these words. Returns the report.
std::string complaint(const Flags& flags, const std::string& words) {
  const Port port;
  const support::TempFolder folder;
  const support::Process member(Flags{support::program("lifeledgerd"), "--data", folder / "data", "--listen",
                                      port.address(), "--advertise", port.url()} +
                                flags);
  std::string trouble = trouble_of(port.url(), words);
  EXPECT_FALSE(std::filesystem::exists(folder / "data/ledger.db"));
  return trouble;
}

void tell(const Etcd& etcd, const std::string& path, const std::string& json) {
  const client::Http::Reply reply = etcd.post(path, json);
  ASSERT_EQ(reply.status, 200) << reply.body;
}

TEST(EtcdRefusals, AGatewayThatIsOffIsNamed) {
  Etcd etcd(1);
  etcd.more_flags = {"--enable-grpc-gateway=false"};
  etcd.start();
  EXPECT_THAT(complaint({"--etcd", etcd.urls()}, "gateway is off"), HasSubstr("--enable-grpc-gateway"));
}

TEST(EtcdRefusals, ADemandForAuthenticationIsNamed) {
  Etcd etcd(1);
  etcd.start();
  std::ignore = etcd.leader();
  tell(etcd, "/v3/auth/user/add", R"({"name":"root","password":"secret"})");
  tell(etcd, "/v3/auth/role/add", R"({"name":"root"})");
  tell(etcd, "/v3/auth/user/grant", R"({"user":"root","role":"root"})");
  tell(etcd, "/v3/auth/enable", "{}");
  EXPECT_THAT(complaint({"--etcd", etcd.urls()}, "authentication"), HasSubstr("etcdctl auth disable"));
}

TEST(EtcdRefusals, TlsTakesTheRightAuthorityAndACertificateWithItsChain) {
  const Certificates certificates;
  Etcd etcd(1, &certificates);
  etcd.start();
  const Flags trusting{"--etcd", etcd.urls(), "--etcd-ca", certificates.authority};
  const Flags identity{"--etcd-cert", certificates.certificate, "--etcd-key", certificates.key};
  const Port port;
  const Node member(trusting + identity + Flags{"--listen", port.address(), "--advertise", port.url()});
  EXPECT_EQ(insist(member, Player(1, member).next({evolve})).index, 1);

  EXPECT_THAT(complaint(Flags{"--etcd", etcd.urls()} + identity, "not trusted"), HasSubstr("--etcd-ca"));
  EXPECT_THAT(complaint(trusting, "client certificate"), HasSubstr("--etcd-cert"));
  EXPECT_THAT(complaint({"--etcd", fmt::format("http://127.0.0.1:{}", etcd.port(0))}, "https://"),
              HasSubstr("https://"));
}

TEST(EtcdRefusals, APasswordGoesToAProxyInFrontOfItAndIsNotReported) {
  Etcd etcd(1);
  etcd.start();
  const support::ScriptedServer gate([&](const Message& request) {
    if (request.header("Authorization") != "Basic " + ledger::to_base64("ann:secret"))
      return support::http_reply(401, "", "WWW-Authenticate: Basic\r\n");
    return request.target() == "/v3/watch" ? support::http_reply(404, "")
                                           : support::relay(etcd.urls(), request);
  });
  const auto with = [&](const char* password) {
    return fmt::format("http://ann:{}@127.0.0.1:{}", password, gate.port());
  };
  EXPECT_THAT(complaint({"--etcd", with("secret2")}, "refuses the user"),
              AllOf(HasSubstr(gate.url()), Not(HasSubstr("secret"))));

  const Port port;
  Node member({"--etcd", with("secret"), "--listen", port.address(), "--advertise", port.url()});
  EXPECT_EQ(insist(member, Player(1, member).next({evolve})).index, 1);
  EXPECT_THAT(member.stop().err, Not(HasSubstr("secret")));
}

TEST(EtcdRefusals, CommitsDoNotWorkAgainUntilItHasSpace) {
  Etcd etcd(1);
  etcd.start();
  Cluster cluster(etcd);
  Node& member = cluster.start(0);
  Player player(1, member);
  insist(member, player.next({evolve}));
  const std::size_t logged = member.process().err().size();

  tell(etcd, "/v3/maintenance/alarm", R"({"action":"ACTIVATE","memberID":"1","alarm":"NOSPACE"})");
  const auto move = player.next({evolve});
  for (int attempt = 0; attempt < 2; ++attempt)
    EXPECT_THAT(member.submit(move).error().detail, AllOf(HasSubstr("NOSPACE"), HasSubstr("alarm disarm")));
  EXPECT_THAT(member.get("/healthz").body, HasSubstr("NOSPACE"));
  EXPECT_THAT(member.process().err().substr(logged),
              AllOf(HasSubstr("NOSPACE"), Not(HasSubstr("work again"))));

  tell(etcd, "/v3/maintenance/alarm", R"({"action":"DEACTIVATE","memberID":"1","alarm":"NOSPACE"})");
  EXPECT_EQ(insist(member, move).index, 2);
  EXPECT_THAT(member.process().err().substr(logged), HasSubstr("commits work again"));
}

TEST(Watch, GivesEachValueThatIsPutInItsRangeWhole) {
  Etcd etcd(1);
  etcd.start();
  std::ignore = etcd.leader();
  const node::EtcdOptions options{.urls = etcd.urls()};
  const std::vector<std::string> values{"first", std::string(300'000, '\n'), "last"};
  std::vector<std::string> seen;
  node::Etcd writer(options, {}, std::chrono::seconds(60));
  node::Etcd(options, {}, std::chrono::seconds(60))
      .watch({"a/", "a0"}, [&](const std::vector<std::string>& put) {
        if (put.empty() && seen.empty()) {
          (void)writer.run({.puts = {{"a/1", values[0]}, {"b/1", "elsewhere"}, {"a/2", values[1]}}});
          (void)writer.run({.deletions = {{"a/1"}}});
          (void)writer.run({.puts = {{"a/3", values[2]}}});
        }
        seen.insert(seen.end(), put.begin(), put.end());
        return seen.size() < values.size();
      });
  EXPECT_TRUE(seen == values);
}

TEST(Backlog, IsReadInPagesThatAnOldGatewayPassesOn) {
  Etcd etcd(1);
  etcd.start();
  const support::ScriptedServer old_gateway([&](const Message& request) {
    if (request.target() == "/v3/watch") return support::http_reply(404, "");
    const std::string reply = support::relay(etcd.urls(), request);
    const bool is_too_long = reply.size() * 3 / 4 > 4 * ledger::limits::mib;
    return is_too_long ? support::http_reply(429, "grpc: received message larger than max") : reply;
  });
  Cluster cluster(etcd);
  Player player(1, cluster.start(0));
  support::play_all(cluster[0], player, std::vector<ledger::Call>(std::size_t{64} * 900, evolve));
  const ledger::Checkpoint last = cluster[0].checkpoint();
  cluster[0].kill();

  const Port port;
  const Node late({"--etcd", old_gateway.url(), "--listen", port.address(), "--advertise", port.url(),
                   "--log-key", cluster.data(1) + ".key"});
  EXPECT_TRUE(reaches(late, last));
}

TEST(Backlog, ABreakInACopyFromAPeerIsNotBlamedOnTheDisk) {
  Etcd etcd(1);
  etcd.start();
  Cluster cluster(etcd);
  const Port port;
  std::atomic<bool> breaking = true;
  const support::ScriptedServer wire([&](const Message& request) {
    return breaking && request.target().starts_with("/tile/entries/011")
               ? ""
               : support::relay(port.url(), request);
  });
  const Node first({"--etcd", etcd.urls(), "--listen", port.address(), "--advertise", wire.url(), "--members",
                    "1", "--log-key", cluster.data(0) + ".key"});
  Player player(1, first);
  support::play_all(first, player, std::vector<ledger::Call>(3000, evolve), 1);
  ASSERT_TRUE(eventually([&] { return etcd.batches() == 0; }));

  const Node& second = cluster.start(1);
  EXPECT_THAT(trouble_of(second.url(), "tile/entries/011"),
              AllOf(HasSubstr("needs the entries from 1 on"), HasSubstr(wire.url())));
  breaking = false;
  EXPECT_TRUE(reaches(second, first.checkpoint()));
}

TEST(Failover, ASequencerWhoseDiskHangsStandsDown) {
  Etcd etcd(1);
  etcd.start();
  Cluster cluster(etcd);
  const support::OddSystem system;
  Node& hanging = cluster.start(0, system.around());
  Player player(1, hanging);
  insist(hanging, player.next({evolve}));
  ASSERT_TRUE(becomes_healthy(cluster.start(1).url()));

  system.begin("hanging-disk");
  const auto stuck = player.next({evolve});
  auto answer = std::async(std::launch::async, [&] { return settle(hanging, stuck); });
  EXPECT_TRUE(logs(hanging.process(), "stands down as the sequencer: the node's disk seems to hang"));
  EXPECT_EQ(insist(cluster[1], stuck).index, 2);
  EXPECT_EQ(insist(cluster[1], player.next({evolve})).index, 3);
  EXPECT_THAT(trouble_of(hanging.url(), "hang"), HasSubstr("disk"));

  system.end("hanging-disk");
  EXPECT_EQ(answer.get().value().index, 2);
  EXPECT_TRUE(reaches(hanging, cluster[1].checkpoint()));
}

TEST(Failover, AfterAKillDoesNotWaitForTheLeaseThatWasGranted) {
  Etcd etcd(1);
  etcd.more_flags = {"--heartbeat-interval=500", "--election-timeout=20000"};
  etcd.start();
  Cluster cluster(etcd);
  // So that the other has surely had an answer from it.
  const Port port;
  std::atomic<int> looks = 0;
  std::optional<support::ScriptedServer> front(std::in_place, [&](const Message& request) {
    looks += request.target() == "/healthz" ? 1 : 0;
    return support::relay(port.url(), request);
  });
  Node first({"--etcd", etcd.urls(), "--listen", port.address(), "--advertise", front->url(), "--log-key",
              cluster.data(0) + ".key"});
  Player player(1, first);
  insist(first, player.next({evolve}));
  EXPECT_THAT(first.process().err(), HasSubstr("etcd granted a lease of 30 s"));
  const Node& second = cluster.start(1);
  ASSERT_TRUE(eventually([&] { return looks >= 2; }));

  first.kill();
  front.reset();
  EXPECT_EQ(insist(second, player.next({evolve})).index, 2);
  EXPECT_EQ(ledger::parse_json(etcd.post("/v3/lease/leases", "{}").body).value().at("leases").size(), 2);
}

}  // namespace
}  // namespace rig
