// What may be between a client and its node: proxies, passwords, static hosts that compress, and busy hosts.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/socket.h>

#include <future>
#include <mutex>

#include "client/api/gzip.hpp"
#include "tests/e2e/user.hpp"
#include "tests/support/filling.hpp"
#include "tests/support/odd_system.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/sealing.hpp"
#include "tests/support/socket.hpp"

namespace support {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

/// A real node with 300 entries, and helpers for the scripted servers in front of it.
class Network : public testing::Test {
 protected:
  Network() {
    Player player(2, node);
    play_all(node, player, std::vector<ledger::Call>(299, contract::Evolve{}), 1);
    system.begin("one-host");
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

  /// Runs a command for which every host's name is 127.0.0.1.
  [[nodiscard]] Finished type_with(const User& user, const std::string& line,
                                   std::vector<std::string> settings) const {
    Launch launch = system.around(user.launch());
    if (std::ranges::none_of(settings, [](const std::string& one) { return one.starts_with("no_proxy="); }))
      settings.emplace_back("no_proxy=");
    launch.environment.insert(launch.environment.end(), settings.begin(), settings.end());
    return run(User::command(line), launch);
  }

  Node node;
  OddSystem system;

 private:
  std::mutex mutex_;
  std::vector<std::string> heads_;
};

TEST_F(Network, FirstContactFetchesOnlyTheGenesis) {
  const ScriptedServer between(noting([&](const Message& request) { return relay(node.url(), request); }));
  User(between.url()).type("show");
  EXPECT_THAT(heads(),
              testing::ElementsAre(HasSubstr("/v1/proofs?seen=0&"), HasSubstr("/v1/proofs?seen=300&")));
}

TEST_F(Network, ABusyHostIsAskedAgain) {
  std::map<std::string, int> asked;
  const ScriptedServer busy([&](const Message& request) {
    const int times = ++asked[request.target()];
    if (request.target() == "/tile/0/000" && times <= 4) return http_reply(503, "");
    if (request.target().starts_with("/v1/proofs") && times == 1)
      return http_reply(429, "", "Retry-After: 1\r\n");
    return relay(node.url(), request);
  });
  EXPECT_EQ(at(User(busy.url()).json("show"), "/generation"), "300");
  EXPECT_EQ(at(User("").json("audit " + busy.url()), "/size"), "300");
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
              Contains(AllOf(HasSubstr("POST http://life.test:8620/v1/transactions?"),
                             HasSubstr("Proxy-Authorization: Basic " + ledger::to_base64("ann:p@ss")))));
  const Node replica({"--follow", "http://life.test:8620"}, {}, {.environment = {setting, "no_proxy="}});
  EXPECT_EQ(Player(3, replica).play(replica, {contract::Evolve{}}).index, 302);
}

TEST_F(Network, AProxyThatFailsIsNamedAndItsPasswordIsNot) {
  const ScriptedServer proxy(noting([](const Message&) { return http_reply(407, ""); }));
  const std::string url = fmt::format("ann:secret@127.0.0.1:{}", proxy.port());
  const auto names_it =
      AllOf(HasSubstr(fmt::format("through the proxy 127.0.0.1:{}", proxy.port())), Not(HasSubstr("secret")));
  EXPECT_THAT(type_with(User("https://life.test"), "show", {"https_proxy=" + url}).err,
              AllOf(names_it, HasSubstr("password")));
  EXPECT_THAT(heads(), Contains(HasSubstr("CONNECT life.test:443 ")));
  EXPECT_THAT(type_with(User("http://life.test"), "show", {"http_proxy=" + url}).err,
              AllOf(names_it, HasSubstr("password")));
  EXPECT_THAT(type_with(User("http://life.test"), "show", {"http_proxy=ftp://" + url}).err, names_it);
  EXPECT_THAT(type_with(User("http://life.test"), "show", {"http_proxy=" + url + "x"}).err,
              AllOf(names_it, HasSubstr("malformed")));
}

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
  Process proxy({"tinyproxy", "-d", "-c", user.path("proxy.conf")}, system.around());
  ASSERT_TRUE(eventually([&] {
    return site.out().find("ACCEPT") != std::string::npos &&
           proxy.out().find("Accepting") != std::string::npos;
  })) << site.err()
      << proxy.err();

