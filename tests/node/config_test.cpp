// A config file as people write it either works, or stops the node before anything is made.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/node.hpp"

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
           {"audit = perhaps", "perhaps"},
           {"spare = [\"::1\"", "not closed"},
           {"log-key = ~nobody/log.key", "whole path"},
           {"follow = http://", "not a URL"},
           {"data = other", "already has another value"},
           {std::string("d\0i\0m\0", 6), "UTF-8"}}) {
    const std::string said = start("data = ledger\r\n\r\n" + line + "\r\npace = 1\r\n");
    EXPECT_THAT(said, testing::AllOf(HasSubstr("life.conf: line 3: "), HasSubstr(cause))) << line;
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_.path()), {}), 1) << line;
  }
  EXPECT_THAT(start("data = \"\"\n"), HasSubstr("line 1: data has no value"));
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
