// Evidence and proofs, from the command that saves them to the stranger who checks them.

#include "ledger/base/json_build.hpp"
#include "tests/e2e/user.hpp"
#include "tests/support/forge.hpp"
#include "tests/support/socket.hpp"

namespace {

using namespace support;
namespace fs = std::filesystem;

/// The file in a message's `lifeledger verify FILE`.
std::string file_named_in(const std::string& message) {
  const std::string command = "lifeledger verify ";
  const std::size_t start = message.find(command);
  if (start == std::string::npos) throw std::runtime_error("no evidence is named in: " + message);
  return std::string(ledger::split(std::string_view(message).substr(start + command.size()), ' ').front());
}

/// A player has seen 522 entries, at a node that pays no heed to the checkpoint which comes with a move.
struct RolledBack : testing::Test {
  /// Puts back the copy that was made at that size.
  void roll_back_to(std::uint64_t size) {
    Player crowd(2, node);
    const auto grow_to = [&](std::uint64_t target) {
      ledger::Json moves = ledger::Json::array();
      while (crowd.nonce() + 1 < target) moves.push_back(ledger::to_json(crowd.next({contract::Evolve{}})));
      ASSERT_EQ(
          node.post("/v1/transactions/batch", ledger::dump(ledger::object("transactions", moves))).status,
          200);
    };
    grow_to(size);
    node.stop();
    fs::copy(node.data(), user.path("copy"));
    node.restart();
    grow_to(522);
    user.type("show");
    seen = node.text("/checkpoint");
    node.stop();
    fs::rename(node.data(), user.path("true"));
    fs::rename(user.path("copy"), node.data());
    node.restart();
  }

  [[nodiscard]] std::string verify(const std::string& file, int status) const {
    return User("").type("verify " + file + " --key " + key, status);
  }

  Node node;
  std::string key = node.genesis().key.text();
  const ScriptedServer without_headers{[this](const Message& request) { return relay(node.url(), request); }};
  User user{without_headers.url(), 1};
  std::string seen;
};

TEST_F(RolledBack, AMoveThatLandsBelowWhatWasSeenIsNoLag) {
  roll_back_to(2);
  EXPECT_PRED2(mentions, user.complaint("show", 0), "lags");
  const std::string complaint = user.complaint("evolve", 1);
  EXPECT_PRED2(mentions, complaint, "took your new move as entry 2, though it had signed 522");
  const std::string file = file_named_in(complaint);
  const std::string conflicting = node.text("/checkpoint");
  EXPECT_PRED2(mentions, read(file), seen);
  EXPECT_PRED2(mentions, read(file), conflicting);
  EXPECT_PRED2(mentions, verify(file, 1), "522 and 3 entries, which are not shown to conflict");

  // It is never again taken for lag, and gets no other move.
  Player(3, node).play(node, calls_from("evolve 0"));
  for (const char* command : {"show", "evolve"})
    EXPECT_PRED2(mentions, user.complaint(command), "has forked");
  EXPECT_EQ(node.checkpoint().size, 4U);

  // Whoever has the longer log has the hashes, as `verify` said.
  write(user.path("shorter"), conflicting);
  EXPECT_PRED2(mentions, verify(at(user.json("audit true --since shorter", 1), "/evidence"), 0),
               "whose first 3 entries differ");

  node.stop();
  fs::remove_all(node.data());
  fs::rename(user.path("true"), node.data());
  node.restart();
  EXPECT_EQ(at(user.json("evolve"), "/receipts/0/index"), "522");
}

TEST_F(RolledBack, WhereTheKeptTilesReachTheEvidenceConvicts) {
  roll_back_to(513);
  EXPECT_PRED2(mentions, verify(file_named_in(user.complaint("evolve")), 0),
               "whose first 514 entries differ");
}

TEST_F(RolledBack, AForkThatHasGrownPastATileConvictsBeforeAnyMove) {
  roll_back_to(255);
  Player rival(3, node);
  for (int i = 0; i < 3; ++i) rival.play(node, calls_from("evolve 0"));
  EXPECT_PRED2(mentions, verify(file_named_in(user.complaint("show")), 0), "whose first 256 entries differ");
}

TEST_F(RolledBack, ARepeatAtANodeThatLagsIsNoFork) {
  roll_back_to(2);
  write(user.path("old.json"), ledger::dump(ledger::to_json(Player(2, node).sign({contract::Evolve{}}))));
  EXPECT_PRED2(mentions, user.type("submit old.json"), "already in the ledger");
}

TEST_F(RolledBack, TheClientsOwnDamageIsNotBlamedOnTheNode) {
  roll_back_to(513);
  const fs::path memory = fs::directory_iterator(user.path("lifeledger/nodes"))->path() / "seen.json";
  ledger::Json remembered = ledger::Json::parse(read(memory));
  remembered["tiles"]["tile/0/002.p/10"] = ledger::to_base64(std::string(320, 'x'));
  write(memory, ledger::dump(remembered));
  EXPECT_PRED2(mentions, user.complaint("show", 2), "seen.json is damaged");
}

struct Cheat : testing::Test {
  Cheat() {
    // An operator chooses its origin, and this one looks like a forum's markup.
    forge.origin = forge.genesis.key.name = "example.org/~~~<pre";
    forge.ledger_id = forge.genesis.id();
    forge.entries = {forge.genesis.text()};
    player = forge.player(1);
    forge.play(player, calls_from("evolve infinite; give_life 2 0 0"));
  }