  const auto audit = [&](int port) {
    return type_with(user, fmt::format("audit https://life.test:{}", port),
                     {"https_proxy=ann:secret@" + proxy_port.address(), "SSL_CERT_FILE=" + tls.authority});
  };
  const Finished allowed = audit(site_port.number());
  EXPECT_EQ(allowed.status, 0) << allowed.err;
  EXPECT_THAT(proxy.out(), HasSubstr(fmt::format("CONNECT life.test:{}", site_port.number())));
  const Finished refused = audit(node.port());
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.err, HasSubstr(proxy_port.address() + ": the proxy refuses a tunnel, with status 403"));
}

TEST_F(Network, MembersUseNoProxyForEtcdOrEachOther) {
  const ScriptedServer proxy(noting([](const Message&) { return http_reply(502, ""); }));
  rig::Etcd etcd(1);
  etcd.start();
  const TempFolder folder;
  const std::array<rig::Port, 2> ports;
  node.stop();
  const auto member = [&](const rig::Port& port, const std::string& data) {
    return Node({"--etcd", fmt::format("http://life.test:{}", etcd.port(0)), "--listen", port.address(),
                 "--advertise", fmt::format("http://life.test:{}", port.number()), "--log-key",
                 node.data() + "/log.key"},
                data, system.around({.environment = {"http_proxy=" + proxy.url(), "no_proxy="}}));
  };
  const Node first = member(ports[0], node.data());
  ASSERT_TRUE(rig::becomes_healthy(first.url()));
  const Node second = member(ports[1], folder / "data");
  EXPECT_EQ(rig::insist(second, Player(1, first).next({contract::Evolve{}})).index, 300);
  EXPECT_TRUE(eventually([&] { return second.json("/v1/ledger")["sealed"] == 301; }));
  EXPECT_THAT(heads(), testing::IsEmpty());
}

TEST_F(Network, TheProxyVariablesAreReadAsDocumented) {
  const ScriptedServer proxy(noting([](const Message&) { return http_reply(404, ""); }));
  const auto is_proxied = [&](const std::string& host, const std::vector<std::string>& settings) {
    const std::size_t before = heads().size();
    std::ignore = type_with(User(fmt::format("http://{}:{}", host, node.port())), "show", settings);
    return heads().size() > before;
  };
  // No case below can leave this machine.
  ASSERT_NE(type_with(User(fmt::format("[::ffff:7f00:1]:{}", node.port())), "show", {}).status, 0);
  ASSERT_EQ(type_with(User(fmt::format("http://life.test:{}", node.port())), "show", {"http_proxy="}).status,
            0);

  const std::tuple<std::string, std::string, bool> cases[] = {
      {"", "life.test", true},
      {"", "localhost", false},
      {"", "127.0.0.9", false},
      {"", "[::1]", false},
      {"*", "life.test", false},
      {"other.test, LIFE.test", "life.test", false},
      {".life.test", "eu.life.test", false},
      {"life.test", "wildlife.test", true},
      {"192.0.2.0/24", "192.0.2.7", false},
      {"2.7", "192.0.2.7", true},
      {"2001:db8::80", "[2001:db8::80]", false},
      {"2001:db8::/32", "[2001:db8::80]", false},
  };
  for (const auto& [list, host, expected] : cases)
    EXPECT_EQ(is_proxied(host, {"http_proxy=" + proxy.url(), "no_proxy=" + list}), expected)
        << host << " with " << list;
  unsetenv("http_proxy");
  EXPECT_TRUE(is_proxied("life.test", {"HTTP_PROXY=" + proxy.url()}));
  EXPECT_FALSE(is_proxied("life.test", {"HTTP_PROXY=" + proxy.url(), "http_proxy="}));
}

/// The node behind a server that wants the user "ann" and the password "se@cret".
class Password : public Network {
 protected:
  [[nodiscard]] std::string address(const std::string& password = "se%40cret") const {
    return fmt::format("http://ann:{}@127.0.0.1:{}", password, gate.port());
  }

  static void expect_no_password_in(const std::string& folder) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (file.is_regular_file()) {
        EXPECT_THAT(read(file.path()), Not(HasSubstr("cret"))) << file.path();
      }
    }
  }

  const ScriptedServer gate{[this](const Message& request) {
    if (request.header("Authorization") != "Basic " + ledger::to_base64("ann:se@cret"))
      return http_reply(401, "", "WWW-Authenticate: Basic realm=\"life\"\r\n");
    return request.target().starts_with("/v1/events") ? http_reply(404, "") : relay(node.url(), request);
  }};
};

