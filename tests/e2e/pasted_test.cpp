// Accounts, keys and addresses, as they come from a clipboard or a script written on Windows.

#include <gmock/gmock.h>

#include "client/api/node_url.hpp"
#include "tests/e2e/user.hpp"
#include "tests/support/socket.hpp"

namespace {

namespace fs = std::filesystem;
using support::at;
using testing::HasSubstr;
using testing::Not;

support::Finished say(const support::User& user, std::vector<std::string> words) {
  words.insert(words.begin(), support::program("lifeledger"));
  return support::run(words, user.launch());
}

/// Leaves a pin as release 1 did: under the address as it was typed.
void pin_as_typed(const support::User& user, const support::Node& node, const std::string& typed) {
  const support::User visitor(node.url());
  visitor.type("show");
  const auto folder = [](const std::string& url) {
    return "lifeledger/nodes/" + contract::sha256({url}).hex().substr(0, 32);
  };
  ledger::Json pin = ledger::Json::parse(support::read(visitor.path(folder(node.url()) + "/seen.json")));
  pin["url"] = typed;
  fs::create_directories(user.path(folder(typed)));
  support::write(user.path(folder(typed) + "/seen.json"), pin.dump());
}

TEST(Pasted, AnAddressHasOneSpelling) {
  for (const auto& [written, url] : std::initializer_list<std::pair<const char*, const char*>>{
           {"127.0.0.1:8620", "http://127.0.0.1:8620"},
           {" LocalHost:8620/\r", "http://localhost:8620"},
           {"[0:0::1]:8620", "http://[::1]:8620"},
           {"127.0.0.1:8620/index.html?a=1#/lab", "http://127.0.0.1:8620"},
           {"[::FFFF:7f00:1]", "http://[::ffff:127.0.0.1]"},
           {"ann:p%40ss@Life.Example.org/", "https://life.example.org"},
           {"::1", "http://[::1]"},
           {"Life.Example.org", "https://life.example.org"},
           {"life.example.org:8620/Worlds/One/", "https://life.example.org:8620/Worlds/One"},
           {"HTTPS://life.example.org:443/#/games/3", "https://life.example.org"},
           {"http://life.example.org:80/lab#x=3,y=3+bo$2bo", "http://life.example.org"},
           {"http://life.example.org:443/lab", "http://life.example.org:443/lab"}}) {
    EXPECT_EQ(client::NodeUrl::parse(written).url(), url);
  }
  for (const char* written : {"", "http://", "ftp://example.org", "example.org:0", "example.org:x",
                              "me@example.org", "a b", "/life"})
    EXPECT_THROW((void)client::NodeUrl::parse(written), ledger::BadInput) << written;
}

TEST(Pasted, ValuesWorkInFlagsAndVariables) {
  const support::Node node;
  const std::string host = node.url().substr(std::string("http://").size());
  const support::User user(host + "\r", 1);
  user.type("evolve");
  const std::string account = at(user.json("account"), "/account");
  std::string upper = account;
  std::ranges::transform(upper, upper.begin(),
                         [](char c) { return c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c; });
  const std::string key = "\t " + node.key().text() + "\u00a0\r\n";

  for (const std::string& written :
       {"0x" + account, "0X" + upper + "\r", " " + account.substr(0, 32) + " " + account.substr(32)}) {
    const support::Finished finished = say(user, {"account", written, "--key", key, "--json"});
    EXPECT_THAT(finished.out, HasSubstr(R"("tokens":1)")) << finished.err;
  }
  EXPECT_EQ(say(user, {"audit", host, "--key", key}).status, 0);
  const support::Node replica({"--follow", "HTTP://" + host + "/#top", "--key", key});
  EXPECT_EQ(replica.key().text(), node.key().text());
  EXPECT_EQ(node.get("/v1/accounts/0x" + account).status, 400);
  EXPECT_EQ(node.get("/v1/accounts/" + upper).status, 400);
}

TEST(Pasted, ANodeSpeltTwoWaysHasOnePin) {
  const support::Node node;
  const std::string port = std::to_string(node.port());
  const support::User user("");
  EXPECT_THAT(user.complaint("show --node localhost:" + port, 0), HasSubstr("First contact"));
  EXPECT_THAT(user.complaint("show --node HTTP://LOCALHOST:" + port + "/#x", 0),
              Not(HasSubstr("First contact")));
}

TEST(Pasted, APinFromRelease1HoldsUnderEverySpelling) {
  const support::Node node;
  const support::Node other;
  const std::string port = std::to_string(node.port());
  const std::string show = "show --node localhost:" + port;

  const support::User deceived("");
  pin_as_typed(deceived, other, "http://LocalHost:" + port);
  EXPECT_THAT(deceived.complaint(show), HasSubstr("the key pinned for it"));

  const support::User user("");
  pin_as_typed(user, node, "http://LocalHost:" + port);
  EXPECT_THAT(user.complaint(show, 0), Not(HasSubstr("First contact")));

  const support::User torn("");
  pin_as_typed(torn, node, "http://LocalHost:" + port);
  pin_as_typed(torn, other, "http://LOCALHOST:" + port);
  torn.type("show --node " + other.url());
  for (int time = 0; time < 2; ++time) {
    EXPECT_THAT(torn.complaint(show), testing::AllOf(HasSubstr("two spellings"), HasSubstr(node.key().text()),
                                                     HasSubstr(other.key().text())));
  }
  torn.type("forget --node localhost:" + port);
  EXPECT_THAT(torn.complaint(show, 0), HasSubstr("First contact"));
}

TEST(Pasted, APinThatCannotBeMigratedStopsCommandsForItsAddressOnly) {
  const support::Node node;
  const support::Node other;
  const std::string port = std::to_string(node.port());
  const support::User user("");
  pin_as_typed(user, other, "http://LocalHost:" + port);
  // The policy beside the pin cannot move, because a file is in the place of its new folder.
  support::write(fs::directory_iterator(user.path("lifeledger/nodes"))->path() / "policy", "quorum none\n");
  support::write(user.path("lifeledger/policies"), "");

  const std::string show = "show --node localhost:" + port;
  EXPECT_THAT(user.complaint(show, 2), HasSubstr("policies"));
  user.type("log --node " + other.url());
  fs::remove(user.path("lifeledger/policies"));
  EXPECT_THAT(user.complaint(show), HasSubstr("the key pinned for it"));
}

TEST(Pasted, OfTwoPinsFromRelease1TheLongerAppliesAndBothAreKept) {
  const support::Node node;
  const std::string port = std::to_string(node.port());
  const support::User user("");
  pin_as_typed(user, node, "http://LocalHost:" + port);
  support::User(node.url(), 1).type("evolve");
  pin_as_typed(user, node, "http://LOCALHOST:" + port);

  user.type("forget --node " + node.url());
  const fs::path nodes = user.path("lifeledger/nodes");
  const fs::path pin =
      nodes / contract::sha256({"http://localhost:" + port}).hex().substr(0, 32) / "seen.json";
  EXPECT_EQ(at(ledger::Json::parse(support::read(pin)), "/checkpoint"), node.checkpoint().note);
  EXPECT_EQ(std::ranges::count_if(fs::recursive_directory_iterator(nodes),
                                  [](const auto& file) { return file.is_regular_file(); }),
            2);

  // The migration is done, so no later command reads the pins of other addresses.
  pin_as_typed(user, support::Node(), "http://localHOST:" + port);
  EXPECT_THAT(user.complaint("show --node localhost:" + port, 0), Not(HasSubstr("First contact")));
}

TEST(Pasted, ARedirectIsNamedAndNotFollowed) {
  const support::Node node;
  const support::ScriptedServer moved([&](const support::Message&) {
    return support::http_reply(301, "", "Location: " + node.url() + "/checkpoint\r\n");
  });
  const support::User user(moved.url());
  for (const std::string& line : {std::string("show"), "audit " + moved.url()})
    EXPECT_THAT(user.complaint(line, 2), HasSubstr("redirects to " + node.url()));
}

}  // namespace