  [[nodiscard]] std::string verifying(const std::string& file) const {
    return "verify " + file + " --key " + forge.genesis.key.text();
  }

  Forge forge;
  Player player = forge.player(1);
  User user{""};
};

TEST_F(Cheat, AnAuditSavesWhatConvictsOrElseNamesTheAuditThatDecides) {
  Forge other = forge;
  forge.append({player.draft(calls_from("expect 0 0")), {}});
  forge.publish().write_to(user.path("forged"));
  const std::string file = file_named_in(user.type("audit forged", 1));
  EXPECT_PRED2(mentions, user.type(verifying(file), 0), "PROVES MISBEHAVIOUR: bad_entry");
  EXPECT_EQ(at(user.json(verifying(file), 0), "/verdict"), "bad_entry");
  EXPECT_PRED2(mentions, user.type("verify " + file + " --key " + Forge().genesis.key.text(), 1),
               "It shows nothing");
  EXPECT_PRED2(mentions, user.type(verifying("-"), 1, read(file).substr(0, 60)), "It shows nothing");

  other.append(player.sign(calls_from("give_life 2 1 1")), "revived 2 " + ledger::Hash{}.hex() + "\n");
  other.publish().write_to(user.path("twice"));
  EXPECT_EQ(at(user.json("audit twice --evidence twice.txt", 1), "/evidence"), "twice.txt");
  EXPECT_PRED2(mentions, user.type(verifying("twice.txt"), 1),
               "lifeledger audit SOURCE --key " + forge.genesis.key.text());
  EXPECT_TRUE(fs::exists(file));

  EXPECT_PRED2(mentions, user.type("audit twice --evidence no/such/folder", 1), read(user.path("twice.txt")));
  EXPECT_EQ(at(user.json(verifying(at(user.json("export forged twice", 1), "/evidence"))), "/verdict"),
            "fork");
}

TEST(Evidence, ConvictsAsPeopleReallySaveIt) {
  Forge forge;
  Forge other = forge;
  forge.entries.insert(forge.entries.end(), {"a", "b", "c", "d"});
  other.entries.insert(other.entries.end(), {"a", "x"});
  const User user("");
  forge.publish().write_to(user.path("log"));
  user.type("audit log --since - --evidence fork.txt", 1, other.publish().checkpoint());

  const std::string clean = read(user.path("fork.txt"));
  const auto with_line_ends = [&](const std::string& end) {
    std::string text;
    for (const char c : clean) text += c == '\n' ? end : std::string(1, c);
    return text;
  };
  for (const std::string& file : {clean, clean + "\n\n", "\n" + clean, clean.substr(0, clean.size() - 1),
                                  "\ufeff" + clean, with_line_ends("\r\n")})
    user.type("verify - --key " + forge.genesis.key.text(), 0, file);
}

TEST(Proofs, ComeFromACopyWhenTheNodeIsGone) {
  Node node;
  const User user(node.url(), 1);
  const std::string key = node.genesis().key.text();
  const std::string id = at(user.json("evolve --times 130"), "/receipts/1/id");
  const std::string proof = user.type("proof 2");
  user.type("export " + node.url() + " tiles");
  node.stop();

  const ScriptedServer host([&](const Message& request) { return serve_file(user.path("tiles"), request); });
  for (const std::string& source : {"--from " + node.data(), "--from " + host.url(),
                                    std::string("--from tiles"), std::string("--node tiles")}) {
    for (const std::string& entry : {std::string("proof 2 "), "proof " + id + " "})
      EXPECT_EQ(user.type(entry + source), proof) << source;
  }
  user.type("verify - --key " + key, 0, proof);
  EXPECT_PRED2(mentions, user.complaint("proof 4 --from tiles"), "whose last is 3");
  EXPECT_PRED2(mentions, user.complaint("proof " + ledger::Hash{}.hex() + " --from tiles"),
               "none of this copy's 4 entries");
  EXPECT_PRED2(mentions, user.complaint("proof 2 --from tiles --key " + Forge().genesis.key.text()),
               "not signed by");
  write(user.path("tiles/tile/entries/000.p/4"),
        edited(read(user.path("tiles/tile/entries/000.p/4")), "nonce 1", "nonce 7"));
  EXPECT_PRED2(mentions, user.complaint("proof 2 --from tiles"), "not what the operator signed");
}

}  // namespace
