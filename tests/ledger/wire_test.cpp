// The protocol's JSON, and the worked examples in tests/vectors.

#include "ledger/format/wire.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "ledger/audit/audit.hpp"
#include "ledger/format/quick_read.hpp"
#include "ledger/log/proof.hpp"
#include "ledger/log/tile_folder.hpp"
#include "ledger/store/writer.hpp"
#include "tests/support/player.hpp"
#include "tests/support/process.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace ledger;
using namespace support;

std::filesystem::path vector_path(const std::string& name) {
  return source_folder() / "tests/vectors" / name;
}
std::string text_of(const Json& json) { return json.get<std::string>(); }
SigningKey key_of(const Json& seed) { return SigningKey(Seed::parse(text_of(seed)).value()); }

Result<SignedTransaction> read_transaction(const std::string& text) {
  const auto json = parse_json(text);
  return json ? transaction_from_json(*json) : refuse(Code::malformed, json.error());
}

TEST(Vectors, EveryLogGetsItsVerdict) {
  const Json verdicts = parse_json(read(vector_path("verdicts.json"))).value();
  ASSERT_EQ(verdicts.size(), 9U);
  for (const auto& [name, expected] : verdicts.items()) {
    SCOPED_TRACE(name);
    TileFolder folder(vector_path(name));
    const AuditResult result = audit(folder, {});
    ASSERT_EQ(result.has_value(), expected.at("ok").get<bool>());
    if (result) {
      EXPECT_EQ(result->checkpoint.size, expected.at("size").get<std::uint64_t>());
      EXPECT_EQ(result->checkpoint.root.hex(), text_of(expected.at("root")));
    } else {
      EXPECT_EQ(name_of(result.error().verdict), text_of(expected.at("verdict")));
      EXPECT_EQ(result.error().index, expected.at("index").get<std::uint64_t>());
      EXPECT_EQ(name_of(result.error().reason), text_of(expected.at("reason")));
    }
  }
}

TEST(Vectors, TheWalkthroughMatchesEntryForEntry) {
  const Json walk = parse_json(read(vector_path("walkthrough.json"))).value();
  const Genesis genesis = Genesis::parse(text_of(walk.at("genesis"))).value();
  EXPECT_EQ(genesis.id().hex(), text_of(walk.at("ledger")));
  EXPECT_EQ(genesis.key.text(), text_of(walk.at("verifier_key")));

  const TempFolder folder;
  Writer writer(folder / "ledger.db", genesis);
  for (const Json& step : walk.at("steps")) {
    const SignedTransaction given = transaction_from_json(step.at("transaction")).value();
    EXPECT_TRUE(sign(given.body, key_of(walk.at("account_seeds").at(given.body.sender.hex()))) == given);
    const std::string entry = text_of(step.at("entry"));
    const Entry record = parse_entry(writer.size(), entry).value();
    const Receipt receipt =
        writer.submit(verify(given, genesis.id()).value(), record.receipt.time_ms).value();
    writer.commit(sign_checkpoint(writer.head(), genesis.key.name, key_of(walk.at("log_key_seed"))));

    EXPECT_EQ(writer.log().entry_text(receipt.index), entry);
    EXPECT_EQ(receipt.id.hex(), text_of(step.at("id")));
    EXPECT_EQ(dump(to_json(receipt).at("events")), dump(step.at("events")));
    EXPECT_EQ(json_text(receipt), dump(to_json(receipt)));
    EXPECT_TRUE(record.receipt == receipt && record.transaction == given);
    Database database(folder / "ledger.db", Database::Mode::read_only);
    for (const auto& [game, expected] : step.at("rows_after").items()) {
      const life::Board board =
          StateStore(database, genesis.parameters).game(parse_game(game).value()).value().board;
      std::string rows;
      for (const contract::Row& row : contract::rows_of(board)) rows += " " + to_string(row);
      EXPECT_EQ(rows.substr(1), text_of(expected));
    }
  }
  EXPECT_EQ(writer.checkpoint().note, text_of(walk.at("checkpoint")));
  const Proof proof{writer.log().entry_text(2), 2, TileTree(writer.log(), writer.head()).prove(2),
                    writer.checkpoint().note};
  EXPECT_EQ(proof.text(), text_of(walk.at("proof_of_entry_2")));
}

