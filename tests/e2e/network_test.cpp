// What stands between a client and its node: proxies, static hosts that compress, and hosts that are busy.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <mutex>

#include "client/api/gzip.hpp"
#include "client/api/proxy.hpp"
#include "tests/e2e/user.hpp"
#include "tests/support/filling.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/socket.hpp"

namespace support {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

/// A real node with 300 entries, and a go-between whose part the test writes.
class Network : public testing::Test {
 protected:
  Network() {
    Player player(2, node);
    play_all(node, player, std::vector<ledger::Call>(299, contract::Evolve{}), 1);
  }

  [[nodiscard]] ScriptedServer::Script noting(ScriptedServer::Script script) {
    return [this, script = std::move(script)](const Message& request) {
      const std::lock_guard lock(mutex_);
      heads_.push_back(request.head);
      return script(request);
    };
  }

  [[nodiscard]] std::vector<std::string> heads() {
    const std::lock_guard lock(mutex_);
    return heads_;
  }

  /// As a forward proxy for which every host is the node.
  [[nodiscard]] std::string pass_on(Message request) const {
    const std::size_t origin = request.head.find("http://");
    request.head.erase(origin, request.head.find('/', origin + 7) - origin);
    return relay(node.url(), request);
  }

  Node node;

 private:
  std::mutex mutex_;
  std::vector<std::string> heads_;
};

Finished type_with(const User& user, const std::string& line, const std::vector<std::string>& settings) {
  Launch launch = user.launch();
  launch.environment.insert(launch.environment.end(), settings.begin(), settings.end());
  launch.environment.emplace_back("no_proxy=");
  return run(User::command(line), launch);
}

TEST_F(Network, AFirstMeetingFetchesTheGenesisAlone) {
  const ScriptedServer between(noting([&](const Message& request) { return relay(node.url(), request); }));
  User(between.url()).type("show");
  EXPECT_THAT(heads(), AllOf(Contains(HasSubstr("/tile/entries/000.p/1 ")),
                             Not(Contains(HasSubstr("/tile/entries/000 ")))));
}

TEST_F(Network, ABusyHostIsAskedAgain) {
  std::map<std::string, int> asked;
  const ScriptedServer busy([&](const Message& request) {
    const int times = ++asked[request.target()];
    if (request.target() == "/tile/0/000" && times <= 4) return http_reply(503, "");
    if (request.target().starts_with("/v1/games") && times == 1)
      return http_reply(429, "", "Retry-After: 1\r\n");
    return relay(node.url(), request);
  });
  EXPECT_EQ(at(User(busy.url()).json("show"), "/generation"), "300");
}

TEST_F(Network, AStaticHostMayCompressEverything) {
  const User user(node.url());
  user.type("export " + node.url() + " site");
  const ScriptedServer site(noting([&](const Message& request) {
    const std::string file = user.path("site" + request.target());
    if (!std::filesystem::is_regular_file(file)) return http_reply(404, "");
    return http_reply(200, client::gzip(read(file)), "Content-Encoding: gzip\r\n");
  }));
  EXPECT_EQ(at(user.json("audit " + site.url()), "/size"), "300");
  EXPECT_EQ(Node({"--follow", site.url()}).checkpoint().note, node.checkpoint().note);
  for (const std::string& head : heads()) {
    if (head.starts_with("GET /tile")) {
      EXPECT_THAT(head, HasSubstr("Accept-Encoding: gzip"));
    }
  }
}

TEST_F(Network, AnIpv6AddressMayHaveLetters) {
  if (!std::filesystem::exists("/proc/net/if_inet6")) GTEST_SKIP() << "this machine has no IPv6";
  EXPECT_EQ(at(User(fmt::format("[::FFFF:7f00:1]:{}", node.port())).json("show"), "/generation"), "300");
}

TEST_F(Network, ClientsAndReplicasGoThroughTheProxyButNotToLoopback) {
  const ScriptedServer proxy(noting([&](const Message& request) {
    return request.target().ends_with("/v1/events") ? http_reply(404, "") : pass_on(request);
  }));
  const std::string setting = fmt::format("http_proxy=http://ann:p%40ss@127.0.0.1:{}/", proxy.port());
  EXPECT_EQ(type_with(User(node.url(), 1), "evolve", {setting}).status, 0);
  EXPECT_THAT(heads(), testing::IsEmpty());

  const Finished moved = type_with(User("http://life.test:8620", 1), "evolve", {setting});
  EXPECT_EQ(moved.status, 0) << moved.err;
  EXPECT_THAT(heads(),
              Contains(AllOf(HasSubstr("POST http://life.test:8620/v1/transactions "),
                             HasSubstr("Proxy-Authorization: Basic " + ledger::to_base64("ann:p@ss")))));
  const Node replica({"--follow", "http://life.test:8620"}, {}, {.environment = {setting, "no_proxy="}});
  EXPECT_EQ(Player(3, replica).play(replica, {contract::Evolve{}}).index, 302);
}

TEST_F(Network, AProxyThatFailsIsNamedAndItsPasswordIsNot) {
  const ScriptedServer proxy(noting([](const Message&) { return http_reply(407, ""); }));
  const std::string url = fmt::format("ann:secret@127.0.0.1:{}", proxy.port());
  const auto names_it = AllOf(HasSubstr("through the proxy " + proxy.url()), Not(HasSubstr("secret")));
  EXPECT_THAT(type_with(User("https://life.test"), "show", {"https_proxy=" + url}).err,
              AllOf(names_it, HasSubstr("password")));
  EXPECT_THAT(heads(), Contains(HasSubstr("CONNECT life.test:443 ")));
  EXPECT_THAT(type_with(User("http://life.test"), "show", {"http_proxy=" + url}).err,
              AllOf(names_it, HasSubstr("password")));
  EXPECT_THAT(type_with(User("http://life.test"), "show", {"http_proxy=socks5://" + url}).err,
              AllOf(HasSubstr("http_proxy must be"), Not(HasSubstr("secret"))));
}

// Here and below, the resolver takes 127.1 for loopback, and the rule about proxies does not.
TEST_F(Network, TlsIsTunnelledThroughAProxyThatAllowsIt) {
  const User user(node.url());
  user.type("export " + node.url() + " site");
  const rig::Certificates tls;
  const rig::Port site_port;
  const rig::Port proxy_port;
  Process site(tls.file_server(site_port), {.folder = user.path("site")});
  write(user.path("proxy.conf"),
        fmt::format("Listen 127.0.0.1\nPort {}\nTimeout 60\nBasicAuth ann secret\nConnectPort {}\n",
                    proxy_port.number(), site_port.number()));
  Process proxy({"tinyproxy", "-d", "-c", user.path("proxy.conf")});
  ASSERT_TRUE(eventually([&] {
    return site.out().find("ACCEPT") != std::string::npos &&
           proxy.out().find("Accepting") != std::string::npos;
  })) << site.err()
      << proxy.err();

  const auto audit = [&](int port) {
    return type_with(user, fmt::format("audit https://127.1:{}", port),
                     {"https_proxy=ann:secret@" + proxy_port.address(), "SSL_CERT_FILE=" + tls.authority});
  };
  const Finished allowed = audit(site_port.number());
  EXPECT_EQ(allowed.status, 0) << allowed.err;
  EXPECT_THAT(proxy.out(), HasSubstr(fmt::format("CONNECT 127.1:{}", site_port.number())));
  const Finished refused = audit(node.port());
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.err, HasSubstr(proxy_port.url() + ": the proxy refuses a tunnel, with status 403"));
}

