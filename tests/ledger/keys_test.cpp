// Logs that use keys and claims, as an audit and the second implementation read them.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "ledger/audit/audit.hpp"
#include "tests/ledger/verdicts.hpp"
#include "tests/support/sealing.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace ledger;
using namespace support;

#if LIFELEDGER_WEB
Finished second_implementation_on(const Forge& forge) {
  const TempFolder folder;
  forge.publish().write_to(folder.path());
  return run({"node", source_folder() / "docs/examples/replay.mjs", folder.path()});
}
#endif

TEST(KeysInALog, RandomMovesByAnyKeyGiveTheModelsState) {
  Forge forge({.dim = 9, .spawn_cost = 1});
  CallMaker maker(5, {account_from(1), account_from(2)});
  std::set<Account> without_first_key;
  while (forge.entries.size() < 600) {
    const SignedTransaction transaction = maker.transaction(forge.model, forge.player(1 + maker.below(3)));
    const Account& sender = transaction.body.sender;
    if (const auto events = forge.model.apply(transaction.body, forge.time_ms))
      forge.append(transaction, event_lines(*events));
    if (!forge.model.keys(sender).contains(sender)) without_first_key.insert(sender);
  }
  ASSERT_FALSE(without_first_key.empty() || forge.model.claims.empty())
      << "the log is too plain to show much";

  LogFiles log = forge.publish();
  const auto audited = audit(log, {});
  ASSERT_TRUE(audited) << audited.error().detail;
  EXPECT_EQ(audited->state_root, naive_state_root(forge.model));
  for (std::size_t index = 0; index < forge.entries.size(); ++index)
    EXPECT_FALSE(stateless_fault(index, forge.entries[index])) << forge.entries[index];
#if LIFELEDGER_WEB
  EXPECT_PRED2(mentions, second_implementation_on(forge).out, "state " + naive_state_root(forge.model).hex());
#endif
}

TEST(KeysInALog, AnOperatorWhoIgnoresThemIsCaught) {
  Forge forge({.dim = 8, .spawn_cost = 0});
  Player ann = forge.player(1);
  const auto key = [](std::uint64_t seed) { return account_from(seed).hex(); };
  const std::string first_move = fmt::format("evolve 0; grant {} owner; grant {} play; grant {} full {}",
                                             key(2), key(3), key(4), forge.time_ms - 1);
  const SignedTransaction repeat = ann.sign(calls_from(first_move));
  forge.play(ann, repeat.body.calls);
  ann.use_key(2);
  forge.play(ann, calls_from("revoke " + key(1)));
  const auto by = [&](std::uint64_t seed, const std::string& script) {
    ann.use_key(seed);
    return ann.sign(calls_from(script));
  };

  const std::vector<std::pair<SignedTransaction, std::string>> table = {
      {by(1, "expect 0 1"), "bad_signer"},
      {repeat, "bad_signer"},
      {by(4, "expect 0 1"), "bad_signer"},
      {by(3, "send_credits 1 " + key(9)), "not_allowed"},
      {by(2, "revoke " + key(1)), "unknown_key"},
      {by(2, "spawn_claimed " + Salt().hex() + " B3/S23 1 0 0 0 0 0 0 0"), "unknown_claim"},
      {by(2, "grant " + key(9) + " owner 5"), "malformed"},
  };
  for (const auto& [transaction, reason] : table) {
    Forge cheat = forge;
    cheat.append(transaction);
    EXPECT_EQ(verdict_on(cheat.publish()), "bad_entry 3 " + reason);
#if LIFELEDGER_WEB
    EXPECT_EQ(second_implementation_on(cheat).err, "entry 3: " + reason + "\n");
#endif
  }
}

TEST(KeysInALog, TheirRecordHasOneSpelling) {
  const std::string low = Account{{1}}.hex();
  const std::string high = Account{{2}}.hex();
  const std::string line = fmt::format("keys {1} {0} play 5 {1} owner never", low, high);
  const auto record = parse_record<records::Keys>(line);
  EXPECT_EQ(record_line<records::Keys>(record.key, record.value), line);
  for (const std::string& other :
       {"keys " + high, line + " ", edited(line, " never", ""), edited(line, "play 5", "play 05"),
        edited(line, "play", "admin"), edited(line, low, high), edited(line, low, Account{{3}}.hex())})
    EXPECT_THROW((void)parse_record<records::Keys>(other), Corruption) << other;
}

}  // namespace
