// The log's side of C2SP's tlog-witness, against the habits of the witnesses that exist.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <future>
#include <list>

#include "tests/support/sealing.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace support;
using testing::HasSubstr;

/// A node that has a few entries, and as yet no policy.
struct Witnesses : testing::Test {
  Witnesses() {
    player.play(node, calls_from("evolve 0"));
    second = node.checkpoint();
    for (int i = 0; i < 3; ++i) player.play(node, calls_from("evolve 0"));
  }

  void add(const std::string& name, Witness::Habits habits, bool knows_log = true) {
    Witness& witness = witnesses.emplace_back(name, 20 + witnesses.size());
    if (knows_log && !habits.log) habits.log = key;
    witness.set(std::move(habits));
    policy += witness.policy_line() + '\n';
  }

  void require(const std::string& group) {
    write(folder / "policy", policy + "group these " + group + "\nquorum these\n");
    node.restart({"--policy", folder / "policy"});
  }

  [[nodiscard]] bool seal_comes_to_meet_policy() const {
    const ledger::Policy wanted = ledger::Policy::load(folder / "policy");
    return eventually([&] { return await_seal(node).check(key, wanted).has_value(); });
  }

  [[nodiscard]] bool logs(const std::string& words) {
    return eventually([&] { return mentions(node.process().err(), words); });
  }

  const TempFolder folder;
  std::list<Witness> witnesses;
  std::string policy;
  Node node;
  const ledger::VerifierKey key = node.genesis().key;
  Player player{1, node};
  ledger::TreeHead second;
};

TEST_F(Witnesses, AllSignWhateverTheirHabits) {
  add("strict", {.strict = true});
  add("credulous", {.trusts_first_old = true});
  add("two-lines", {.adds_unknown_line = true});
  add("busy", {.overloaded = 2});
  add("lossy", {.loses_replies = 1});
  add("acquainted", {.held = second});
  require("all strict credulous two-lines busy lossy acquainted");
  ASSERT_TRUE(seal_comes_to_meet_policy()) << node.process().err();

  // After a restart the node no longer knows what they hold.
  for (const bool restarts : {false, true}) {
    if (restarts) node.restart();
    player.play(node, calls_from("evolve 0"));
    ASSERT_TRUE(seal_comes_to_meet_policy()) << node.process().err();
  }
  const ledger::Seal seal = await_seal(node);
  EXPECT_EQ(seal.checkpoint_note.signatures.size(), 1 + witnesses.size());
  EXPECT_EQ(seal.state_note.signatures.size(), 1U);
  EXPECT_EQ(node.text("/checkpoint"), seal.checkpoint_note.only_signed_by(key).bytes());
}

TEST_F(Witnesses, EachRefusalIsExplainedAndHoldsUpNothing) {
  const ledger::VerifierKey namesake{key.name, key_from(5).public_key()};
  const ledger::Hash other_root = contract::sha256({"another history"});
  add("good", {});
  add("a", {.unknown_origin = 404}, false);
  add("b", {.unknown_origin = 403}, false);
  add("c", {.log = namesake, .untrusted_signature = 500});
  add("d", {.other_root = 409, .held = {{5, other_root}}});
  add("e", {.other_root = 422, .held = {{5, other_root}}});
  add("f", {.held = {{2, other_root}}});
  add("g", {.held = {{900, other_root}}});
  add("h", {.signs_wrongly = true});
  require("any good a b c d e f g h");

  const std::pair<const char*, const char*> explanations[] = {
      {"a", "it answered with HTTP status 404: it may not have been given this log's origin and key"},
      {"b", "it answered with HTTP status 403: it may not have been given this log's origin and key"},
      {"c", "it answered with HTTP status 500: it has failed, or does not trust this log's key"},
      {"d", "it answered with HTTP status 409: it has signed another history"},
      {"e", "it answered with HTTP status 422: it has signed another history"},
      {"f", "it answered with HTTP status 422: it has signed another history"},
      {"g", "it has signed 900 entries, more than this log has"},
      {"h", ""},
  };
  for (const auto& [name, words] : explanations) {
    ASSERT_TRUE(logs(fmt::format("witness {} did not sign: {}", name, words))) << node.process().err();
    ASSERT_TRUE(logs(fmt::format("witness {} is down", name)));
    EXPECT_THAT(node.text("/metrics"), HasSubstr(fmt::format("cosigner_up{{name=\"{}\"}} 0\n", name)));
  }
  player.play(node, calls_from("evolve 0"));
  ASSERT_TRUE(seal_comes_to_meet_policy());
  EXPECT_EQ(await_seal(node).checkpoint_note.signatures.size(), 2U);

  std::next(witnesses.begin())->set({.log = key});
  EXPECT_TRUE(logs("witness a signs again"));
}

TEST_F(Witnesses, OneThatHangsHoldsUpNoMoveNoOtherWitnessAndNoStop) {
  std::promise<void> release;
  const ScriptedServer hanging([released = release.get_future().share()](const Message& /*request*/) {
    released.wait();
    return std::string();
  });
  policy = Cosigner("hanging", 19).policy_line() + ' ' + hanging.url() + '\n';
  add("good", {});
  require("any hanging good");
  player.play(node, calls_from("evolve 0"));
  EXPECT_TRUE(seal_comes_to_meet_policy());

  require("all hanging good");
  player.play(node, calls_from("evolve 0"));
  EXPECT_TRUE(logs("witness hanging did not sign"));
  EXPECT_TRUE(logs("witness hanging is down; the published seal is"));
  EXPECT_THAT(node.text("/metrics"), HasSubstr("\nlifeledger_seal_lag_entries 1\n"));
  EXPECT_EQ(node.stop().status, 0);
  release.set_value();
}

}  // namespace
