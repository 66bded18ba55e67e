// A node's routes for keys and claims, and names that a granted key signs.

#include <gmock/gmock.h>

#include "ledger/store/name_file.hpp"
#include "tests/node/replies.hpp"
#include "tests/support/sealing.hpp"

namespace {

using namespace ledger::vocabulary;
using namespace support;
using contract::Grant;
using contract::KeyRole;
using contract::Revoke;
using ledger::Json;

/// Ann has the keys 1 (her first) and 2 as owners, 3 as full, 4 as play, and 5, which has expired.
struct GrantedKeys : testing::Test {
  GrantedKeys() {
    ann.play(node, {Grant{account_from(2), KeyRole::owner}, Grant{account_from(3), KeyRole::full},
                    Grant{account_from(4), KeyRole::play, ledger::limits::max_number},
                    Grant{account_from(5), KeyRole::full, 1}});
  }

  Player& with_key(std::uint64_t seed) {
    ann.use_key(seed);
    return ann;
  }

  [[nodiscard]] static std::string code_of(const client::Http::Reply& reply) {
    return std::to_string(reply.status) + " " + parsed(reply.body).value("code", "ok");
  }

  Node node{{"--spawn-cost", "0"}};
  Player ann{1, node};
  const std::string account = "/v1/accounts/" + ann.account().hex();
};

TEST_F(GrantedKeys, AreListedAndProved) {
  EXPECT_EQ(node.json("/v1/ledger")["protocol"], 2);
  with_key(2).play(node, {Revoke{account_from(1)}, Revoke{account_from(5)}});
  const contract::KeyList expected = {{account_from(2), {KeyRole::owner}},
                                      {account_from(3), {KeyRole::full}},
                                      {account_from(4), {KeyRole::play, ledger::limits::max_number}}};
  EXPECT_EQ(node.json(account + "/keys")["keys"], ledger::to_json(expected));
  const std::string stranger = account_from(9).hex();
  EXPECT_EQ(node.text("/v1/accounts/" + stranger + "/keys"),
            R"({"keys":[{"key":")" + stranger + R"(","role":"owner","until":null}]})");

  await_seal(node);
  const auto proof = ledger::StateProof::parse(node.text(account + "/keys/proof")).value();
  EXPECT_TRUE(proof.check(node.key()) && proof.keys(ann.account()) == expected);
  EXPECT_EQ(node.json("/v1/proofs?records=keys%20" + ann.account().hex())["records"][0],
            proof.text_before_seal());
  const auto absence =
      ledger::StateProof::parse(node.text("/v1/accounts/" + stranger + "/keys/proof")).value();
  EXPECT_TRUE(absence.check(node.key()) && !absence.record());
}

TEST_F(GrantedKeys, ARevokedKeyIsRefusedButStillGetsItsOldReceipts) {
  const ledger::SignedTransaction old = with_key(3).next(calls_from("evolve 0"));
  const std::uint64_t index = node.submit(old).value().index;
  EXPECT_EQ(node.json("/v1/entries/" + std::to_string(index))["transaction"]["signer"],
            account_from(3).hex());
  with_key(2).play(node, {Revoke{account_from(3)}, Revoke{account_from(1)}});
  node.restart();

  EXPECT_EQ(node.submit(old).value().index, index);
  for (const std::uint64_t seed : {1, 3, 5, 9})
    EXPECT_EQ(code_of(node.post("/v1/transactions", body_of(with_key(seed).sign(calls_from("evolve 0"))))),
              "422 bad_signer")
        << seed;
  EXPECT_EQ(node.json(account)["credits"], 1);
  EXPECT_EQ(node.json("/v1/accounts/" + account_from(3).hex())["nonce"], 0);
}

TEST_F(GrantedKeys, ASimulationTakesASigner) {
  const auto simulate = [&](const Json& signer, const std::vector<Call>& calls) {
    return code_of(
        node.post("/v1/simulate", ledger::dump(ledger::object("sender", ann.account().hex(), "signer", signer,
                                                              "calls", ledger::to_json(calls)))));
  };
  const std::vector<Call> evolve = calls_from("evolve 0");
  EXPECT_EQ(simulate(account_from(4).hex(), evolve), "200 ok");
  EXPECT_EQ(simulate(account_from(4).hex(), {contract::SendCredits{1, Account()}}), "422 not_allowed");
  EXPECT_EQ(simulate(account_from(5).hex(), evolve), "422 bad_signer");
  EXPECT_EQ(simulate(account_from(1).hex(), evolve), "400 malformed");
  EXPECT_EQ(simulate(Json(), evolve), "400 malformed");
  EXPECT_EQ(simulate(account_from(2).hex(), {Grant{account_from(6), KeyRole::owner, 5}}), "400 malformed");
}

TEST_F(GrantedKeys, AClaimIsServedProvedAndNamedByItsSpawn) {
  auto spawn = std::get<contract::Spawn>(calls_from(spawn_line("B3/S23", 7))[0]);
  spawn.salt = ledger::Salt{{1}};
  const Hash hash = naive_claim(ann.account(), spawn);
  const std::string path = "/v1/claims/" + hash.hex();
  EXPECT_EQ(node.get(path).status, 404);
  const std::vector<Call> both = {contract::Claim{hash}, spawn};
  const auto simulated =
      node.post("/v1/simulate",
                ledger::dump(ledger::object("sender", ann.account().hex(), "calls", ledger::to_json(both))));
  EXPECT_EQ(parsed(simulated.body)["events"][0]["claimed"], 2);

  ann.play(node, {contract::Claim{hash}});
  const ledger::Receipt receipt = with_key(4).play(node, both);
  EXPECT_EQ(receipt.events.at(0).claimed, 2U);
  const Json entry = node.json("/v1/entries/3");
  EXPECT_EQ(entry["events"][0]["claimed"], 2);
  EXPECT_EQ(entry["transaction"]["calls"][1]["call"], "spawn");
  EXPECT_EQ(entry["transaction"]["calls"][1]["salt"], spawn.salt->hex());
  EXPECT_THAT(entry["text"].get<std::string>(),
              testing::EndsWith("\nspawned 1 " + receipt.events[0].board_hash.hex() + " 2\n"));
  EXPECT_EQ(node.json(path), ledger::object("hash", hash.hex(), "entry", 2));

  await_seal(node);
  const auto proof = ledger::StateProof::parse(node.text(path + "/proof")).value();
  EXPECT_TRUE(proof.check(node.key()));
  EXPECT_EQ(proof.record(), "claim " + hash.hex() + " 2");
}

TEST_F(GrantedKeys, OnlyAnOwnerOrAFullKeyGivesNames) {
  const auto name_with = [&](std::uint64_t seed) {
    return code_of(node.post("/v1/names", naming_body(with_key(seed), "By " + std::to_string(seed))));
  };
  for (const std::uint64_t seed : {1, 2, 3}) EXPECT_EQ(name_with(seed), "200 ok") << seed;
  with_key(2).play(node, {Revoke{account_from(1)}, Revoke{account_from(3)}});
  for (const std::uint64_t seed : {1, 3, 4, 5, 9}) EXPECT_EQ(name_with(seed), "403 forbidden") << seed;
  const std::string by_itself =
      edited(naming_body(with_key(2), "Self"), account_from(2).hex(), ann.account().hex());
  EXPECT_EQ(code_of(node.post("/v1/names", by_itself)), "400 malformed");

  node.restart();
  EXPECT_EQ(node.json(account)["name"], "By 3");
  const ledger::Naming stored =
      ledger::naming_or_takedown_from_json(node.json("/v1/names/changes")["changes"][0]).value();
  EXPECT_TRUE(stored.is_authentic());
  EXPECT_THAT(stored.text(),
              testing::StartsWith("lifeledger/2 name\nledger " + node.ledger_id().hex() + "\nsender " +
                                  ann.account().hex() + "\nsigner " + account_from(3).hex() + "\ntime "));
}

TEST_F(GrantedKeys, ACopyKeepsOnlyNamesWhoseSignerItsOwnLogShows) {
  ann.play(node, calls_from(spawn_line("B3/S23", 1) + "; " + spawn_line("B3/S23", 3) + "; " +
                            spawn_line("B3/S23", 7)));
  ASSERT_EQ(node.post("/v1/names", naming_body(with_key(3), "Former key")).status, 200);
  with_key(1).play(node, {Revoke{account_from(3)}});
  // The source's file has names that its node would never have taken.
  std::vector<ledger::Naming> planted;
  for (const auto& [seed, game] : {std::pair(4, 1), std::pair(9, 2), std::pair(6, 3)})
    planted.push_back(
        ledger::naming_from_json(parsed(naming_body(with_key(seed), "By " + std::to_string(seed), game)))
            .value());
  ledger::NameFile(node.data() + "/names.db", ledger::Database::Mode::read_write).merge(planted);

  const TempFolder folder;
  const Finished restored = run({program("lifeledgerd"), "--data", folder / "copy", "--restore", node.url()});
  EXPECT_THAT(restored.err, testing::HasSubstr("skipped 3 names signed by a key that this log never grants"));
  EXPECT_EQ(ledger::NameFile::read_all(folder / "copy").size(), 1U);

  const Node replica({"--follow", node.url()});
  ASSERT_TRUE(eventually([&] { return replica.json(account)["name"] == "Former key"; }));
  EXPECT_EQ(ledger::NameFile::read_all(replica.data()).size(), 1U);
  with_key(1).play(node, {Grant{account_from(6), KeyRole::full}});
  EXPECT_TRUE(eventually([&] { return replica.json("/v1/games/3")["name"] == "By 6"; }))
      << "a naming may arrive before its grant";
  EXPECT_EQ(ledger::NameFile::read_all(replica.data()).size(), 2U);
}

TEST_F(GrantedKeys, ASuccessionListsTheRevocationsThatItDrops) {
  ann.play(node, {Revoke{account_from(3)}, Grant{account_from(6), KeyRole::full},
                  Grant{account_from(5), KeyRole::owner}});
  ann.play(node, {Revoke{account_from(6)}, Grant{account_from(2), KeyRole::play}});
  const TempFolder folder;
  const auto succeed = [&](const std::string& size) {
    return run({program("lifeledgerd"), "--data", folder / size, "--succeed", node.url(), "--key",
                node.key().text(), "--origin", "successor", "--up-to", size})
        .out;
  };
  const auto key = [&](std::uint64_t seed) {
    return "key " + account_from(seed).hex() + " of account " + ann.account().hex() + ". ";
  };
  EXPECT_THAT(
      succeed("2"),
      testing::HasSubstr(
          ":\n  Entry 2 revoked " + key(3) + "That key is back, with the role full.\n  Entry 3 revoked " +
          key(6) +
          "The successor does not have that key either.\n  Entry 3 reduced the role or the lifetime of " +
          key(2) + "That key has its earlier rights again.\nIts ledger id"));
  EXPECT_THAT(succeed("4"),
              testing::AllOf(testing::HasSubstr("leaves nothing"), testing::Not(testing::HasSubstr("revo"))));
}

}  // namespace
