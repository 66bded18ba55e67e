// A config file or an environment, as people write them, either works or stops the node before anything is
// made.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/node.hpp"
#include "tests/support/player.hpp"
#include "tests/support/shorthand.hpp"
#include "tests/support/socket.hpp"

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Config : public testing::Test {
 protected:
  [[nodiscard]] support::Launch launch() const {
    return {.environment = {"HOME=" + folder_ / "home"}, .folder = folder_.path()};
  }

  /// Starts a node on that file alone, and gives what it has said by the time it serves or stops.
  [[nodiscard]] std::string start(const std::string& text) const {
    support::write(folder_ / "life.conf", text);
    support::Process node(
        {support::program("lifeledgerd"), "--config", "life.conf", "--listen", "127.0.0.1:0"}, launch());
    EXPECT_TRUE(support::eventually([&] { return !node.running() || !node.out().empty(); }));
    return node.err() + node.out();
  }

  support::TempFolder folder_;
};

TEST_F(Config, EachWayOfWritingItFoundsTheSameLedger) {
  for (const char* text : {
           "# mine\rorigin = \"example.org/a#b\"\rdim = 16\r",
           "\xef\xbb\xbforigin='example.org/a#b' # mine\r\n\r\n--dim=\"16\"\r\naudit\r\n",
           "```toml\n[default]\n; mine\n  origin\u00a0=\u00a0\"example.org/a#b\"\n\"dim\" = 16\t# small\n```",
           "origin = \"example.org/a#b\"\nspare = [\n  \"192.0.2.0/24\", # office\n  \"::1\",\n]\ndim = "
           "16\ndim = 16\n"
           "spare = 198.51.100.1, 198.51.100.2\ntrusted-proxy = []\nlisten = [::1]:1\naudit = false",
       }) {
    SCOPED_TRACE(text);
    support::write(folder_ / "life.conf", text);
    const support::Node node({"--config", folder_ / "life.conf"});
    EXPECT_EQ(node.key().name, "example.org/a#b");
    EXPECT_EQ(node.json("/v1/ledger")["dim"], 16);
  }
}

TEST_F(Config, AMistakeIsNamedWithItsLineAndNothingIsMade) {
  for (const auto& [line, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"origin = \"example.org/life", "not closed"},
           {"origin = example.org/life\"", "not opened"},
           {"origin = “example.org/life”", "typographic"},
           {"origin", "origin has no value"},
           {"origin = # later", "origin has no value"},
           {"origin = my world", "one value"},
           {"origin = \"my world\"", "without a space"},
           {"origin = a ; mine", "a comment starts with #"},
           {"spawn_cost = 3", "write: spawn-cost ="},
           {"--Dim = 16", "write: dim ="},
           {"dim: 16", "write: dim ="},
           {"size = 16", "'size' is not a setting"},
           {"[node]", "is not a setting"},
           {"]", "is not a setting"},
           {"origin = example.org/life;", "unexpected"},
           {"key = abc", "not a verifier key"},
           {"trusted-proxy = 127.0.0.1/99", "127.0.0.1/99"},
           {"dim = 16.0", "whole number"},
           {"dim = 1,000", "one value"},
           {"audit = perhaps", "audit needs true or false, not 'perhaps'"},
           {"audit = \"\"", "audit needs true or false"},
           {"allow = \"\"", "allow has no value"},
           {"policy = ''", "policy has no value"},
           {"spare = [\"::1\"", "not closed"},
           {"log-key = ~nobody/log.key", "whole path"},
           {"follow = http://", "not a URL"},
           {"etcd = \"http://127.0.0.1:1,http://\"", "not a URL"},
           {"pace = -0.5", "not a number from 0 to 86400"},
           {"data = other", "already has another value"},
           {std::string("d\0i\0m\0", 6), "UTF-8"}}) {
    const std::string said = start("data = ledger\r\n\r\n" + line + "\r\npace = 1\r\n");
    EXPECT_THAT(said, testing::AllOf(HasSubstr("life.conf: line 3: "), HasSubstr(cause))) << line;
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_.path()), {}), 1) << line;
  }
  EXPECT_THAT(start("data = \"\"\n"), HasSubstr("line 1: data has no value"));

  support::write(folder_ / "life.conf", "data = ledger\nlisten = 8620\n");
  EXPECT_THAT(support::run({support::program("lifeledgerd"), "--config", "life.conf"}, launch()).err,
              testing::AllOf(HasSubstr("life.conf: line 2: "), HasSubstr("give HOST:PORT")));
  EXPECT_FALSE(fs::exists(folder_ / "ledger"));
}

