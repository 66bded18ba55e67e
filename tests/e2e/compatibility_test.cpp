// What was stored with format 1 opens, whole, in every later version.

#include <gtest/gtest.h>

#include "tests/e2e/user.hpp"
#include "tests/support/node.hpp"

namespace {

using support::at;

constexpr const char* key = "example.org/format-1+73c93447+AUFN/ewNJ/z6bPjU3DERw3ylfzykaTtaeKRh8tTrLDCl";
constexpr const char* root = "e2e61ff612a8c14661ad66c34a4ec19bb8ac731158d56c77b6fc2c2d06b957bb";

class Format1 : public testing::Test {
 protected:
  Format1() {
    std::filesystem::copy(support::source_folder() / "tests/fixtures/format-1", copy_.path(),
                          std::filesystem::copy_options::recursive);
  }

  support::TempFolder copy_;
};

TEST_F(Format1, ExportFolderAndProofStillCheck) {
  const support::User auditor("");
  for (const char* source : {"export", "data"}) {
    EXPECT_EQ(at(auditor.json("audit " + copy_ / source + " --key " + key), "/root"), root);
  }
  EXPECT_EQ(at(auditor.json("verify " + copy_ / "entry-2.tlog-proof" + " --key " + key), "/index"), "2");
}

TEST_F(Format1, NodeAndWalletPlayOn) {
  const support::Node node({}, copy_ / "data");
  const support::User player(node.url());
  const std::string wallet = " --wallet " + copy_ / "wallet.pem";

  const ledger::Json account = player.json("account" + wallet);
  EXPECT_EQ(at(account, "/account"), "f889af2726bee428c8063af62f44796370c64fd4248487c084162c191cd6f671");
  EXPECT_EQ(at(account, "/credits"), "2");
  EXPECT_EQ(at(account, "/tokens"), "19");
  EXPECT_EQ(at(account, "/unused_tokens"), "17");
  EXPECT_EQ(at(player.json("show --game 1"), "/rule"), "B36/S23");
  EXPECT_EQ(at(player.json("show --generation 21"), "/rows/4"), "201326592");

  EXPECT_EQ(at(player.json("evolve" + wallet), "/receipts/0/events/0/generation"), "22");
  EXPECT_EQ(at(player.json("export " + node.url() + " " + copy_ / "export"), "/added"), "1");
  EXPECT_EQ(at(player.json("audit " + copy_ / "data"), "/size"), "9");
}

}  // namespace
