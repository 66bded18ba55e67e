// No command destroys a key, a database or another's file.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "ledger/audit/evidence.hpp"
#include "tests/e2e/user.hpp"
#include "tests/support/forge.hpp"
#include "tests/support/rig.hpp"

namespace {

using namespace support;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
namespace fs = std::filesystem;

struct Outputs : testing::Test {
  Outputs() { user.type("evolve"); }

  /// Each ends where a file's name goes.
  [[nodiscard]] std::vector<std::string> writers() const {
    return {"proof 1 --output ", "show --output ", "audit " + node.url() + " --save ",
            "run --random --output ", "scan Life --soups 1 --output "};
  }

  Node node;
  const User user{node.url(), 1};
  const std::string wallet = user.path("lifeledger/wallet.pem");
};

TEST_F(Outputs, NoneReplacesAKeyOrADatabaseEvenThroughALink) {
  fs::create_symlink(wallet, user.path("soft"));
  fs::create_hard_link(wallet, user.path("hard"));
  fs::create_symlink(node.data() + "/ledger.db", user.path("ledger"));
  std::string utf_16 = "\xff\xfe";
  for (const char c : read(wallet)) utf_16 += {c, '\0'};
  write(user.path("notepad.txt"), utf_16);

  const std::string data = node.data();
  for (const std::string& file :
       {wallet, user.path("soft"), user.path("hard"), user.path("notepad.txt"), data + "/log.key",
        user.path("ledger"), data + "/ledger.db-wal", data + "/names.db"}) {
    const std::string before = read(file);
    for (const std::string& writer : writers())
      EXPECT_THAT(user.complaint(writer + file, 2), HasSubstr("never overwritten"));
    EXPECT_THAT(user.complaint(fmt::format("audit {} --evidence {}", node.url(), file), 2),
                HasSubstr("never overwritten"));
    EXPECT_THROW(ledger::replace_file(file, "x"), ledger::BadInput) << file;
    EXPECT_TRUE(read(file) == before) << file;
  }
}

TEST_F(Outputs, ADashIsStandardOutputAndAnOrdinaryFileIsReplaced) {
  for (const std::string& writer : writers()) {
    write(user.path("out"), "old");
    user.type(writer + "out");
    EXPECT_EQ(user.type(writer + "-"), read(user.path("out"))) << writer;
  }
  EXPECT_THAT(user.complaint("audit " + node.url() + " --save - --json", 2), HasSubstr("standard output"));

  Forge forge;
  forge.append(forge.player(1).sign({contract::Evolve{}}));
  forge.publish().write_to(user.path("illegal"));
  EXPECT_TRUE(ledger::Evidence::parse(user.type("audit illegal --evidence -", 1)));
  EXPECT_FALSE(fs::exists(user.path("-")));
}

TEST_F(Outputs, AnExportAndADataFolderStayApart) {
  fs::create_directory_symlink(node.data(), user.path("link"));
  const std::string exporting = "export " + node.url() + " ";
  user.type(exporting + "backup");
  EXPECT_THAT(rig::lifeledgerd({"--data", user.path("backup"), "--listen", "127.0.0.1:0"}).err,
              HasSubstr("is an export"));
  EXPECT_FALSE(fs::exists(user.path("backup/log.key")));

  EXPECT_THAT(user.complaint(exporting + node.data(), 2), HasSubstr("is a node's data folder"));
  node.stop();
  EXPECT_THAT(user.complaint("export backup link", 2), HasSubstr("is a node's data folder"));
  EXPECT_FALSE(fs::exists(node.data() + "/checkpoint"));

  write(user.path("keys/log.key"), read(wallet));
  EXPECT_THAT(user.complaint("export backup keys", 2), HasSubstr("holds a log key"));
  EXPECT_THAT(user.complaint("audit backup --state link/seals", 2), HasSubstr("a node's own state"));

  write(user.path("papers/policy"), "mine");
  EXPECT_THAT(user.complaint("export backup papers", 2), HasSubstr("'policy' would be replaced"));
  EXPECT_EQ(read(user.path("papers/policy")), "mine");
}

TEST_F(Outputs, AKeyThatOthersCanReadIsPointedOut) {
  EXPECT_THAT(user.complaint("evolve", 0) + node.process().err(), Not(HasSubstr("chmod")));
  fs::permissions(wallet, fs::perms::others_read, fs::perm_options::add);
  EXPECT_THAT(user.complaint("evolve", 0), HasSubstr("chmod 600 " + wallet));
  fs::permissions(node.data() + "/log.key", fs::perms::group_read, fs::perm_options::add);
  node.restart();
  EXPECT_THAT(node.process().err(), AllOf(HasSubstr("can be read by other users"), HasSubstr("log.key")));
}

}  // namespace
