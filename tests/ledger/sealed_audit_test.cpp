// Audits and exports that meet a seal, and audits that resume.

#include <gmock/gmock.h>

#include "ledger/audit/audit.hpp"
#include "ledger/audit/auditor.hpp"
#include "ledger/audit/export.hpp"
#include "tests/support/sealing.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace ledger;
using namespace support;
using testing::HasSubstr;
namespace fs = std::filesystem;

/// A forge at 5 entries, at 10, and at 10 after a fork at 5.
struct SealedAudit : testing::Test {
  SealedAudit() {
    play_randomly(early, 5);
    play_randomly(late = early, 10);
    play_randomly(forked = early, 10, 2);
  }

  static LogFiles sealed(const Forge& forge, const std::string& seal) {
    LogFiles log = forge.publish();
    log.files["seal"] = seal;
    return log;
  }

  /// The verdict, or `ok` with the entries replayed and the size of the seal that was found true.
  std::string verdict_on(LogFiles log, AuditOptions options = {}) {
    notices.clear();
    options.notice = [this](std::string_view words) { notices += words; };
    const AuditResult result = audit(log, options);
    if (!result) return std::string(name_of(result.error().verdict));
    return "ok " + std::to_string(result->replayed) +
           (result->sealed ? " @" + std::to_string(*result->sealed) : "");
  }

  std::string resumed(const LogFiles& log) { return verdict_on(log, {.state = folder.path()}); }

  Forge early{{.dim = 8}};
  Forge late;
  Forge forked;
  const Hash false_root = contract::sha256({"a richer operator"});
  const TempFolder folder;
  std::string notices;
};

TEST_F(SealedAudit, ChecksASealAtItsOwnSize) {
  EXPECT_EQ(verdict_on(sealed(late, seal_of(late).text())), "ok 10 @10");
  EXPECT_EQ(verdict_on(sealed(late, seal_of(early).text())), "ok 10 @5");
  EXPECT_EQ(verdict_on(sealed(late, seal_of(early, naive_state_root(late.model)).text())), "bad_seal");
  EXPECT_EQ(verdict_on(sealed(late, seal_of(forked).text())), "fork");
  const Seal honest = seal_of(late);
  EXPECT_EQ(verdict_on(sealed(
                late, Seal::sign(false_root, honest.checkpoint(), honest.state_root, late.key).text())),
            "bad_seal");
}

TEST_F(SealedAudit, PassesOverASealThatBlamesNobody) {
  const Seal lie = seal_of(early, false_root);
  for (const std::string& seal :
       {"<html>" + lie.text(), lie.text().substr(0, 200), seal_of(late, false_root).text(),
        Seal::sign(lie.ledger_id, lie.checkpoint(), false_root, key_from(5)).text(),
        edited(seal_of(early).text(), "\nstate ", "\nstate 0")}) {
    EXPECT_EQ(verdict_on(sealed(early, seal)), "ok 5");
    EXPECT_THAT(notices, HasSubstr("The seal is ignored"));
  }
}

TEST_F(SealedAudit, AnIllegalEntryAndAWrongHashOutrankAFalseSeal) {
  const std::string lie = seal_of(early, false_root).text();
  LogFiles altered = sealed(late, lie);
  altered.files["tile/entries/000.p/10"].back() = 'x';
  EXPECT_EQ(verdict_on(altered), "root_mismatch");
  late.entries.back() += "\n";
  EXPECT_EQ(verdict_on(sealed(late, lie)), "bad_entry");
}

TEST_F(SealedAudit, EvidenceOfAFalseSealConvictsOnlyWithTheLog) {
  LogFiles log = sealed(late, seal_of(early, false_root).text());
  const Evidence evidence = Evidence::parse(audit(log, {}).error().evidence.value().text()).value();
  EXPECT_FALSE(check_evidence(evidence, late.genesis.key).value().proved_verdict);
  EXPECT_EQ(verdict_on(sealed(late, seal_of(late).text()), {.seal = std::get<Seal>(evidence.content).text()}),
            "bad_seal");
}