TEST_F(Config, TheCommandLineOverridesTheEnvironmentAndThatOverridesTheFile) {
  support::write(folder_ / "life.conf", "origin = file\ndim = 8\nspawn-cost = 1\npace = 3\nread-only\n");
  support::write(folder_ / "my deny #1", "192.0.2.7");
  const support::Node node(
      {"--dim", "16"}, {},
      {.environment = {"LIFELEDGERD_CONFIG=" + folder_ / "life.conf", "LIFELEDGERD_DIM=12",
                       "LIFELEDGERD_ORIGIN=\"example.org/quoted\"\r", "LIFELEDGERD_SPAWN_COST=2",
                       "LIFELEDGERD_READ_ONLY=false", "LIFELEDGERD_REBUILD=0",
                       "LIFELEDGERD_PACE=", "LIFELEDGERD_DENY=" + folder_ / "my deny #1",
                       "LIFELEDGERD_TRUSTED_PROXY=10.0.0.0/8, 127.0.0.1",
                       "LIFELEDGERD_PORT=tcp://10.0.0.11:8620", "LIFELEDGERD_ETCD_SERVICE_HOST=10.0.0.12"}});
  const ledger::Json about = node.json("/v1/ledger");
  EXPECT_EQ(node.key().name, "example.org/quoted");
  EXPECT_EQ(about["dim"], 16);
  EXPECT_EQ(about["spawn_cost"], 2);
  EXPECT_EQ(about["pace_ms"], 3000);
  const std::string move = ledger::dump(ledger::to_json(support::Player(1, node).sign({contract::Evolve{}})));
  support::Socket socket(node.port());
  socket.send(
      fmt::format("POST /v1/transactions HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: 192.0.2.7\r\n"
                  "Content-Length: {}\r\n\r\n{}",
                  move.size(), move));
  EXPECT_THAT(socket.read_message().body, HasSubstr("forbidden"));
}

TEST_F(Config, EveryFlagHasAVariable) {
  const std::string help = support::run({support::program("lifeledgerd"), "--help"}).out;
  std::size_t flags = 0;
  for (const std::string_view line : ledger::split(help, '\n')) {
    if (!line.starts_with("  --") || line.starts_with("  --version") || line.starts_with("  --config"))
      continue;
    std::string variable = "LIFELEDGERD_";
    for (const char c : line.substr(4, line.find(' ', 4) - 4))
      variable += c == '-' ? '_' : static_cast<char>(std::toupper(c));
    // The name is known if the complaint is about the value.
    EXPECT_THAT(support::run({support::program("lifeledgerd")}, {.environment = {variable + "=\"open"}}).err,
                HasSubstr(variable + ": the quote"));
    ++flags;
  }
  EXPECT_GT(flags, 30);
}

TEST_F(Config, AMistakeInTheEnvironmentIsNamedAndNothingIsMade) {
  for (const auto& [variable, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"LIFELEDGERD_TRUSTED_PROXIES=::1",
            "LIFELEDGERD_TRUSTED_PROXIES: there is no flag --trusted-proxies"},
           {"LIFELEDGERD_DIM=big", "LIFELEDGERD_DIM: --dim: 'big' is not a whole number"},
           {"LIFELEDGERD_SPARE=::1,nowhere", "LIFELEDGERD_SPARE: "},
           {"LIFELEDGERD_AUDIT=perhaps", "LIFELEDGERD_AUDIT: "},
           {"LIFELEDGERD_REQUIRE_ORIGIN=yes", "a new one needs a name"}}) {
    const support::Finished refused = support::run(
        {support::program("lifeledgerd")}, {.environment = {"LIFELEDGERD_DATA=" + folder_ / "life",
                                                            "LIFELEDGERD_LISTEN=127.0.0.1:0", variable}});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(cause));
    EXPECT_TRUE(!fs::exists(folder_ / "life") || fs::is_empty(folder_ / "life")) << variable;
  }
}

TEST_F(Config, ThePackagesFileKeepsAnExistingLedgerOnItsOwnKeyAndServesAReplicaToo) {
  const std::string packaged =
      support::edited(support::read(support::source_folder() / "tools/package/lifeledgerd.conf"),
                      "/var/lib/lifeledger-key", folder_.path().string());
  EXPECT_THAT(start(packaged + "data = new\n"), HasSubstr("a new one needs a name"));
  const std::string key = support::Node({}, folder_ / "old").key().text();
  EXPECT_THAT(start(packaged + "data = old\n"), testing::AllOf(HasSubstr(key), HasSubstr("signs with")));
  EXPECT_FALSE(fs::exists(folder_ / "log.key"));

  const support::Node upstream;
  EXPECT_THAT(start(packaged + "data = copy\nfollow = " + upstream.url()), HasSubstr(upstream.key().text()));
  EXPECT_EQ(
      support::run({support::program("lifeledgerd"), "--config", "life.conf", "--rebuild"}, launch()).status,
      0);
}

TEST_F(Config, ATildeIsTheHomeFolder) {
  EXPECT_THAT(start("data = \"~/life\"\nlog-key = $HOME/life/my.key\n"), HasSubstr("is at"));
  EXPECT_TRUE(fs::exists(folder_ / "home/life/ledger.db") && fs::exists(folder_ / "home/life/my.key"));
  EXPECT_FALSE(fs::exists(folder_ / "~"));
}

TEST_F(Config, TwoValuesForOneNameStopAnExistingLedgerToo) {
  support::Node({"--dim", "16"}, folder_ / "life").stop();
  EXPECT_THAT(
      start("data = life\ndim = 16\npace = 1\ndim = 64\n"),
      testing::AllOf(HasSubstr("line 4: dim already has another value"), testing::Not(HasSubstr("is at"))));
}

TEST_F(Config, AFolderThatIsNamedTildeIsStillFound) {
  const std::string key = support::Node({"--dim", "16"}, folder_ / "~/life").key().text();
  EXPECT_THAT(start("data = \"~/life\"\n"), HasSubstr(key));
  EXPECT_FALSE(fs::exists(folder_ / "home"));
}

}  // namespace
