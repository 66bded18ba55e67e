// The state tree, seals and state proofs, against the vectors and against the tree's definition.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "ledger/audit/auditor.hpp"
#include "ledger/log/proof.hpp"
#include "ledger/log/tile_folder.hpp"
#include "tests/support/sealing.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace ledger;
using namespace support;
using testing::HasSubstr;

struct SealVectors : testing::Test {
  static SigningKey secret_of(const Json& seed) {
    return SigningKey(Seed::parse(seed.get<std::string>()).value());
  }

  /// Leaves the state in `folder`.
  [[nodiscard]] Audited audit_honest() const {
    TileFolder log(vectors / "honest");
    return audit(log, {.state = folder.path()}).value();
  }

  const std::filesystem::path vectors = source_folder() / "tests/vectors";
  const Json json = parse_json(read(vectors / "seals.json")).value();
  const VerifierKey key = VerifierKey::parse(json["verifier_key"].get<std::string>()).value();
  const Policy policy = Policy::parse(json["policy"].get<std::string>()).value();
  const std::string good_seal = json["seals"]["two validators and the witness"]["seal"];
  const TempFolder folder;
};

TEST_F(SealVectors, StateRootsAtEachSize) {
  for (const auto& [name, roots] : json["state_roots_by_size"].items()) {
    std::map<std::uint64_t, std::string> by_size;
    for (const auto& [size, root] : roots.items()) by_size[std::stoull(size)] = root;
    TileFolder log(vectors / name);
    TileTree tree(log, peek_checkpoint(log.checkpoint()).value());
    SavedState kept(std::nullopt);
    kept.begin(Genesis::parse(tree.entries(0).front()).value());
    const auto take = [&](std::uint64_t /*index*/, contract::Diff diff) { kept.absorb(std::move(diff)); };
    for (const auto& [size, root] : by_size) {
      ASSERT_TRUE(replay_unsigned(tree, {kept.size(), size}, {kept.state(), kept.lineage(), take, {}}));
      EXPECT_EQ(kept.root().hex(), root) << name << " at " << size;
    }
  }
}

TEST_F(SealVectors, RecordsAndProofsAreMadeByteForByte) {
  std::ignore = audit_honest();
  SavedState state(folder.path());
  StateTree tree(state.database(), state.committed()->top);
  for (const std::string record : json["records"]) EXPECT_EQ(tree.find(*Subject::of_record(record)), record);

  for (const Json& example : json["proofs"]) {
    const StateProof given = StateProof::parse(example["proof"].get<std::string>()).value();
    const Subject about = Subject::parse(example["about"].get<std::string>()).value();
    EXPECT_EQ((StateProof{about, tree.trail(about.path), given.seal}).text(),
              example["proof"].get<std::string>());
    EXPECT_TRUE(given.check(key, policy));
    EXPECT_EQ(given.record() ? Json(*given.record()) : Json(), example["record"]);
  }
}

TEST_F(SealVectors, ASealIsSignedByteForByte) {
  const Audited audited = audit_honest();
  Seal made =
      Seal::sign(audited.ledger_id, audited.checkpoint, audited.state_root, secret_of(json["log_key_seed"]));
  const Seal given = Seal::parse(good_seal).value();
  for (Note Seal::* note : {&Seal::state_note, &Seal::checkpoint_note}) {
    for (const Policy::Cosigner& cosigner : policy.cosigners()) {
      const SigningKey secret = secret_of(json["cosigner_seeds"][cosigner.key.text()]);
      if (const auto line = (given.*note).cosignature_of(cosigner.key).value())
        (made.*note).cosign(cosigner.key.name, secret, line->time);
    }
  }
  EXPECT_EQ(made.text(), good_seal);
}

TEST_F(SealVectors, OnlySomeSealsMeetThePolicy) {
  for (const auto& [name, example] : json["seals"].items()) {
    const Seal seal = Seal::open(example["seal"].get<std::string>(), key).value();
    EXPECT_EQ(seal.check(key, policy).has_value(), example["meets_policy"]) << name;
  }
}

TEST_F(SealVectors, FalseProofsAreRefused) {
  const auto holds = [&](const std::string& text) {
    return StateProof::parse(text).and_then([&](const StateProof& proof) { return proof.check(key); });
  };
  for (const auto& [name, text] : json["refused_proofs"].items()) EXPECT_FALSE(holds(text)) << name;

  // What the proof is about is for its reader to compare, and other keys' lines are skipped.
  StateProof proof = StateProof::parse(json["proofs"][0]["proof"].get<std::string>()).value();
  for (Note* note : {&proof.seal.state_note, &proof.seal.checkpoint_note}) *note = note->only_signed_by(key);
  const std::string honest = proof.text();
  ASSERT_TRUE(holds(honest));
  for (std::size_t at = honest.find("\nrecord "); at < honest.size(); ++at) {
    std::string changed = honest;
    changed[at] = static_cast<char>(changed[at] ^ 1);
    EXPECT_FALSE(holds(changed)) << changed;
    EXPECT_FALSE(holds(honest.substr(0, at))) << at;
  }
}

