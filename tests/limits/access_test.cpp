// --allow and --deny.

#include <fmt/core.h>

#include <csignal>

#include "tests/limits/probe.hpp"
#include "tests/node/replies.hpp"
#include "tests/support/rig.hpp"

namespace probe {
namespace {

using support::exchange;
using support::Message;
using support::Node;
using support::Player;
using testing::AllOf;
using testing::HasSubstr;

struct Lists : testing::Test {
  Node& start(const std::string& allowed, const std::string& denied) {
    support::write(allow, allowed);
    support::write(deny, denied);
    return node.emplace(rig::Flags{"--allow", allow, "--deny", deny, "--trusted-proxy", "127.0.0.1"});
  }

  [[nodiscard]] Message post(const std::string& client, const std::string& path,
                             const std::string& body) const {
    return exchange(node->port(), "POST", path, from(client), body);
  }

  /// The status of that player's first move, or of its repeat.
  [[nodiscard]] int move(std::uint64_t seed, const std::string& client) const {
    return post(client, "/v1/transactions", json_text(Player(seed, *node).sign({evolve_creator}))).status();
  }

  static std::string account(std::uint64_t seed) { return support::key_from(seed).public_key().hex(); }

  support::TempFolder folder;
  std::string allow = folder / "allow";
  std::string deny = folder / "deny";
  std::optional<Node> node;
};

TEST_F(Lists, DenyWinsAndOtherwiseEitherAnAccountOrAnAddressWillDo) {
  start(account(1) + "\n" + account(2) + "\n192.0.2.0/24\n2001:db8::7\n", account(2) + "\n192.0.2.66\n");
  const std::tuple<std::uint64_t, const char*, int> cases[] = {
      {1, "198.51.100.1", 200}, {3, "192.0.2.1", 200}, {3, "2001:db8::7", 200}, {3, "2001:db8::8", 403},
      {3, "198.51.100.1", 403}, {3, "127.0.0.2", 403}, {2, "192.0.2.1", 403},   {1, "192.0.2.66", 403},
  };
  for (const auto& [seed, client, status] : cases)
    EXPECT_EQ(move(seed, client), status) << seed << " at " << client;
  EXPECT_EQ(metric(*node, R"(transactions_refused_total{code="forbidden"})"), 5);
  EXPECT_EQ(metric(*node, "log_size"), 3);
}

TEST_F(Lists, AnEmptyAllowListIsNamedToTheOperatorAndToThePlayer) {
  start("# The class\n\n", "");
  EXPECT_TRUE(rig::logs(node->process(), "the --allow file " + allow + " is empty, so nobody may write"));
  const Message refusal =
      post("192.0.2.1", "/v1/transactions", json_text(Player(1, *node).sign({evolve_creator})));
  EXPECT_EQ(refusal.status(), 403);
  EXPECT_THAT(refusal.body, HasSubstr("the list is empty"));
}

TEST_F(Lists, TheSenderCountsAndOnlyItsOwnKeysMaySign) {
  start(account(1) + "\n", "");
  const auto status = [&](std::uint64_t sender, std::uint64_t signer, std::uint64_t nonce) {
    Player player(sender, *node);
    player.use_key(signer);
    while (player.nonce() < nonce) player.advance();
    return post("192.0.2.1", "/v1/transactions", json_text(player.sign({evolve_creator}))).status();
  };
  EXPECT_EQ(status(1, 2, 0), 422);
  EXPECT_EQ(status(2, 1, 0), 403);
  Player(1, *node).play(*node, {contract::Grant{support::account_from(2)}});
  EXPECT_EQ(status(1, 2, 1), 200);
  EXPECT_EQ(metric(*node, "log_size"), 3);
}

TEST(Revocations, HaveALimitThatOtherMovesCannotUseUp) {
  const Node node({"--rate-limit", "1", "--trusted-proxy", "127.0.0.1"});
  Player ann(1, node);
  const auto post = [&](const std::vector<Call>& calls) {
    return exchange(node.port(), "POST", "/v1/transactions", from("192.0.2.1"), json_text(ann.sign(calls)));
  };
  const contract::Revoke revoke{support::account_from(2)};
  ASSERT_EQ(post(std::vector<Call>(64, contract::Grant{revoke.key})).status(), 200);
  ann.advance();
  EXPECT_THAT(post(std::vector(64, evolve_creator)), is_problem(429, "rate_limited", "1 calls a second"));
  EXPECT_THAT(post(std::vector<Call>(64, revoke)), is_problem(422, "unknown_key", "not one of"));
  EXPECT_THAT(post(std::vector<Call>(64, revoke)), is_problem(429, "rate_limited", "1 revocations a second"));
}

TEST_F(Lists, AForwardedAddressMayHaveAPortAndOneThatCannotBeReadIsNotLoopback) {
  start("127.0.0.1\n192.0.2.0/24\n2001:db8::/32\n", "192.0.2.7\n2001:db8::7\n");
  for (const char* client : {"192.0.2.8:51234", "[2001:db8::8]:51234"})
    EXPECT_EQ(move(1, client), 200) << client;
  for (const char* client : {"192.0.2.7:51234", "[2001:db8::7]:51234", "[2001:db8::7]", "unknown", ""})
    EXPECT_EQ(move(1, client), 403) << client;
}

TEST(UnnamedProxy, ItsClientsShareCallsButNotConnectionsAndTheLogNamesTheFlag) {
  Node node({"--rate-limit", "1"});
  const auto simulate = [&](const std::string& headers) {
    return exchange(node.port(), "POST", "/v1/simulate", headers,
                    simulation_text(std::vector(64, evolve_creator)))
        .status();
  };
  EXPECT_EQ(simulate(from("192.0.2.1")), 200);
  for (const std::string& header :
       {from("192.0.2.2"), from("127.0.0.1"), std::string("Forwarded: for=192.0.2.3\r\n"),
        std::string("X-Real-IP: 192.0.2.4\r\n")})
    EXPECT_TRUE(support::eventually([&] { return simulate(header) == 429; })) << header;
  EXPECT_EQ(simulate(""), 200);
  EXPECT_EQ(occurrences(node.process().err(), "set --trusted-proxy 127.0.0.1"), 1);

  std::vector<support::Socket> viewers;
  while (viewers.size() <= limits::address_connections) {
    viewers.emplace_back(node.port())
        .send("GET /v1/events HTTP/1.1\r\nHost: node\r\n" + from("192.0.2.1") + "\r\n");
    ASSERT_THAT(viewers.back().read_through("\r\n"), HasSubstr("200"));
  }
}

TEST_F(Lists, GovernEachMoveOfABatchAndNamesButNoRead) {
  start(account(1), "192.0.2.66");
  const Player listed(1, *node);
  const std::vector batch{Player(2, *node).sign({evolve_creator}), listed.sign({evolve_creator})};
  EXPECT_THAT(post("192.0.2.1", "/v1/transactions/batch", batch_text(batch)).body,
              testing::ContainsRegex(R"("code":"forbidden".*)" + account(2) + R"(.*"duplicate":false)"));
  EXPECT_THAT(post("192.0.2.66", "/v1/transactions/batch", batch_text(batch)),
              is_problem(403, "forbidden", "has blocked"));
  EXPECT_THAT(post("192.0.2.66", "/v1/names", support::naming_body(listed, "Ann")),
              is_problem(403, "forbidden", "has blocked"));
  EXPECT_EQ(post("192.0.2.1", "/v1/names", support::naming_body(listed, "Ann")).status(), 200);
  EXPECT_EQ(post("192.0.2.66", "/v1/simulate", simulation_text({evolve_creator})).status(), 200);
  EXPECT_EQ(exchange(node->port(), "GET", "/v1/games/0", from("192.0.2.66")).status(), 200);
}

TEST_F(Lists, AreReadAsPeopleSaveThem) {
  std::string shouted = account(1);
  std::ranges::transform(shouted, shouted.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
  start("\xef\xbb\xbf# Class 7b\r\n\r\n  0x" + shouted + "\t# Ann\r192.0.2.77/24\u00a0", "");
  EXPECT_EQ(move(1, "198.51.100.1"), 200);
  EXPECT_EQ(move(2, "192.0.2.1"), 200);
  EXPECT_EQ(move(3, "198.51.100.1"), 403);
}

TEST_F(Lists, AreReadAgainOnSighupUnlessOneIsBad) {
  support::Process& process = start(account(1), "").process();
  support::write(allow, account(1) + "\n" + account(2));
  support::write(deny, "# pests\n" + account(1) + "\n192.0.2.0/33\n");
  process.signal(SIGHUP);
  EXPECT_TRUE(rig::logs(process, "the old lists stay in force: " + deny + ", line 3: '192.0.2.0/33'"));
  EXPECT_EQ(move(1, "192.0.2.1"), 200);
  EXPECT_EQ(move(2, "192.0.2.1"), 403);

  support::write(deny, account(1));
  process.signal(SIGHUP);
  EXPECT_TRUE(rig::logs(process, "denied by 1 line"));
  EXPECT_EQ(move(1, "192.0.2.1"), 403);
  EXPECT_EQ(move(2, "192.0.2.1"), 200);
}

TEST_F(Lists, ThatCannotBeReadStopANodeBeforeItMakesAnything) {
  const rig::Flags flags{"--data", folder / "data", "--listen", "127.0.0.1:0", "--allow", allow};
  EXPECT_THAT(rig::lifeledgerd(flags).err, AllOf(HasSubstr(allow), HasSubstr("No such file")));
  for (const auto& [text, cause] : {std::pair(account(1) + " Ann", "line 1"),
                                    {"\n" + account(1).substr(1), "line 2"},
                                    {std::string("1\0", 2), "UTF-8"}}) {
    support::write(allow, text);
    EXPECT_THAT(rig::lifeledgerd(flags).err, AllOf(HasSubstr(allow), HasSubstr(cause)));
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "data"));
}

TEST_F(Lists, GoByThePlayersAddressWhicheverMemberIsAsked) {
  support::write(allow, "192.0.2.1");
  rig::Etcd etcd(1);
  etcd.start();
  rig::Cluster cluster(etcd);
  cluster.more_flags = {"--allow", allow, "--trusted-proxy", "127.0.0.9"};
  cluster.start();
  const Node& member = cluster[(cluster.sequencer() + 1) % rig::Cluster::size];
  const auto status_of = [&](const std::string& client, const std::string& path, const std::string& body) {
    support::Socket proxy(member.port(), "127.0.0.9");
    proxy.send(fmt::format("POST {} HTTP/1.1\r\n{}Content-Length: {}\r\n\r\n{}", path, from(client),
                           body.size(), body));
    return proxy.read_message().status();
  };
  const Player player(1, member);
  const std::string first = json_text(player.sign({evolve_creator}));
  EXPECT_EQ(status_of("192.0.2.2", "/v1/transactions", first), 403);
  EXPECT_TRUE(support::eventually([&] { return status_of("192.0.2.1", "/v1/transactions", first) == 200; }));
  EXPECT_TRUE(support::eventually(
      [&] { return status_of("192.0.2.1", "/v1/names", support::naming_body(player, "Ann")) == 200; }));
}

}  // namespace
}  // namespace probe
