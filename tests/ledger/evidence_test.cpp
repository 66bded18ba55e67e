// Evidence convicts a cheat, and nothing that can be made of an honest log does.

#include <gtest/gtest.h>

#include "ledger/audit/audit.hpp"
#include "tests/support/forge.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace ledger;
using namespace support;

struct Weighing : testing::Test {
  Weighing() {
    CallMaker maker(3, {player.account(), forge.player(2).account()});
    while (forge.entries.size() < 300) forge.play(player, maker.legal_calls(forge.model, player.account()));
  }

  [[nodiscard]] LogFiles first(std::size_t size) const {
    Forge shorter = forge;
    shorter.entries.resize(size);
    return shorter.publish();
  }

  [[nodiscard]] Checkpoint checkpoint_of(LogFiles log) const {
    return open_checkpoint(log.checkpoint(), forge.genesis.key).value();
  }

  /// As a stranger gets it: `fork`, `bad_entry`, `unproved` or `nothing`.
  [[nodiscard]] std::string shown_by(const std::string& file) const {
    const auto shown = Evidence::parse(file).and_then(
        [&](const Evidence& read) { return check_evidence(read, forge.genesis.key); });
    if (!shown) return "nothing";
    return shown->proved_verdict ? std::string(name_of(*shown->proved_verdict)) : "unproved";
  }

  [[nodiscard]] static std::string evidence_against(LogFiles log, const AuditOptions& options = {}) {
    return audit(log, options).error().evidence.value().text();
  }

  Forge forge{{.dim = 8, .spawn_cost = 1}};
  Player player = forge.player(1);
};

TEST_F(Weighing, AForkOfAnyLengthConvictsWithItsHashesAndOnlyWithThem) {
  for (const std::size_t size : {2, 3, 128, 255, 256, 257, 299, 300}) {
    SCOPED_TRACE(size);
    Forge other = forge;
    other.entries.resize(size);
    other.entries.back() += "another";
    const Checkpoint shorter = checkpoint_of(other.publish());
    const Checkpoint longer = checkpoint_of(forge.publish());
    EXPECT_EQ(shown_by(evidence_against(forge.publish(), {.since = shorter.note})), "fork");
    EXPECT_EQ(shown_by(two_checkpoints(shorter, longer).text()), size == longer.size ? "fork" : "unproved");
  }
}

TEST_F(Weighing, ARollbackIsTwoCheckpointsNotShownToConflict) {
  const std::string file = evidence_against(first(2), {.since = forge.publish().checkpoint()});
  EXPECT_EQ(shown_by(file), "unproved");
  EXPECT_PRED2(mentions, file, forge.publish().checkpoint());
  EXPECT_PRED2(mentions, file, first(2).checkpoint());
}

TEST_F(Weighing, NoMixtureOfAnHonestLogsProofsConvicts) {
  std::vector<Prefix> prefixes;
  for (const std::size_t size : {1, 2, 6, 7, 8, 300}) {
    LogFiles log = first(size);
    TileTree tree(log, checkpoint_of(log));
    for (std::size_t within = 1; within <= std::min<std::size_t>(size, 7); ++within)
      prefixes.push_back(Prefix::of(tree, log.checkpoint(), within));
  }
  for (const Prefix& one : prefixes) {
    for (const Prefix& other : prefixes) {
      Prefix resized = other;
      resized.head.size = one.head.size;
      for (const Prefix& second : {other, resized})
        ASSERT_EQ(shown_by(Evidence{TwoHistories{one, second}}.text()), "unproved");
    }
  }
}

TEST_F(Weighing, NoChangedByteMakesAnHonestLogConvict) {
  LogFiles log = forge.publish();
  TileTree tree(log, checkpoint_of(log));
  const Evidence prefix{
      TwoHistories{Prefix::whole(checkpoint_of(first(11))), Prefix::of(tree, log.checkpoint(), 11)}};
  for (const std::string& honest :
       {prefix.text(), Evidence{Proof::of_entry(tree, log.checkpoint(), 5)}.text()}) {
    ASSERT_EQ(shown_by(honest), "unproved");
    for (std::size_t at = 0; at < honest.size(); ++at) {
      std::string forged = honest;
      forged[at] ^= 1;
      for (const std::string& file : {forged, honest.substr(0, at)}) {
        const std::string shown = shown_by(file);
        ASSERT_TRUE(shown == "unproved" || shown == "nothing") << file;
      }
    }
  }
}

TEST_F(Weighing, WhatAnotherKeySignedShowsNothing) {
  const std::string honest = first(3).checkpoint();
  forge.entries.resize(3);
  forge.entries[2] = "junk";
  LogFiles log = publish(forge.entries, forge.genesis.key.name, key_from(5));
  const Checkpoint forged{peek_checkpoint(log.checkpoint()).value(), log.checkpoint()};
  TileTree tree(log, forged);
  EXPECT_EQ(shown_by(Evidence{Proof::of_entry(tree, forged.note, 2)}.text()), "nothing");
  EXPECT_EQ(shown_by(two_checkpoints(open_checkpoint(honest, forge.genesis.key).value(), forged).text()),
            "nothing");
}

