#include "ledger/audit/audit.hpp"

#include <gtest/gtest.h>

#include "tests/ledger/verdicts.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace ledger;
using namespace support;

/// An honest log of four entries.
struct Audit : testing::Test {
  Audit() {
    for (const char* script : {"evolve infinite", "give_life 2 0 0; evolve 0", "evolve 0"})
      forge.play(player, calls_from(script));
  }

  [[nodiscard]] LogFiles with(std::size_t index, const std::string& entry) const {
    Forge changed = forge;
    changed.entries.resize(std::max(index + 1, changed.entries.size()));
    changed.entries[index] = entry;
    return changed.publish();
  }

  [[nodiscard]] std::string verdict_after(const SignedTransaction& transaction) const {
    Forge longer = forge;
    longer.append(transaction);
    return verdict_on(longer.publish());
  }

  Forge forge{{.dim = 8}};
  Player player = forge.player(1);
};

TEST_F(Audit, PassesAnHonestLogOfAnyLength) {
  EXPECT_EQ(verdict_on(Forge().publish()), "ok");
  const std::string since = forge.publish().checkpoint();
  CallMaker maker(1, {player.account()});
  forge.time_ms = 0;
  while (forge.entries.size() < 520) forge.play(player, maker.legal_calls(forge.model, player.account()));
  std::uint64_t done = 0;
  const auto progress = [&](std::uint64_t count, std::uint64_t /*total*/) { done = count; };
  EXPECT_EQ(verdict_on(forge.publish(), {.key = forge.genesis.key, .since = since, .progress = progress}),
            "ok");
  EXPECT_EQ(done, 520U);

  for (const std::size_t index : {519, 256, 255}) {
    forge.entries[index] += "\n";
    EXPECT_EQ(verdict_on(forge.publish()), "bad_entry " + std::to_string(index) + " wrong_events");
  }
}

TEST_F(Audit, FindsABadCheckpoint) {
  const std::string origin = forge.genesis.key.name;
  const LogFiles by_another = publish(forge.entries, origin, key_from(2));
  const VerifierKey another{origin, key_from(2).public_key()};
  EXPECT_EQ(verdict_on(by_another), "bad_checkpoint");
  EXPECT_EQ(verdict_on(by_another, {.key = another}), "bad_checkpoint");
  EXPECT_EQ(verdict_on(forge.publish(), {.key = another}), "bad_checkpoint");
  EXPECT_EQ(verdict_on(publish(forge.entries, "elsewhere", forge.key)), "bad_checkpoint");
  EXPECT_EQ(verdict_on(with(0, "no key here\n")), "bad_checkpoint");

  LogFiles log = forge.publish();
  for (const std::string& note : {std::string("junk"), sign_checkpoint({}, origin, forge.key).note}) {
    log.files["checkpoint"] = note;
    EXPECT_EQ(verdict_on(log), "bad_checkpoint") << note;
  }
}

TEST_F(Audit, FindsARootMismatch) {
  for (const char* path : {"tile/entries/000.p/4", "tile/0/000.p/4"}) {
    LogFiles changed = forge.publish();
    changed.files.at(path).back() ^= 1;
    EXPECT_EQ(verdict_on(changed), "root_mismatch") << path;
    LogFiles longer = forge.publish();
    longer.files.at(path) += '\0';
    EXPECT_EQ(verdict_on(longer), "root_mismatch") << path;
  }
  LogFiles genesis_only = Forge().publish();
  genesis_only.files.at("tile/entries/000.p/1") += '\0';
  EXPECT_EQ(verdict_on(genesis_only), "root_mismatch");
}

TEST_F(Audit, GivesTheFirstVerdictThatApplies) {
  const AuditOptions sibling{.since = forge.publish().checkpoint()};
  const AuditOptions longer{.since = with(4, "more").checkpoint()};
  LogFiles log = with(1, "junk");
  EXPECT_EQ(verdict_on(log), "bad_entry 1 malformed");
  EXPECT_EQ(verdict_on(log, sibling), "fork");
  EXPECT_EQ(verdict_on(log, longer), "rollback");
  log.files.at("tile/entries/000.p/4").back() ^= 1;
  for (const AuditOptions& options : {AuditOptions{}, sibling, longer})
    EXPECT_EQ(verdict_on(log, options), "root_mismatch");
  log.files["checkpoint"] = edited(log.checkpoint(), "example", "another");
  EXPECT_EQ(verdict_on(log, longer), "bad_checkpoint");
}