TEST_F(SealedAudit, ResumesWhereItWasAndReadsNoOldBundle) {
  play_randomly(late, 300);
  EXPECT_EQ(resumed(late.publish()), "ok 300");
  EXPECT_EQ(resumed(late.publish()), "ok 0");
  const std::string old_seal = seal_of(late).text();
  play_randomly(late, 320);
  LogFiles log = sealed(late, old_seal);
  ASSERT_EQ(log.files.erase("tile/entries/000"), 1U);
  EXPECT_EQ(resumed(log), "ok 20 @300");
  EXPECT_EQ(resumed(log), "ok 0");
  EXPECT_THAT(notices, HasSubstr("it covers 300 entries, but the saved replay is at 320"));
  EXPECT_THAT(thrown<BadInput>([&] { verdict_on(log, {.seal = old_seal, .state = folder.path()}); }),
              HasSubstr("audit without --state"));
}

TEST_F(SealedAudit, HoldsTheLogToWhatItSawAndKeepsNothingOfAVerdict) {
  EXPECT_EQ(resumed(early.publish()), "ok 5");
  EXPECT_EQ(resumed(sealed(forked, seal_of(forked, false_root).text())), "bad_seal");
  EXPECT_EQ(resumed(late.publish()), "ok 5");
  EXPECT_EQ(resumed(forked.publish()), "fork");
  EXPECT_EQ(resumed(early.publish()), "rollback");
  EXPECT_EQ(resumed(sealed(late, seal_of(late, false_root).text())), "bad_seal");
  late.append(late.player(1).sign(calls_from("evolve 0")));
  for (int night = 0; night < 2; ++night) EXPECT_EQ(resumed(late.publish()), "bad_entry");
}

TEST_F(SealedAudit, RemembersWhatItSawWhileEitherFileIsSound) {
  ASSERT_EQ(resumed(late.publish()), "ok 10");
  for (const std::string file : {"state.db", "seen.checkpoint"}) {
    for (const bool is_removed : {false, true}) {
      write(folder / file, std::string(5000, 'x'));
      if (is_removed) fs::remove(folder / file);
      EXPECT_EQ(resumed(forked.publish()), "fork") << file;
      EXPECT_EQ(resumed(late.publish()), file == "state.db" ? "ok 10" : "ok 0");
    }
  }
  for (const char* file : {"state.db", "seen.checkpoint"}) write(folder / file, std::string(5000, 'x'));
  EXPECT_THAT(thrown<Corruption>([&] { resumed(forked.publish()); }),
              HasSubstr("checkpoint is therefore unknown"));
}

TEST_F(SealedAudit, AFolderServesOneKeyAndOneProgram) {
  ASSERT_EQ(resumed(late.publish()), "ok 10");
  const VerifierKey other{"other", key_from(5).public_key()};
  EXPECT_THAT(thrown<BadInput>([&] { verdict_on(late.publish(), {.key = other, .state = folder.path()}); }),
              HasSubstr("use another folder"));
  const ReplayFolder holder(folder.path(), ignore_notice);
  EXPECT_THAT(thrown<BadInput>([&] { resumed(late.publish()); }), HasSubstr("is in use"));
}

TEST_F(SealedAudit, AnExportCarriesTheSealAndNeverOneOfAnotherLog) {
  const auto exported = [&](LogFiles log) {
    const auto result = export_log(log, folder.path(), std::nullopt, {});
    return result ? read_file_if_present(folder / "seal", limits::seal_bytes).value_or("none")
                  : std::string(name_of(result.error().verdict));
  };
  EXPECT_EQ(exported(sealed(early, seal_of(late).text())), "none");
  EXPECT_EQ(exported(sealed(early, seal_of(early).text())), seal_of(early).text());
  EXPECT_EQ(exported(sealed(late, seal_of(forked).text())), "fork");
  EXPECT_EQ(exported(late.publish()), seal_of(early).text());
  EXPECT_EQ(exported(sealed(late, seal_of(late).text())), seal_of(late).text());
  EXPECT_EQ(exported(sealed(late, seal_of(early).text())), seal_of(late).text());
}

}  // namespace
