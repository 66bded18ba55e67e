// What an audit, an export and a stranger make of a succession.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "ledger/audit/audit.hpp"
#include "ledger/audit/export.hpp"
#include "ledger/log/tile_folder.hpp"
#include "tests/ledger/verdicts.hpp"
#include "tests/support/sealing.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace ledger;
using namespace support;
using testing::HasSubstr;
namespace fs = std::filesystem;

TEST(SuccessionVector, AuditsAsItsFileSaysWithOrWithoutTheKey) {
  const fs::path vectors = source_folder() / "tests/vectors";
  const Json expected = parse_json(read(vectors / "seals.json")).value()["audits"]["succeeded"];
  const auto field = [&](const char* name) { return expected[name].get<std::string>(); };
  TileFolder log(vectors / "succeeded");
  for (const auto& key : {VerifierKey::parse(field("key")), std::optional<VerifierKey>()}) {
    const Audited audited = audit(log, {.key = key}).value();
    EXPECT_EQ(audited.key.text(), field("key"));
    EXPECT_EQ(audited.ledger_id.hex(), field("ledger"));
    EXPECT_EQ(audited.checkpoint.root.hex(), field("root"));
    EXPECT_EQ(audited.state_root.hex(), field("state"));
    EXPECT_EQ(audited.succession, 4U);
    EXPECT_TRUE(audited.sealed);
  }
  const AuditResult outdated = audit(log, {.key = VerifierKey::parse(field("first_key"))});
  EXPECT_EQ(verdict_of(outdated), "bad_checkpoint");
  EXPECT_THAT(outdated.error().detail, HasSubstr(field("key")));
}

/// Three worlds. The first has 4 entries, and goes on to 5 in `left_behind`. Its successor takes over at
/// entry 4, and the successor's successor at entry 6.
struct Successors : testing::Test {
  Successors() {
    for (const char* script : {"evolve infinite", "give_life 2 0 0; evolve 0", "evolve 0"})
      first.play(player, calls_from(script));
    left_behind = second = first;
    Player stranger = first.player(2);
    left_behind.play(stranger, calls_from("evolve 0"));
    succeed(second, "example.org/second", 11);
    third = second;
    succeed(third, "example.org/third", 12);
  }

  void succeed(Forge& forge, const std::string& name, std::uint64_t seed) {
    forge.succeed(name, seed);
    player.follow(forge.ledger_id);
    forge.play(player, calls_from("evolve infinite"));
  }

  [[nodiscard]] std::string exported(const Forge& forge, const std::optional<VerifierKey>& key = {}) const {
    LogFiles log = forge.publish();
    return verdict_of(export_log(log, folder / "copy", key, {}));
  }

  Forge first{{.dim = 8}};
  Player player = first.player(1);
  Forge left_behind;
  Forge second;
  Forge third;
  TempFolder folder;
};

TEST_F(Successors, HaveTheWholeStateUnderTheLastId) {
  LogFiles log = third.publish();
  log.files["seal"] = seal_of(third).text();
  const Audited audited = audit(log, {}).value();
  EXPECT_EQ(audited.ledger_id, third.ledger_id);
  EXPECT_EQ(audited.key, third.signer());
  EXPECT_EQ(audited.state_root, naive_state_root(third.model));
  EXPECT_EQ(audited.sealed, 8U);
}

TEST_F(Successors, AreIllegalIfAnyPartIsWrong) {
  const std::string text = third.entries[6];
  const Succession honest = Succession::parse(text).value();
  const auto with_key = [&](const std::string& name, const Forge& owner) {
    return Succession{honest.follows, honest.after, {name, owner.key.public_key()}}.text();
  };
  const std::vector<std::string> illegal = {"lifeledger/2 succession",
                                            "lifeledger/2 succession\n",
                                            text + "\n",
                                            text.substr(0, text.size() - 1),
                                            edited(text, second.ledger_id.hex(), first.ledger_id.hex()),
                                            edited(text, "after 6", "after 5"),
                                            edited(text, "after 6", "after 06"),
                                            edited(text, "after 6 ", "after 6  "),
                                            edited(text, honest.after.root.hex(), Hash().hex()),
                                            edited(text, "example.org/third", "example.org/other"),
                                            with_key(first.origin, third),
                                            with_key(second.origin, third),
                                            with_key(third.origin, first),
                                            with_key(third.origin, second)};
  for (const std::string& entry : illegal) {
    Forge forge = third;
    forge.entries[6] = entry;
    EXPECT_EQ(verdict_on(forge.publish(), {.key = forge.signer()}), "bad_entry 6 bad_succession") << entry;
  }
  for (const char* heading :
       {"lifeledger/2 successions", "lifeledger/2 succession\r", "lifeledger/3 succession"}) {
    third.entries[6] = edited(text, "lifeledger/2 succession", heading);
    EXPECT_THROW((void)verdict_on(third.publish(), {.key = third.signer()}), NewerFormat) << heading;
  }
  EXPECT_FALSE(stateless_fault(6, text));
  EXPECT_EQ(stateless_fault(7, text).value().code, Code::bad_succession);
}

TEST_F(Successors, TakeNoMoveThatWasSignedForAPredecessor) {
  player.follow(second.ledger_id);
  third.append(player.sign(calls_from("expect 0 2")));
  EXPECT_EQ(verdict_on(third.publish()), "bad_entry 8 wrong_ledger");
}