TEST_F(Weighing, NoLegalEntryIsAtFaultInItself) {
  // Long transactions, whose calls bear on each other.
  CallMaker maker(4, {player.account(), forge.player(2).account()});
  while (forge.entries.size() < 400) {
    std::vector<Call> calls;
    for (Model ahead = forge.model; calls.size() < 40;) {
      const std::vector<Call> more = maker.legal_calls(ahead, player.account());
      ASSERT_TRUE(ahead.run(player.account(), more));
      calls.insert(calls.end(), more.begin(), more.end());
    }
    forge.play(player, calls);
  }
  for (std::size_t index = 0; index < forge.entries.size(); ++index)
    EXPECT_FALSE(stateless_fault(index, forge.entries[index])) << forge.entries[index];
}

TEST_F(Weighing, AnIllegalEntryConvictsWhereItAloneShowsThat) {
  const auto move = [&](const std::string& script) { return player.sign(calls_from(script)); };
  const std::string board = " " + Hash{}.hex() + "\n";
  const std::string own = player.account().hex();
  const std::string other = account_from(2).hex();
  const std::string claimed_spawn = "spawn_claimed " + Salt{}.hex() + " B3/S23 0 0 0 0 0 0 0 0";
  const std::string spawned = "spawned 999 " + naive_hash(life::Board(8, 8)).hex();
  Transaction late = player.draft(calls_from("expect 0 0"));
  late.expires_ms = forge.time_ms - 1;
  Transaction elsewhere = player.draft(calls_from("expect 0 0"));
  elsewhere.ledger = {};
  const std::vector<std::tuple<SignedTransaction, std::string, std::string>> table = {
      {{player.draft(calls_from("expect 0 0")), {}}, "", "bad_entry"},
      {move("65*expect 0 0"), "", "bad_entry"},
      {sign(late, player.key()), "", "bad_entry"},
      {move("evolve 0"), "junk\n", "bad_entry"},
      {move("evolve 0"), "", "bad_entry"},
      {move("evolve 0"), "evolved infinite 1" + board, "bad_entry"},
      {move("evolve 0"), "evolved 0 1" + board + "revived 1" + board, "bad_entry"},
      {move("spawn B3/S23 1 2 3"), "spawned 1" + board, "bad_entry"},
      {move("spawn B3/S23 1 2 3 4 5 6 7 8"), "spawned 1" + board, "bad_entry"},
      {move("send_credits 0 " + player.account().hex()), "", "bad_entry"},
      {move("give_life 2 250 0"), "revived 2" + board, "bad_entry"},
      {move("give_life 2 0 0; give_life 2 0 1"), "revived 2" + board + "revived 2" + board, "bad_entry"},
      {move("give_life 2 0 0; give_life 3 0 0"), "revived 3" + board + "revived 3" + board, "bad_entry"},
      {move("send_token 2 " + Account{}.hex() + "; give_life 2 0 0"), "revived 2" + board, "bad_entry"},
      {move("2*evolve 0"), "evolved 0 9" + board + "evolved 0 3" + board, "bad_entry"},
      {move("expect 0 4; evolve 0"), "evolved 0 4" + board, "bad_entry"},
      {move("evolve 0; expect 0 4"), "evolved 0 5" + board, "bad_entry"},
      {move("revoke " + other + "; revoke " + own), "", "bad_entry"},
      {move("grant " + own + " owner"), "", "bad_entry"},
      {move("grant " + Account{}.hex() + " play"), "", "bad_entry"},
      {move("2*revoke " + other), "", "bad_entry"},
      {move(claimed_spawn), spawned + "\n", "bad_entry"},
      {move(claimed_spawn), spawned + " 301\n", "bad_entry"},
      {move(claimed_spawn), spawned + " 300\n", "unproved"},
      {move("revoke " + own), "", "unproved"},
      {move("evolve 0"), "evolved 0 1" + board, "unproved"},
      {move("give_life 9999 0 0"), "revived 1" + board, "unproved"},
      {move("send_credits 9999 " + player.account().hex()), "", "unproved"},
      {sign(elsewhere, player.key()), "", "unproved"},
  };
  for (const auto& [transaction, events, shown] : table) {
    Forge cheat = forge;
    cheat.append(transaction, events);
    EXPECT_EQ(shown_by(evidence_against(cheat.publish())), shown) << cheat.entries.back();
  }
  forge.entries[0] += "more\n";
  EXPECT_EQ(shown_by(evidence_against(forge.publish())), "bad_entry");
}

TEST_F(Weighing, AnEntryOfANewerProtocolIsNotJudged) {
  forge.entries[7] = "lifeledger/2 anything\n";
  LogFiles log = forge.publish();
  TileTree tree(log, checkpoint_of(log));
  EXPECT_EQ(shown_by(Evidence{Proof::of_entry(tree, log.checkpoint(), 7)}.text()), "unproved");
}

}  // namespace