TEST_F(Password, IsSentByEveryCommandAndNeitherPrintedNorStored) {
  const User user(address(), 1);
  for (const std::string& line :
       {std::string("evolve"), std::string("account --json"), std::string("proof 1 --output saved.proof"),
        "games --node " + address().substr(7), "audit " + address() + " --state audit",
        "export " + address() + " site"}) {
    const Finished finished = run(User::command(line), user.launch());
    EXPECT_EQ(finished.status, 0) << line << finished.err;
    EXPECT_THAT(finished.out + finished.err, Not(HasSubstr("cret")));
  }
  // The node is reached, and has no use for this validator.
  EXPECT_THAT(user.complaint(fmt::format("validate {} --key {} --state validator --name v.test/1 --once",
                                         address(), node.key().text()),
                             2),
              AllOf(HasSubstr("unknown_cosigner"), Not(HasSubstr("cret"))));
  for (const char* job : {"--restore", "--succeed"}) {
    std::vector<std::string> command{
        program("lifeledgerd"), "--data", user.path(job + 2), job, address(), "--key", node.key().text()};
    if (job == std::string("--succeed")) command.insert(command.end(), {"--origin", "successor"});
    const Finished finished = run(command);
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_THAT(finished.out + finished.err, Not(HasSubstr("cret")));
  }
  expect_no_password_in(user.path(""));
  EXPECT_EQ(user.json("forget"), ledger::Json({{"node", gate.url()}, {"forgotten", true}}));
}

TEST_F(Password, IsSentByAReplicaAndNeitherPrintedNorStored) {
  Node replica({"--follow", address()});
  EXPECT_EQ(Player(3, replica).play(replica, {contract::Evolve{}}).index, 300);
  for (const char* path : {"/v1/ledger", "/healthz", "/metrics"})
    EXPECT_THAT(replica.get(path).body, Not(HasSubstr("cret")));
  EXPECT_THAT(replica.stop().err, Not(HasSubstr("cret")));
  expect_no_password_in(replica.data());
}

TEST_F(Password, IsSentToAWitnessAndLeftOutOfThePublishedPolicy) {
  const ScriptedServer witness(noting([](const Message&) { return http_reply(500, ""); }));
  const TempFolder folder;
  const std::string line = Cosigner("w", 19).policy_line();
  write(folder / "policy",
        fmt::format("{} http://ann:secret@127.0.0.1:{}\nquorum none\n", line, witness.port()));
  Node sealing({"--policy", folder / "policy"});
  ASSERT_TRUE(eventually([&] { return heads().size() >= 2; }));
  EXPECT_THAT(heads().front(), HasSubstr("Basic " + ledger::to_base64("ann:secret")));
  EXPECT_EQ(sealing.text("/policy"), fmt::format("{} {}\nquorum none\n", line, witness.url()));
  EXPECT_THAT(sealing.stop().err, AllOf(HasSubstr("did not sign"), Not(HasSubstr("cret"))));
  expect_no_password_in(sealing.data());
}

TEST_F(Password, IsInNoErrorAboutAFlagOrAConfigFile) {
  const User user("");
  const auto hides_it = AllOf(HasSubstr(gate.url()), Not(HasSubstr("cret")));
  EXPECT_THAT(user.complaint("show " + address(), 2), hides_it);
  const std::string config = user.path("node.conf");
  for (const std::string& line : {"follow = \"" + address(), "follow: " + address(),
                                  std::string("follow: https://ann:secret==@example.org")}) {
    write(config, line + '\n');
    EXPECT_THAT(run({program("lifeledgerd"), "--data", user.path("data"), "--config", config}).err,
                AllOf(HasSubstr("line 1"), Not(HasSubstr("cret"))));
  }
  EXPECT_THAT(run({program("lifeledgerd"), "--data", user.path("data"), "--etcd", gate.url(), "--advertise",
                   address()})
                  .err,
              AllOf(HasSubstr("cannot have a password"), Not(HasSubstr("cret"))));
}

TEST_F(Password, IsInNoError) {
  const User user("");
  EXPECT_THAT(user.complaint("show --node " + gate.url(), 2), HasSubstr("wants a user and a password"));
  const rig::Port closed;
  for (const auto& [url, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {address("secret"), "refuses the user and password"},
           {"ann:secret@" + closed.address(), "nothing answers"},
           {address("se@cret"), "percent-encode"},
           {address("1/secret"), "percent-encode"},
           {address("1#secret"), "percent-encode"},
           {address() + "x", "not a URL"},
           {"ftp://ann:secret@" + closed.address(), "not a URL"},
           {"http://ann:secret", "not a URL"}}) {
    for (const char* command : {"show --node ", "audit "})
      EXPECT_THAT(user.complaint(command + url, 2), AllOf(HasSubstr(cause), Not(HasSubstr("cret"))));
  }
}