TEST_F(Successors, LeaveAnEarlierKeyNoSayButThatRanksLast) {
  Forge usurped = second;
  usurped.origin = first.origin;
  usurped.key = first.key;
  const AuditOptions old_key{.key = first.signer()};
  EXPECT_EQ(verdict_on(usurped.publish(), old_key), "bad_checkpoint");
  EXPECT_EQ(exported(usurped, first.signer()), "bad_checkpoint");

  LogFiles sealed = usurped.publish();
  sealed.files["seal"] = seal_of(usurped, Hash()).text();
  EXPECT_EQ(verdict_on(sealed, old_key), "bad_seal");
  usurped.entries.emplace_back("junk");
  EXPECT_EQ(verdict_on(usurped.publish(), old_key), "bad_entry 6 malformed");
}

TEST_F(Successors, CannotSealWhatCameBeforeThem) {
  Forge early = first;
  early.origin = second.origin;
  early.key = second.key;
  EXPECT_EQ(verdict_on(early.publish(), {.key = second.signer()}), "bad_checkpoint");

  LogFiles log = second.publish();
  log.files["seal"] = seal_of(early).text();
  EXPECT_FALSE(audit(log, {}).value().sealed);
  early.ledger_id = second.ledger_id;
  log.files["seal"] = seal_of(early).text();
  EXPECT_EQ(verdict_on(log), "bad_seal");
}

TEST_F(Successors, NeedTheHintOnlyForAReaderWithNoKey) {
  for (const char* hint : {"", "<html>", "0\n", "3\n", "4\n", "8\n", "99999999999999999999\n"}) {
    LogFiles log = third.publish();
    log.files["succession"] = hint;
    EXPECT_EQ(verdict_on(log), "bad_checkpoint") << hint;
    EXPECT_EQ(verdict_on(log, {.key = third.signer()}), "ok") << hint;
    EXPECT_EQ(verdict_of(export_log(log, folder / "copy", third.signer(), {})), "ok") << hint;
    EXPECT_EQ(read(folder / "copy/succession"), "6\n");

    LogFiles plain = first.publish();
    plain.files["succession"] = hint;
    EXPECT_EQ(verdict_on(plain), "ok") << hint;
  }
}

TEST_F(Successors, DivergeFromAnEarlierKeyAndForkFromTheirOwn) {
  const auto since = [](const Forge& log, const Forge& earlier) {
    return verdict_on(log.publish(), {.since = earlier.publish().checkpoint()});
  };
  EXPECT_EQ(since(third, first), "ok");
  EXPECT_EQ(since(third, second), "ok");
  EXPECT_EQ(since(third, left_behind), "diverged");

  Forge longer = second;
  while (longer.entries.size() < 20) longer.entries.emplace_back("junk");
  EXPECT_EQ(since(third, longer), "diverged");
  EXPECT_EQ(since(second, longer), "rollback");
  EXPECT_THROW((void)since(second, third), BadInput);

  third.entries.emplace_back("junk");
  EXPECT_EQ(since(third, left_behind), "diverged");
  EXPECT_EQ(since(third, first), "bad_entry 8 malformed");
}

TEST_F(Successors, AreFollowedByAKeptReplayOnlyOnTheirKey) {
  const auto resume = [&](const Forge& forge, const char* state, const std::optional<VerifierKey>& key = {}) {
    LogFiles log = forge.publish();
    return audit(log, {.key = key, .state = folder / state});
  };
  ASSERT_TRUE(resume(first, "kept"));
  EXPECT_THAT(resume(third, "kept").error().detail, HasSubstr(third.signer().text()));
  EXPECT_THROW((void)resume(first, "kept", third.signer()), BadInput);
  const Audited followed = resume(third, "kept", third.signer()).value();
  EXPECT_EQ(followed.replayed, 4U);
  EXPECT_EQ(followed.state_root, naive_state_root(third.model));
  EXPECT_EQ(resume(third, "kept").value().ledger_id, third.ledger_id);
  EXPECT_THROW((void)resume(second, "kept", second.signer()), BadInput);

  ASSERT_TRUE(resume(left_behind, "ahead"));
  const Finding finding = resume(second, "ahead", second.signer()).error();
  EXPECT_EQ(finding.verdict, Verdict::diverged);
  EXPECT_THAT(finding.detail, HasSubstr("new folder"));
  EXPECT_FALSE(finding.evidence);
  EXPECT_TRUE(resume(left_behind, "ahead"));
}

TEST_F(Successors, ExtendAnExportOnlyOnTheirKey) {
  LogFiles sealed = first.publish();
  sealed.files["seal"] = seal_of(first).text();
  ASSERT_TRUE(export_log(sealed, folder / "copy", {}, {}));
  EXPECT_FALSE(fs::exists(folder / "copy/succession"));
  EXPECT_EQ(exported(second), "bad_checkpoint");
  EXPECT_EQ(read(folder / "copy/checkpoint"), sealed.checkpoint());

  for (const Forge* successor : {&second, &third}) {
    EXPECT_EQ(exported(*successor, successor->signer()), "ok");
    TileFolder copy(folder / "copy");
    EXPECT_EQ(audit(copy, {}).value().key, successor->signer());
  }
  EXPECT_FALSE(fs::exists(folder / "copy/seal"));
  EXPECT_EQ(read(folder / ("copy/predecessor-" + first.signer().id().hex() + ".checkpoint")),
            sealed.checkpoint());
  EXPECT_EQ(exported(second, second.signer()), "bad_checkpoint");
}

TEST_F(Successors, NeverOverwriteAnExportThatTheyLeftBehind) {
  ASSERT_EQ(exported(left_behind), "ok");
  EXPECT_EQ(exported(second, second.signer()), "diverged");
  EXPECT_EQ(read(folder / "copy/checkpoint"), left_behind.publish().checkpoint());
}

}  // namespace