TEST_F(SealVectors, AFailingLineOfAKnownKeySinksASeal) {
  for (Note Seal::* note : {&Seal::state_note, &Seal::checkpoint_note}) {
    for (const std::size_t line : {0, 1}) {
      Seal seal = Seal::parse(good_seal).value();
      std::vector<SignatureLine>& lines = (seal.*note).signatures;
      lines.emplace_back(SignatureLine(lines[line])).payload.back() ^= 1;
      EXPECT_FALSE(seal.check(key, policy));
      EXPECT_EQ(seal.check(key).has_value(), line > 0);
    }
  }
}

TEST_F(SealVectors, TheFalseSealIsNamed) {
  TileFolder log(vectors / "false-seal");
  EXPECT_EQ(name_of(audit(log, {}).error().verdict),
            json["audits"]["false-seal"]["verdict"].get<std::string>());
}

TEST(Subjects, HaveOneSpelling) {
  const std::string hash(64, 'a');
  for (const std::string& text : std::vector<std::string>{"game infinite", "game 0", "token 9007199254740991",
                                                          "account " + hash, "start " + hash})
    EXPECT_EQ(Subject::parse(text).value().text, text);
  for (const std::string& text :
       std::vector<std::string>{"", "game", "game 00", "game -1", "game Infinite", "token 02", "token 2 ",
                                "token  2", "token infinite", "token 9007199254740992", "board 1",
                                "account " + std::string(64, 'A'), "start " + hash + "aa"})
    EXPECT_FALSE(Subject::parse(text)) << text;
}

TEST(KeptStates, HaveTheRootOfTheDefinitionHoweverTheLogIsBatched) {
  Forge forge({.dim = 8, .spawn_cost = 1});
  const TempFolder folder;
  for (const std::uint64_t size : {1, 2, 3, 5, 20, 21, 150, 400}) {
    play_randomly(forge, size);
    LogFiles log = forge.publish();
    EXPECT_EQ(audit(log, {.state = folder.path()}).value().state_root, naive_state_root(forge.model)) << size;
    EXPECT_EQ(audit(log, {}).value().state_root, naive_state_root(forge.model)) << size;
  }
}

TEST(KeptStates, OutgrowWhatTheyHoldInMemory) {
  Forge forge({.dim = 8});
  SavedState kept(std::nullopt);
  kept.begin(forge.genesis);
  const Account owner = key_from(1).public_key();
  contract::Diff last;
  for (TokenId id = 2; id < 20'000; ++id) {
    contract::Diff diff;
    diff.tokens[id] = forge.model.tokens[id] = {owner};
    diff.tokens[id / 2 + 1] = forge.model.tokens[id / 2 + 1] = {owner, true};
    kept.absorb(std::move(diff));
  }
  last.accounts[owner] = forge.model.holdings(owner);
  kept.absorb(std::move(last));
  EXPECT_EQ(kept.root(), naive_state_root(forge.model));
  for (const TokenId id : {2, 10'000, 10'001, 19'999, 20'000})
    EXPECT_EQ(kept.state().token(id), forge.model.token(id)) << id;
}

// Worked with another implementation of C2SP's cosignature/v1 and tlog-witness.
TEST(Cosignatures, AgreeWithAnotherImplementation) {
  const auto key_of = [](std::uint8_t byte) {
    Seed seed;
    seed.bytes.fill(byte);
    return SigningKey(seed);
  };
  const CosignerKey witness{"witness.test/w", key_of(2).public_key()};
  EXPECT_EQ(witness.text(), "witness.test/w+28a6275f+BIE5dw6ofRdfVqNUZsNMfszLjYqRtO43ol32D1uPybOU");

  LogFiles log = publish({"a", "b", "c"}, "life.test/log", key_of(1));
  TileTree tree(log, peek_checkpoint(log.checkpoint()).value());
  EXPECT_EQ(path_text(tree.prove_prefix(2)), "WX/LMSgtNGVMIA00GPylcFxkjr8ybsc9jd7xGEH4dtg=\n\n");
  Note note = Note::parse(log.checkpoint()).value();
  note.cosign(witness.name, key_of(2), 1'800'000'000);
  EXPECT_THAT(note.bytes(),
              HasSubstr("\n— witness.test/w KKYnXwAAAABrSdIAGAOSOaaBn+st0XSu1TFjiX4HDEbLB1xnEYDr"
                        "GrmFwdZ3N7+qTBbTwJjCrFLPQcOhvCIcwDEE/t7ReDRCeNYGDQ==\n"));
  EXPECT_EQ(note.cosignature_of(witness).value().value().time, 1'800'000'000U);
}

}  // namespace