TEST_F(Network, MembersUseNoProxyForEtcdOrEachOther) {
  const ScriptedServer proxy(noting([](const Message&) { return http_reply(502, ""); }));
  rig::Etcd etcd(1);
  etcd.start();
  const TempFolder folder;
  const std::array<rig::Port, 2> ports;
  node.stop();
  const auto member = [&](const rig::Port& port, const std::string& data) {
    return Node(
        {"--etcd", fmt::format("http://127.1:{}", etcd.port(0)), "--listen", port.address(), "--advertise",
         fmt::format("http://127.1:{}", port.number()), "--log-key", node.data() + "/log.key"},
        data, {.environment = {"http_proxy=" + proxy.url(), "no_proxy="}});
  };
  const Node first = member(ports[0], node.data());
  ASSERT_TRUE(rig::becomes_healthy(first.url()));
  const Node second = member(ports[1], folder / "data");
  EXPECT_EQ(rig::insist(second, Player(1, first).next({contract::Evolve{}})).index, 300);
  EXPECT_TRUE(eventually([&] { return second.json("/v1/ledger")["sealed"] == 301; }));
  EXPECT_THAT(heads(), testing::IsEmpty());
}

TEST(NoProxy, IsReadAsOtherProgramsReadIt) {
  setenv("http_proxy", "proxy.test:3128", 1);
  const std::tuple<const char*, const char*, bool> cases[] = {
      {"", "life.test", true},
      {"", "localhost:8620", false},
      {"", "127.0.0.9", false},
      {"", "[::1]", false},
      {"*", "life.test", false},
      {"other.test, LIFE.test", "life.test", false},
      {".life.test", "eu.life.test", false},
      {"*.life.test", "eu.life.test", false},
      {"life.test", "wildlife.test", true},
      {"life.test:8620", "life.test:8620", false},
      {"life.test:8620", "life.test", true},
      {"192.0.2.0/24", "192.0.2.7", false},
      {"2.7", "192.0.2.7", true},
      {"[2001:db8::80]", "[2001:db8::80]", false},
      {"2001:db8::80", "[2001:db8::80]", false},
  };
  for (const auto& [list, host, is_proxied] : cases) {
    setenv("no_proxy", list, 1);
    EXPECT_EQ(client::proxy_for(client::NodeUrl::parse(std::string("http://") + host)).has_value(),
              is_proxied)
        << host << " with " << list;
  }
}

}  // namespace
}  // namespace support
