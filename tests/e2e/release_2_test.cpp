// What users stored with release 2 opens, whole, and what it answered is answered still.

#include "tests/e2e/release.hpp"
#include "tests/support/sealing.hpp"

namespace {

class Release2 : public support::Release {
 protected:
  Release2() : Release("release-2") {}
};

TEST_F(Release2, EveryRouteAnswersAsItDid) {
  support::Node node = configured_node();
  expect_recorded_replies(node, "data");
  EXPECT_FALSE(support::mentions(node.stop().err, "damaged"));
}

TEST_F(Release2, EveryCommandPrintsWhatItDid) {
  const support::Node node = configured_node();
  pin(node);
  expect_recorded_commands(node);
}

TEST_F(Release2, APolicyThatWasKeptForOneAddressAppliesAtAnother) {
  const support::Node node = configured_node();
  EXPECT_PRED2(support::mentions, player_.type("account --node " + node.url()), "seen by 1 witness");
}

TEST_F(Release2, TheValidatorGoesOnFromWhereItWas) {
  support::Node node = configured_node();
  support::await_next(node, node.checkpoint().size);
  const ledger::Json signing = player_.json("validate " + node.url() + " --key " + node.key().text() +
                                            " --state validator --name example.net/validator --once");
  EXPECT_EQ(support::at(signing, "/replayed"), "1");
  EXPECT_PRED2(support::mentions, support::read(player_.path("trusted.policy")),
               support::at(signing, "/policy_line"));
  EXPECT_EQ(support::await_seal(node).head.size, node.checkpoint().size);
}

}  // namespace