TEST_F(Network, NamesAreReadFromAFileOnlyIfTheHostHasNoRouteForThem) {
  const User user(node.url(), 1);
  user.type("evolve");
  user.type("name Ann");
  user.type("export " + node.url() + " site");
  const std::string names = http_reply(200, read(user.path("site/names.jsonl")));
  const auto status = [](int code) { return http_reply(code, ""); };
  // The replies for the route and for the file, and how many names are exported, if the export succeeds.
  const std::tuple<std::string, std::string, std::optional<int>> cases[] = {
      {status(404), names, 1},
      {status(403), names, 1},
      {status(404), status(404), 0},
      {status(403), status(403), 0},
      {status(403), status(404), std::nullopt},
      {status(404), status(403), std::nullopt},
      {status(400), status(404), std::nullopt},
      {http_reply(200, R"({"chan)"), status(404), std::nullopt},
      {http_reply(200, R"({"changes":null,"next":null})"), status(404), std::nullopt}};
  for (const auto& one : cases) {
    const ScriptedServer host([&](const Message& request) {
      if (request.target().starts_with("/v1/names")) return std::get<0>(one);
      return request.target() == "/names.jsonl" ? std::get<1>(one) : serve_file(user.path("site"), request);
    });
    const std::string line = "export " + host.url() + " copy";
    if (const std::optional<int> count = std::get<2>(one)) {
      EXPECT_EQ(User("").json(line)["names"], *count);
    } else {
      EXPECT_THAT(User("").complaint(line, 2), HasSubstr("but the names are not"));
    }
  }
}

/// A server that the test drives by hand, while a client calls it from another thread.
class ByHand : public testing::Test {
 protected:
  ByHand() { EXPECT_EQ(listen(port.fd(), 8), 0); }

  [[nodiscard]] Socket accept_next() const {
    int fd = -1;
    EXPECT_TRUE(eventually([&] { return (fd = accept4(port.fd(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0; }));
    return Socket(ledger::Descriptor(fd));
  }

  [[nodiscard]] std::future<int> call(const std::string& body = "") {
    return std::async(std::launch::async,
                      [this, body] { return (body.empty() ? http.get("/") : http.post("/", body)).status; });
  }

  /// Leaves the client with a connection that it has used once.
  [[nodiscard]] Socket used_connection() {
    auto first = call();
    Socket socket = accept_next();
    socket.read_message();
    socket.send("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n");
    EXPECT_EQ(first.get(), 200);
    return socket;
  }

  static auto fails_with(const std::string& cause) {
    return testing::ThrowsMessage<client::NoReply>(HasSubstr(cause));
  }

  const rig::Port port;
  std::stop_source stop;
  client::Http http{port.url(), {.timeout = std::chrono::hours(1), .stop = stop.get_token()}};
};

TEST_F(ByHand, AConnectionIsReusedAndAPostIsNotRepeatedWhenItDies) {
  std::optional<Socket> socket = used_connection();
  auto posted = call(std::string(2 * ledger::limits::mib, ' '));
  EXPECT_EQ(socket->read_message().header("Expect"), "");
  socket.reset();
  EXPECT_THAT([&] { posted.get(); }, fails_with("closed before the reply"));
  EXPECT_EQ(accept_next().read_to_end(), "");
}

TEST_F(ByHand, AStopEndsACallThatIsWaiting) {
  Socket socket = used_connection();
  auto waiting = call();
  socket.read_message();
  stop.request_stop();
  EXPECT_THAT([&] { waiting.get(); }, fails_with("cancelled"));
  EXPECT_THAT([&] { call().get(); }, fails_with("cancelled"));
}

TEST_F(ByHand, TrailersCountTowardsTheLimitOnHeaders) {
  auto waiting = call();
  Socket socket = accept_next();
  socket.read_message();
  std::string reply = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n";
  for (int line = 0; line < 300; ++line) reply += "A: " + std::string(1000, 'b') + "\r\n";
  socket.send(reply + "\r\n");
  EXPECT_THAT([&] { waiting.get(); }, fails_with("headers are too long"));
}

}  // namespace
}  // namespace support