TEST_F(Audit, BlamesNoEntryUntilEveryBundleHashes) {
  LogFiles log = with(20'000, "far beyond the first bad entry");
  EXPECT_EQ(verdict_on(log), "bad_entry 4 malformed");
  log.files.at("tile/entries/078.p/33").back() ^= 1;
  EXPECT_EQ(verdict_on(log), "root_mismatch");
}

TEST_F(Audit, NamesWhatIsWrongWithAnEntrysText) {
  const std::string entry = forge.entries[2];
  const std::string events = entry.substr(entry.find("revived"));
  const std::vector<std::array<std::string, 3>> table = {
      {"lifeledger/1 ", "lifeledger/0 ", "malformed"},
      {"nonce 1\n", "nonce 01\n", "malformed"},
      {"nonce 1\n", "nonce 1\r\n", "malformed"},
      {"nonce 1\n", "nonce 9007199254740992\n", "malformed"},
      {"nonce 1\n", "nonce 1\nexpires \n", "malformed"},
      {"evolve 0\n", "evolve  0\n", "malformed"},
      {"evolve 0\n", "evolve 0 \n", "malformed"},
      {"evolve 0\n", "evolve 0\n\n", "malformed"},
      {"evolve 0\n", "evolve 0\nexpires 1\n", "malformed"},
      {"evolve 0\n", "spawn B3/S23\n", "malformed"},
      {"give_life 2 0 0\nevolve 0\n", "", "malformed"},
      {"signature ", "signature 0", "malformed"},
      {"time 1", "time -1", "malformed"},
      {forge.genesis.id().hex(), Hash{}.hex(), "wrong_ledger"},
      {"give_life 2 0 0", "give_life 2 0 1", "bad_signature"},
      {"revived 2", "revived 3", "wrong_events"},
      {events, "", "wrong_events"},
      {events, events + events, "wrong_events"},
      {events, events.substr(0, events.size() - 1), "wrong_events"},
  };
  for (const auto& [from, to, reason] : table)
    EXPECT_EQ(verdict_on(with(2, edited(entry, from, to))), "bad_entry 2 " + reason) << to;
}

TEST_F(Audit, NamesTheRefusalThatAnEntryShouldHaveMet) {
  EXPECT_EQ(verdict_on(with(4, forge.entries[3])), "bad_entry 4 bad_nonce");
  EXPECT_EQ(verdict_after(player.sign(calls_from("give_life 2 1 1"))), "bad_entry 4 token_used");
  EXPECT_EQ(verdict_after(player.sign(calls_from("65*expect 0 2"))), "bad_entry 4 malformed");
  Transaction last_moment = player.draft(calls_from("expect 0 2"));
  last_moment.expires_ms = forge.time_ms;
  EXPECT_EQ(verdict_after(sign(last_moment, player.key())), "ok");
  ++forge.time_ms;
  EXPECT_EQ(verdict_after(sign(last_moment, player.key())), "bad_entry 4 expired");
}

TEST_F(Audit, FindsABadGenesis) {
  const std::vector<std::pair<std::string, std::string>> table = {
      {"genesis", "beginning"}, {"salt 0", "salt "},      {"dim 8", "dim 7"},          {"dim 8", "dim 251"},
      {"cost 10", "cost 1001"}, {"cost 10\n", "cost 10"}, {"cost 10\n", "cost 10\n\n"}};
  for (const auto& [from, to] : table)
    EXPECT_EQ(verdict_on(with(0, edited(forge.entries[0], from, to))), "bad_entry 0 malformed") << to;
}

TEST_F(Audit, ThrowsWhereItCannotJudge) {
  for (const char* path : {"tile/entries/000.p/4", "tile/0/000.p/4"}) {
    LogFiles log = forge.publish();
    log.files.at(path).pop_back();
    EXPECT_PRED2(mentions, thrown<IoError>([&] { (void)verdict_on(log); }),
                 path + std::string(" is cut short"));
    log.files.erase(path);
    EXPECT_PRED2(mentions, thrown<IoError>([&] { (void)verdict_on(log); }),
                 path + std::string(" is missing"));
  }
  const std::string foreign = publish(forge.entries, forge.genesis.key.name, key_from(2)).checkpoint();
  EXPECT_THROW((void)verdict_on(forge.publish(), {.since = foreign}), BadInput);
  EXPECT_THROW((void)verdict_on(with(0, "lifeledger/2 genesis\n")), NewerFormat);
  EXPECT_THROW((void)verdict_on(with(3, "lifeledger/10 transaction\n")), NewerFormat);
  EXPECT_THROW((void)verdict_on(with(3, "lifeledger/2 transactions\n")), NewerFormat);
  EXPECT_EQ(verdict_on(with(3, "lifeledger/2 transaction\n")), "bad_entry 3 malformed");

  forge.entries[1] = "junk";
  EXPECT_EQ(verdict_on(with(3, "lifeledger/3 transaction\n")), "bad_entry 1 malformed");
}

}  // namespace
