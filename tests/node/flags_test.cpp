// A flag either acts or is refused, and none is dropped by being left out.

#include <gmock/gmock.h>

#include "tests/e2e/user.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/sealing.hpp"

namespace rig {
namespace {

using support::Finished;
using support::Node;
using testing::AllOf;
using testing::HasSubstr;

struct GivenFlags : testing::Test {
  GivenFlags() {
    support::write(policy, support::validators_policy({ada}, 1));
    support::write(no_policy, "quorum none\n");
    support::Player(1, node).play(node, {contract::Evolve{}});
    support::await_seal(node);
  }

  static Finished try_to_serve(const std::string& data, const Flags& more = {}) {
    return lifeledgerd(Flags{"--data", data, "--listen", "127.0.0.1:0"} + more);
  }

  static void await_policy(const Node& keeper) {
    ASSERT_TRUE(
        support::eventually([&] { return std::filesystem::exists(keeper.data() + "/seals/policy"); }));
  }

  const support::Cosigner ada{"ada", 11};
  support::TempFolder folder;
  const std::string policy = folder / "policy";
  const std::string no_policy = folder / "empty.policy";
  Node node;
};

TEST_F(GivenFlags, OneThatWouldDoNothingIsRefusedBeforeAnythingIsMade) {
  const Flags restoring{"--restore", node.url()};
  const std::vector<std::pair<Flags, Flags>> cases = {
      {restoring, {"--listen", "127.0.0.1:0"}}, {restoring, {"--policy", policy}},
      {restoring, {"--log-key", "key"}},        {restoring, {"--confirm-newest", "2"}},
      {{"--rebuild"}, {"--pace", "5"}},         {{"--take-down", "1"}, {"--audit"}},
      {{"--read-only"}, {"--pace", "5"}},       {{"--read-only"}, {"--guard-folder", "guards"}},
      {{"--read-only"}, {"--deny", "list"}},    {{"--follow", node.url()}, {"--guard-folder", "guards"}}};
  for (const auto& [mode, idle] : cases) {
    const Finished refused = lifeledgerd(Flags{"--data", folder / "data"} + mode + idle);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(idle[0] + " would do nothing"));
    EXPECT_FALSE(std::filesystem::exists(folder / "data"));
  }

  const support::User user(node.url(), 1);
  for (const char* line :
       {"show --scale 4", "show --format rle --every 2", "run --random --fps 5", "fate xq4_153 --seed 3",
        "games --wallet other.pem", "proof 1 --from copy --node http://127.0.0.1:1"})
    EXPECT_THAT(user.complaint(line, 2), HasSubstr("would do nothing"));
}

TEST_F(GivenFlags, AJobAuditsWhenAskedAndTakesTheNodesConfigFile) {
  support::write(folder / "node.conf", "listen = \"127.0.0.1:0\"\npace = 5\naudit = true\n");
  const Flags restoring{"--data", folder / "data", "--restore", node.url()};
  for (const Flags& job : {restoring + Flags{"--audit"},
                           Flags{"--data", folder / "data", "--rebuild", "--config", folder / "node.conf"}}) {
    const Finished done = lifeledgerd(job);
    EXPECT_EQ(done.status, 0);
    EXPECT_THAT(done.err, HasSubstr("the audit passed: 2 entries"));
  }
  support::tamper(folder / "data", "UPDATE accounts SET credits = 99");
  EXPECT_THAT(lifeledgerd(restoring + Flags{"--audit"}).err,
              HasSubstr("the audit failed with state_mismatch"));
}

TEST_F(GivenFlags, AReadOnlyNodeShowsOnlyASealThatMeetsItsPolicy) {
  node.stop();
  EXPECT_THAT(try_to_serve(node.data(), {"--read-only", "--policy", policy}).err,
              HasSubstr("does not meet --policy"));
  node.restart({"--policy", policy});
  ASSERT_TRUE(support::eventually([&] {
    return support::mentions(node.post("/v1/seals", ada.cosigned(node.text("/v1/seals/next"))).body,
                             R"("published":true)");
  }));
  node.restart({"--read-only", "--policy", policy});
  EXPECT_EQ(node.text("/policy"), support::read(policy));
  node.restart({"--read-only"});
  EXPECT_EQ(node.text("/policy"), support::read(policy));
}

TEST_F(GivenFlags, ARestartDropsNoValidatorsUnasked) {
  node.restart({"--policy", policy});
  await_policy(node);
  Node plain_replica({"--follow", node.url()});
  Node strict_replica({"--follow", node.url(), "--policy", policy});
  for (Node* replica : {&plain_replica, &strict_replica}) {
    await_policy(*replica);
    replica->stop();
  }
  ASSERT_EQ(lifeledgerd({"--data", folder / "restored", "--restore", node.url()}).status, 0);
  node.stop();

  for (const Finished& refused :
       {try_to_serve(node.data()), try_to_serve(folder / "restored"), try_to_serve(plain_replica.data()),
        try_to_serve(strict_replica.data(), {"--follow", node.url()})}) {
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, AllOf(HasSubstr("without --policy"), HasSubstr("quorum none")));
  }
  plain_replica.restart();

  node.restart({"--policy", no_policy});
  support::Player(2, node).play(node, {contract::Evolve{}});
  support::await_seal(node);
  node.restart({});
  EXPECT_EQ(node.get("/healthz").status, 200);
}

}  // namespace
}  // namespace rig
