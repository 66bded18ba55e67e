#include <gtest/gtest.h>

#include <future>

#include "ledger/audit/audit.hpp"
#include "ledger/base/files.hpp"
#include "ledger/base/text.hpp"
#include "ledger/store/indexes.hpp"
#include "ledger/store/schema.hpp"
#include "ledger/store/writer.hpp"
#include "tests/support/forge.hpp"
#include "tests/support/process.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace ledger;
using namespace support;
namespace fs = std::filesystem;

struct Store : testing::Test {
  Store() {
    writer.emplace(path, forge.genesis);
    commit();
  }

  void commit() { writer->commit(sign_checkpoint(writer->head(), forge.genesis.key.name, forge.key)); }

  Result<Receipt> submit(const SignedTransaction& transaction) {
    return verify(transaction, forge.genesis.id()).and_then([&](const Verified& verified) {
      return writer->submit(verified, forge.time_ms);
    });
  }

  /// Fills every table, and closes the store.
  void play_and_close() {
    const char* script = "2*evolve 0; spawn B3/S23 1 2 3 4 5 6 7 8; evolve infinite; give_life 2 0 0";
    ASSERT_TRUE(submit(player.next(calls_from(script))));
    commit();
    writer.reset();
    fs::copy_file(path, folder / "sound.db");
  }

  /// Starts from the store that `play_and_close` left.
  void tamper(const std::string& sql) {
    fs::copy_file(folder / "sound.db", path, fs::copy_options::overwrite_existing);
    Database(path, Database::Mode::read_write).execute("PRAGMA synchronous = OFF;" + sql);
  }

  [[nodiscard]] std::string audited() const {
    const AuditResult result = audit_data_folder(folder.path(), {});
    return result ? "ok" : std::string(name_of(result.error().verdict)) + ": " + result.error().detail;
  }

  TempFolder folder;
  std::string path = folder / "ledger.db";
  Forge forge{{.dim = 8, .spawn_cost = 2}};
  Player player = forge.player(1);
  std::optional<Writer> writer;
};

TEST_F(Store, RefusesATransactionInTheProtocolsOrder) {
  Transaction first = player.draft(calls_from("evolve 0"));
  first.expires_ms = forge.time_ms;
  Receipt receipt = submit(sign(first, player.key())).value();
  ++forge.time_ms;

  // Wrong in every way, and then mended one step at a time.
  Transaction body{.sender = player.account(), .expires_ms = 1, .calls = calls_from("65*evolve 9")};
  EXPECT_EQ(outcome_of(submit({body, {}})), "malformed");
  body.calls.pop_back();
  EXPECT_EQ(outcome_of(submit({body, {}})), "wrong_ledger");
  body.ledger = forge.genesis.id();
  EXPECT_EQ(outcome_of(submit({body, {}})), "bad_signature");
  EXPECT_EQ(outcome_of(submit({first, {}})), "bad_signature");
  receipt.duplicate = true;
  EXPECT_TRUE(submit(sign(first, player.key())).value() == receipt);
  for (const std::uint64_t nonce : {0, 2}) {
    body.nonce = nonce;
    EXPECT_EQ(outcome_of(submit(sign(body, player.key()))), "bad_nonce");
    EXPECT_EQ(submit(sign(body, player.key())).error().expected_nonce, 1U);
  }
  body.nonce = 1;
  EXPECT_EQ(outcome_of(submit(sign(body, player.key()))), "expired");
  body.expires_ms = forge.time_ms;
  EXPECT_EQ(outcome_of(submit(sign(body, player.key()))), "unknown_game@0");
  EXPECT_EQ(writer->size(), 2U);
}