TEST(Wire, ReadsOnlyStrictTransactions) {
  const std::string hex(64, 'a');
  const SignedTransaction transaction = Player(1, Hash{}).sign(
      calls_from("evolve 4; spawn B3/S23 6 9007199254740992; expect infinite 2 " + hex +
                 "; give_life 2 3 5; send_token 2 " + hex + "; send_credits 8 " + hex));
  const std::string text = dump(to_json(transaction));
  const std::string nonce = R"("nonce":0)";
  for (const std::string& same : {text, edited(text, R"("rule":"B3/S23",)", ""),
                                  edited(text, "[6,", R"(["6",)"), " " + text + "\r\n"}) {
    EXPECT_TRUE(read_transaction(same).value() == transaction) << same;
  }

  std::vector<std::pair<std::string, std::string>> table = {
      {nonce + ",", ""},
      {nonce, nonce + "," + nonce},
      {nonce, nonce + R"(,"memo":1)"},
      {nonce, nonce + R"(,"expires":null)"},
      {nonce, nonce + R"(,"expires":1,"expires":1)"},
      {R"("game":4)", R"("game":"4")"},
      {R"("game":4)", R"("game":-1)"},
      {R"("game":4)", R"("game":4,"game":4)"},
      {R"("game":4)", R"("game":4,"token":2)"},
      {R"("evolve")", R"("Evolve")"},
      {R"("B3/S23")", "null"},
      {R"("B3/S23")", R"("B3/S32")"},
      {R"("9007199254740992")", "9007199254740992"},
      {R"("9007199254740992")", '"' + std::string(78, '9') + '"'},
      {R"([6,"9007199254740992"])", "[]"},
      {"[6,", R"(["06",)"},
      {'"' + hex + '"', "null"},
      {hex, std::string(64, 'A')},
      {hex, hex + "aa"},
      {R"("calls":[)", R"("calls":[null,)"},
      {text, "[" + text + "]"},
      {text, text + "x"},
      {text, text + '\0' + "x"},
      {text, std::string(100'000, '[')},
      {text, "\"\xff\""},
      {text, ""},
  };
  for (const char* number : {"-0", "-1", "0.0", "0e0", "00", "\"0\"", "null", "false", "9007199254740992",
                             "18446744073709551616"}) {
    table.emplace_back(nonce, std::string(R"("nonce":)") + number);
  }
  for (const auto& [from, to] : table)
    EXPECT_EQ(outcome_of(read_transaction(edited(text, from, to))), "malformed") << to.substr(0, 80);
}

TEST(Wire, TheQuickReaderAgreesWithTheFullOneOrGivesNothing) {
  const std::string hex(64, 'a');
  SignedTransaction transaction = Player(1, Hash{}).sign(calls_from(
      "evolve 4; evolve infinite; expect 0 1; expect infinite 2 " + hex + "; give_life 2 3 5; claim " + hex));
  EXPECT_TRUE(quick_read_transaction(to_json(transaction).dump(1)) == transaction);
  transaction.body.signer = PublicKey{};
  transaction.body.expires_ms = 10;
  const std::string text = dump(to_json(transaction));
  EXPECT_TRUE(quick_read_transaction(text) == transaction);

  const auto expect_agreement = [](const std::string& changed) {
    const auto quick = quick_read_transaction(changed);
    EXPECT_TRUE(!quick || (read_transaction(changed) && *read_transaction(changed) == *quick)) << changed;
  };
  for (std::size_t at = 0; at <= text.size(); ++at) {
    expect_agreement(text.substr(0, at));
    expect_agreement(std::string(text).erase(at, 1));
    for (const char mark : std::string_view(" \f\"\\,:[]{}09-.eA\0", 17)) {
      expect_agreement(std::string(text).insert(at, 1, mark));
      expect_agreement(std::string(text).replace(at, 1, 1, mark));
    }
  }

  const std::string batch = R"({"transactions": [)" + text + ", " + text + "]}\n";
  EXPECT_TRUE(quick_read_batch(batch, 2) == std::vector(2, transaction));
  for (const std::string& other :
       {batch + "x", edited(batch, "]}\n", ",]}"), edited(batch, "]}\n", R"(],"a":1})")})
    EXPECT_FALSE(quick_read_batch(other, 3)) << other;
  EXPECT_FALSE(quick_read_batch(batch, 1));
  transaction.body.calls = calls_from("65*evolve 0");
  EXPECT_FALSE(quick_read_transaction(dump(to_json(transaction))));
}

TEST(Wire, EveryCodeHasItsStatusAndSurvivesTheTrip) {
  const std::map<std::string_view, int> others = {
      {"malformed", 400},          {"wrong_ledger", 400}, {"bad_signature", 400},    {"not_found", 404},
      {"method_not_allowed", 405}, {"bad_nonce", 409},    {"too_large", 413},        {"rate_limited", 429},
      {"unavailable", 503},        {"stale_seal", 409},   {"unknown_cosigner", 403}, {"read_only", 403},
      {"forbidden", 403},          {"rolled_back", 409}};
  EXPECT_EQ(all_causes().size(), 33U);
  for (const Problem::Cause cause : all_causes()) {
    Problem problem(cause, "bad \xff byte", 3);
    problem.call = 1;
    problem.expected = 2;
    EXPECT_EQ(problem.http_status(), others.contains(name_of(cause)) ? others.at(name_of(cause)) : 422);
    const Problem back = problem_from_json(parse_json(dump(to_json(problem))).value()).value();
    EXPECT_TRUE(back.is(cause) && back.call == 1U && back.expected == 2U && back.retry_after_ms == 3U);
  }
}

}  // namespace