TEST_F(Store, TakesSignedTextOfAtMost32768Bytes) {
  Transaction body = player.draft({contract::Spawn{{}, std::vector<contract::Row>(16'000)}});
  auto row = std::get<contract::Spawn>(body.calls[0]).rows.begin();
  for (std::size_t size = to_text(body).size(); size < 32'768; ++size) *row++ = {{10}};
  EXPECT_EQ(outcome_of(submit(sign(body, player.key()))), "bad_board@0");
  *row = {{10}};
  EXPECT_EQ(outcome_of(submit(sign(body, player.key()))), "malformed");
}

// Refusals, commits, rollbacks and restarts come at random. None may leave a trace in the log or a table.
TEST_F(Store, LiveStateEqualsTheModelAndTheReplay) {
  std::vector<Player> players{forge.player(1), forge.player(2), forge.player(3)};
  CallMaker maker(7, {players[0].account(), players[1].account(), players[2].account(), Account{}});
  auto committed = std::pair(forge, players);
  for (int turn = 0; turn < 1200; ++turn) {
    Player& mover = players[maker.below(players.size())];
    const std::vector<Call> calls = maker.calls(forge.model, mover.account());
    const Result<Receipt> receipt = submit(mover.sign(calls));
    ASSERT_EQ(outcome_of(receipt), outcome_of(Model(forge.model).run(mover.account(), calls))) << turn;
    if (receipt) forge.play(mover, calls);

    const std::uint64_t dice = maker.below(100);
    if (dice == 0) writer.emplace(path);
    if (dice == 1) writer->roll_back();
    if (dice <= 1) std::tie(forge, players) = committed;
    if (dice >= 94 || turn == 1199) {
      commit();
      committed = {forge, players};
    }
  }
  ASSERT_GT(forge.entries.size(), 256U);
  for (const auto& [name, bytes] : forge.publish().files) {
    const std::optional<Tile> tile = Tile::parse(name);
    EXPECT_TRUE((tile ? writer->log().read(*tile) : writer->log().checkpoint()) == bytes) << name;
  }
  Database database(path, Database::Mode::read_only);
  const StateStore reader(database, forge.genesis.parameters);
  for (const auto& [id, game] : forge.model.games) EXPECT_TRUE(reader.game(id) == game);
  for (const auto& [id, token] : forge.model.tokens) EXPECT_TRUE(reader.token(id) == token);
  for (const Account& account : {players[0].account(), players[1].account(), players[2].account(), Account{}})
    EXPECT_TRUE(reader.holdings(account) == forge.model.holdings(account));
  EXPECT_EQ(audited(), "ok");
}

TEST_F(Store, ShowsReadersNothingBeforeACommit) {
  Database database(path, Database::Mode::read_only);
  ASSERT_TRUE(submit(player.next(calls_from("evolve 0"))));
  EXPECT_EQ(StoredLog(database).size(), 1U);
  commit();
  EXPECT_EQ(StoredLog(database).size(), 2U);
}

TEST_F(Store, FindsIdsBeforeAndAfterTheySettle) {
  std::vector<Hash> ids(1);
  while (ids.size() < schema::recent_ids + 10)
    ids.push_back(submit(player.next({contract::Evolve{}})).value().id);
  commit();
  Database database(path, Database::Mode::read_only);
  const Indexes reader(database, forge.genesis.parameters);
  EXPECT_EQ(database.number("SELECT count(*) FROM recent"), 10U);
  for (std::uint64_t index = 1; index < ids.size(); ++index)
    ASSERT_EQ(reader.find_transaction(ids[index]).value().receipt.index, index);
  ids[1].bytes.back() ^= 1;
  EXPECT_FALSE(reader.find_transaction(ids[1])) << "a shared prefix is not a match";
  EXPECT_EQ(audited(), "ok");
}

TEST_F(Store, FindsNoncesAcrossASuccessionThatEndsABlock) {
  std::vector<std::uint64_t> indexes;
  while (writer->size() < schema::recent_ids + 10) {
    if (writer->size() == schema::recent_senders - 1) {
      forge.succeed("successor", 9);
      writer->accept(Succession::parse(writer->size(), forge.entries.back()).value());
    }
    Transaction body = player.draft({contract::Evolve{contract::creator_game(0)}});
    body.ledger = forge.ledger_id;
    player.advance();
    const Verified verified = verify(sign(body, player.key()), forge.ledger_id).value();
    const Receipt receipt = writer->submit(verified, forge.time_ms).value();
    forge.append(verified.transaction(), event_lines(receipt.events));
    indexes.push_back(receipt.index);
  }
  writer->commit(sign_checkpoint(writer->head(), forge.origin, forge.key));
  Database database(path, Database::Mode::read_only);
  const Indexes reader(database, forge.genesis.parameters);
  for (std::uint64_t nonce = 0; nonce < indexes.size(); ++nonce)
    ASSERT_EQ(reader.entry_of(player.account(), nonce).receipt.index, indexes[nonce]);
  EXPECT_EQ(audited(), "ok");
}

// Long transactions share rows, which the random moves between them split, in settled blocks and in the open
// one.
TEST_F(Store, AnswersForEachTokenAndGenerationOfARun) {
  std::vector players{player, forge.player(2), forge.player(3)};
  CallMaker maker(11, {players[0].account(), players[1].account(), players[2].account()});
  std::map<std::uint64_t, GenerationRecord> past;
  while (forge.model.tokens.size() < 2 * schema::token_block + 200) {
    Player& mover = players[maker.below(players.size())];
    Model model = forge.model;
    std::vector<Call> calls;
    while (calls.size() < 50 && (calls.empty() || maker.below(12) != 0)) {
      const std::vector<Call> evolves(1 + maker.below(10), contract::Evolve{});
      for (const Call& call : maker.below(3) == 0 ? evolves : maker.legal_calls(model, mover.account())) {
        ASSERT_TRUE(model.run(mover.account(), {call}));
        calls.push_back(call);
        const contract::Game& game = model.games.at(GameId::infinite);
        const GenerationRecord fresh{game.generation, game.board, mover.account(), writer->size()};
        past.try_emplace(game.generation, fresh).first->second.board = game.board;
      }
    }
    ASSERT_TRUE(submit(mover.sign(calls)));
    forge.play(mover, calls);
    if (maker.below(10) == 0) commit();
  }
  commit();

  Database database(path, Database::Mode::read_only);
  const Indexes reader(database, forge.genesis.parameters);
  const GameRecord infinite = reader.game_record(GameId::infinite).value();
  for (const auto& [id, token] : forge.model.tokens) {
    SCOPED_TRACE(id);
    const GenerationRecord& expected = past.at(id);
    const GenerationRecord found = reader.generation_record(infinite, id).value();
    ASSERT_TRUE(found.board == expected.board && found.evolved_by == expected.evolved_by &&
                found.entry == expected.entry);
    ASSERT_EQ(reader.population(GameId::infinite, id), expected.board.population());
    const TokenRecord record = reader.token_record(id).value();
    ASSERT_TRUE(record.owner == token.owner && record.minted_by == expected.evolved_by);
    ASSERT_EQ(record.revival ? reader.revival_record(*record.revival).value().call.token : 0,
              token.used ? id : 0);
  }
  for (const std::uint64_t absent : {std::uint64_t{0}, infinite.now.generation + 1}) {
    EXPECT_FALSE(reader.generation_record(infinite, absent));
    EXPECT_FALSE(reader.population(GameId::infinite, absent));
    EXPECT_FALSE(reader.token_record(absent));
  }
  for (const Player& owner : players) {
    for (const bool only_unused : {false, true}) {
      Indexes::Keys expected;
      for (const auto& [id, token] : forge.model.tokens) {
        if (token.owner == owner.account() && !(only_unused && token.used)) expected.push_back(id);
      }
      Indexes::Keys paged;
      for (Indexes::Keys page{0}; !page.empty(); paged.insert(paged.end(), page.begin(), page.end()))
        page = reader.tokens_of(owner.account(), only_unused, {page.back() + 1, 7});
      EXPECT_EQ(paged, expected);
    }
  }
  EXPECT_GT(database.number("SELECT count(*) FROM tokens WHERE settled AND revival IS NOT NULL"), 0U);
  EXPECT_LT(database.number("SELECT count(*) FROM generations WHERE game = -1"), past.size() / 2);
  EXPECT_EQ(audited(), "ok");
}

TEST(WaitingRows, AreThereForWhateverReadsOrCommitsThem) {
  Database database("", Database::Mode::read_write);
  database.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, text, blob); BEGIN");
  const auto append = [&](std::uint64_t first, std::uint64_t end) {
    for (std::uint64_t id = first; id < end; ++id)
      database.append("notes", id, std::to_string(id),
                      id % 2 == 0 ? std::optional(Blob{"even"}) : std::nullopt);
  };
  const auto sound_rows = [&] {
    return database.number(
        "SELECT count(*) FROM notes WHERE text = id || '' AND blob IS iif(id % 2, NULL, X'6576656e')");
  };
  append(0, 191);
  EXPECT_EQ(sound_rows(), 191U);
  append(191, 194);
  database.execute("COMMIT; BEGIN");
  append(194, 300);
  database.roll_back();
  EXPECT_EQ(sound_rows(), 194U);
}

TEST_F(Store, HashesReadBackHoweverCommitsAndRollbacksCutTheirRows) {
  std::vector<Hash> leaves{leaf_hash(forge.genesis.text())};
  for (std::uint64_t count = 1; leaves.size() < 300; count += 3) {
    Player undone = player;
    for (std::uint64_t i = 0; i < count; ++i) ASSERT_TRUE(submit(undone.next(calls_from("evolve infinite"))));
    writer->roll_back();
    for (std::uint64_t i = 0; i < count; ++i) ASSERT_TRUE(submit(player.next(calls_from("evolve 0"))));
    while (leaves.size() < writer->size())
      leaves.push_back(leaf_hash(writer->log().entry_text(leaves.size()).value()));
    commit();
    writer.emplace(path);
    EXPECT_TRUE(writer->root_at(leaves.size() - 1) == root_of(std::span(leaves).first(leaves.size() - 1)));
  }
  writer.reset();
  EXPECT_EQ(audited(), "ok");
}

TEST_F(Store, TriggersKeepEntriesAppendOnly) {
  play_and_close();
  for (const char* sql : {"UPDATE entries SET text = '' WHERE entry = 1", "DELETE FROM entries",
                          "INSERT OR REPLACE INTO entries VALUES (1, '')"}) {
    EXPECT_PRED2(mentions, thrown<Corruption>([&] { tamper(sql); }), "entries are append-only") << sql;
  }
}

TEST_F(Store, RefusesANewerOrForeignSchemaUntouched) {
  play_and_close();
  for (const auto& [sql, complaint] : {std::pair("PRAGMA user_version = 4", "schema version 4"),
                                       std::pair("PRAGMA application_id = 1", "not a Lifeledger one")}) {
    tamper(sql);
    const std::string before = read(path);
    EXPECT_PRED2(mentions, thrown<BadInput>([&] { writer.emplace(path); }), complaint);
    EXPECT_PRED2(mentions, thrown<BadInput>([&] { writer.emplace(path, forge.genesis); }), complaint);
    EXPECT_PRED2(mentions, thrown<BadInput>([&] { std::ignore = audited(); }), complaint);
    EXPECT_TRUE(read(path) == before);
    EXPECT_FALSE(fs::exists(path + "-wal"));
  }
}

TEST_F(Store, OpensOnlyIfTheCheckpointFitsTheKeyAndTheTree) {
  play_and_close();
  for (const auto& [sql, verdict] : {
           std::pair("UPDATE checkpoint SET note = replace(note, char(10) || 2 || char(10), '\n1\n')",
                     "bad_checkpoint"),
           std::pair("UPDATE hashes SET hash = zeroblob(64)", "root_mismatch"),
           std::pair("UPDATE hashes SET hash = CAST(hash || zeroblob(32) AS BLOB)", "root_mismatch"),
           std::pair("INSERT INTO entries VALUES (2, 'unsigned')", "root_mismatch"),
           std::pair("INSERT INTO hashes VALUES (1, 0, zeroblob(32))", "root_mismatch"),
           std::pair("DROP TRIGGER entries_never_leave", "state_mismatch"),
       }) {
    tamper(sql);
    EXPECT_THROW(writer.emplace(path), Corruption) << sql;
    EXPECT_PRED2(mentions, audited(), verdict) << sql;
  }
}

TEST_F(Store, AnAuditComparesEveryDerivedTable) {
  play_and_close();
  std::vector<std::pair<std::string, std::string>> table = {
      {"UPDATE accounts SET credits = 9", "accounts, account 1: credits is 9, but the replay gives 0"},
      {"UPDATE accounts SET nonce = 0", "accounts"},
      {"UPDATE games SET board = zeroblob(8) WHERE game = 1", "games"},
      {"UPDATE tokens SET revival = NULL", "tokens"},
      {"INSERT INTO tokens VALUES (3, 1, 1, NULL, 0, 0)", "tokens"},
      {"INSERT INTO transactions VALUES (1, 0, 1)", "transactions"},
      {"INSERT INTO account_entries VALUES (1, 1, 1, 0, 0, 0, 0)", "account_entries"},
      {"INSERT INTO settled_ids VALUES (0, 0, 1)", "settled_ids"},
  };
  for (const std::string name : {"accounts", "games", "tokens", "directory", "generations", "revivals",
                                 "players", "game_entries", "game_counts", "spent_tokens", "recent"}) {
    table.emplace_back("DELETE FROM " + name, name + " lacks");
  }
  EXPECT_EQ(audited(), "ok");
  for (const auto& [sql, difference] : table) {
    tamper(sql);
    EXPECT_PRED2(mentions, audited(), "state_mismatch: table " + difference);
  }
}

TEST(KeyFiles, ArePrivateAndNeverOverwritten) {
  const TempFolder folder;
  const std::string path = folder / "new/wallet.pem";
  const auto save = [&](int seed) { return key_from(seed).save_new(path); };
  auto rival = std::async(std::launch::async, save, 1);
  const int winner = save(2) ? 2 : 1;
  EXPECT_EQ(rival.get(), winner == 1);
  EXPECT_FALSE(save(3));
  EXPECT_EQ(SigningKey::load(path).public_key(), key_from(winner).public_key());
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "new"), {}), 1);
}

TEST(KeyFiles, AreTheSameAsOpenssls) {
  const std::string pem = run({"openssl", "genpkey", "-algorithm", "ed25519"}).out;
  const SigningKey key = SigningKey::from_pem(pem).value();
  EXPECT_EQ(key.to_pem(), pem);
  const std::string der = run({"openssl", "pkey", "-pubout", "-outform", "DER"}, {.input = pem}).out;
  EXPECT_TRUE(der.ends_with(key.public_key().raw()));
  EXPECT_TRUE(SigningKey::from_pem("a comment\n" + edited(pem, "\n", "\r\n")));

  const std::vector<std::pair<std::string, std::string>> table = {
      {"", "no PEM block"},
      {pem.substr(0, 60), "no PEM block"},
      {edited(pem, "MC4", "MC!"), "base64"},
      {run({"openssl", "genpkey", "-algorithm", "x25519"}).out, "not an Ed25519 key"},
      {run({"openssl", "pkey", "-aes128", "-passout", "pass:word"}, {.input = pem}).out, "encrypted"},
  };
  for (const auto& [text, complaint] : table)
    EXPECT_PRED2(mentions, SigningKey::from_pem(text).error(), complaint);
}

TEST(KeyFiles, MayBeRewrappedOrSurroundedByText) {
  const std::string pem = key_from(1).to_pem();
  const std::string rewrapped = edited(pem, "MC4", "M\nC4");
  for (const char* line_end : {"\r\n", "\r", "\n\n", "\n    ", "\t\n", " ", ""}) {
    std::string text = "key = \"";
    for (const std::string_view line : split(rewrapped, '\n')) text.append(line).append(line_end);
    EXPECT_EQ(SigningKey::from_pem(text + "\" # caf\xe9").value().to_pem(), pem) << text;
  }
}

TEST(KeyFiles, MayBeVersion2WithAttributesAndAPublicKey) {
  using namespace std::string_literals;
  const SigningKey key(*Seed::from_raw(std::string(32, 's')));
  const auto der = [](char tag, const std::string& body) {
    return tag + (body.size() > 127 ? "\x81"s : ""s) + static_cast<char>(body.size()) + body;
  };
  const auto parse = [&](const std::string& ending, std::size_t seed_bytes = 32,
                         const std::string& trailer = "") {
    const std::string fields = der(2, "\x01") + der(0x30, der(6, "\x2b\x65\x70")) +
                               der(4, der(4, std::string(seed_bytes, 's'))) + ending;
    const auto parsed =
        SigningKey::from_pem("-----BEGIN PRIVATE KEY-----\n" + to_base64(der(0x30, fields) + trailer) +
                             "\n-----END PRIVATE KEY-----\n");
    return parsed ? parsed->to_pem() : parsed.error();
  };
  const std::string bits = '\0' + std::string(key.public_key().raw());
  const std::string attributes =
      der('\xa0', der(0x30, der(6, "\x55\x04\x03") + der(0x31, der(12, std::string(90, 'a')))));
  for (const std::string& ending : {""s, der('\x81', bits), der('\xa1', der(3, bits)), attributes,
                                    der('\xa0', ""), attributes + der('\x81', bits)})
    EXPECT_EQ(parse(ending), key.to_pem());

  const std::string other_bits = '\0' + std::string(32, 'x');
  EXPECT_PRED2(mentions, parse(der('\x81', other_bits)), "its public key is not that of its private key");
  EXPECT_PRED2(mentions, parse(der('\xa1', der(3, other_bits))),
               "its public key is not that of its private key");
  EXPECT_PRED2(mentions, parse("", 31), "not 32 bytes");
  EXPECT_PRED2(mentions, parse("", 32, "more"), "not an Ed25519 key");
}

TEST(KeyFiles, InUtf16NeedTheMarkToLoadButAreNeverOverwritten) {
  const TempFolder folder;
  const std::string file = folder / "wallet.pem";
  const std::string pem = key_from(1).to_pem();
  for (const char* encoding : {"UTF-16LE", "UTF-16BE"}) {
    write(file, run({"iconv", "-f", "UTF-8", "-t", encoding}, {.input = "\ufeff" + pem}).out);
    EXPECT_EQ(SigningKey::load(file).to_pem(), pem);
    EXPECT_THROW(replace_file(file, "x"), BadInput);

    write(file, read(file).substr(2));
    EXPECT_PRED2(mentions, thrown<BadInput>([&] { (void)SigningKey::load(file); }), "save the file as UTF-8");
    EXPECT_THROW(replace_file(file, "x"), BadInput);
  }
}

}  // namespace
