// Every client command against an honest node, and the examples in the docs.

#include <atomic>
#include <deque>

#include "tests/e2e/user.hpp"
#include "tests/support/socket.hpp"

namespace {

using namespace support;
using ledger::Json;
namespace fs = std::filesystem;

struct Commands : testing::Test {
  [[nodiscard]] std::uint64_t size() const { return node.checkpoint().size; }

  /// Runs the `sh` blocks of a page, from a heading up to the text `end`, as a new user.
  Finished follow(const User& reader, const char* page, const char* heading, const char* end) const {
    std::string text = read(source_folder() / page);
    text = text.substr(text.find(heading));
    text = text.substr(0, text.find(end));
    std::string script;
    bool inside = false;
    for (const std::string_view line : ledger::split(text, '\n')) {
      if (line.starts_with("```")) {
        inside = line == "```sh";
      } else if (inside) {
        script.append(line).push_back('\n');
      }
    }
    return run({"sh", "-euc", script}, reader.launch());
  }

  Node node;
  User user{node.url(), 1};
  Player rival{2, node};
  std::string me = key_from(1).public_key().hex();
  std::string other = rival.account().hex();
  std::string key = node.genesis().key.text();
};

TEST_F(Commands, TheReadmeTourRuns) {
  const Finished tour = follow(User(node.url()), "README.md", "## A one-minute tour", "\n## ");
  EXPECT_EQ(tour.status, 0) << tour.err;
  EXPECT_PRED2(mentions, tour.out, "OK: 6 entries replayed");
  EXPECT_EQ(at(node.json("/v1/games/infinite"), "/lives_given"), "3");
  EXPECT_EQ(at(node.json("/v1/games/1"), "/population"), "5");
}

TEST_F(Commands, ATransactionCanBeMadeWithOpensslAndCurl) {
  for (const std::string index : {"1", "2"}) {
    const Finished made = follow(user, "docs/by-hand.md", "# A transaction by hand", "\n# ");
    ASSERT_EQ(made.status, 0) << made.err;
    EXPECT_EQ(at(Json::parse(made.out), "/index"), index);
    EXPECT_EQ(at(user.json("verify move.tlog-proof --key " + key), "/index"), index);
  }
  EXPECT_EQ(at(user.json("account --wallet key.pem"), "/tokens"), "2");
}

TEST_F(Commands, KeygenNeverOverwrites) {
  const User newcomer(node.url());
  EXPECT_PRED2(mentions, newcomer.complaint("evolve", 2), "lifeledger keygen");
  const std::string account = at(newcomer.json("keygen"), "/account");
  EXPECT_PRED2(mentions, newcomer.complaint("keygen"), "never overwritten");
  EXPECT_EQ(at(newcomer.json("account"), "/account"), account);
  EXPECT_EQ(newcomer.type("keygen --wallet here.pem").size(), 65U);
  for (const char* name : {"lifeledger/wallet.pem", "here.pem"})
    EXPECT_EQ(fs::status(newcomer.path(name)).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Commands, PlayersEarnSpendSendAndLook) {
  EXPECT_EQ(user.json("evolve --times 130").at("receipts").size(), 3U);
  user.type("evolve --game 0 --times 7");
  EXPECT_PRED2(mentions, user.complaint("spawn --rows 2 1 7"),
               "a spawn costs 10 credits and you have 7; earn 3 by evolving a Creator game\nEarn credits "
               "with: lifeledger evolve --game 0 --times 3");
  user.type("evolve --game 0 --times 25");

  std::string rows = "4294967295";
  for (int row = 1; row < 32; ++row) rows += " " + std::to_string(row);
  EXPECT_EQ(at(user.json("spawn --rule B36/S23 --rows " + rows), "/receipts/0/events/0/game"), "1");
  EXPECT_EQ(user.type("show --game 1 --format rows"), rows + "\n");
  write(user.path("rows.txt"), rows);
  EXPECT_PRED2(mentions, user.complaint("spawn rows.txt"), "duplicate_game");
  user.type("spawn -", 0, edited(rows, "4294967295", "1"));
  user.type("send-token 5 " + other);
  user.type("send-credits 2 " + other);
  const Json refusal = user.json("send-token 5 " + other, 1);
  EXPECT_EQ(at(refusal, "/code") + at(refusal, "/receipts"), "not_token_owner[]");

  const Json mine = user.json("account");
  EXPECT_EQ(at(mine, "/credits") + " " + at(mine, "/tokens") + " " + at(mine, "/games"), "10 129 2");
  EXPECT_PRED2(mentions, user.type("account " + other), "tokens   1, 1 unused: 5\n");
  EXPECT_EQ(user.json("games").at("games").size(), 3U);
  EXPECT_EQ(at(user.json("games --mine"), "/games/1/rule"), "B36/S23");
  EXPECT_PRED2(mentions, user.type("games --owner " + me), "B36/S23");
  EXPECT_EQ(user.json("log --game infinite").at("entries").size(), 3U);
  EXPECT_EQ(at(user.json("log --account " + other), "/entries"), "[]");
  EXPECT_PRED2(mentions, user.type("log --mine --limit 1"), "sent 2 credits to " + other.substr(0, 8));
  EXPECT_EQ(at(user.json("show --generation 1"), "/rows/14"), "103");
}

TEST_F(Commands, GiveLifeLandsEveryCellInOneGuardedTransaction) {
  user.type("evolve --times 4");
  EXPECT_PRED2(mentions, user.complaint("give-life 0,0 0,1 0,2 0,3 0,4"), "earn 1 with");
  EXPECT_PRED2(mentions, user.complaint("give-life 0,0 0,0"), "cell_alive");
  user.type("give-life 0 0 --token 3");
  user.type("give-life 1,1 1,2");
  const std::string entry = at(node.json("/v1/entries/3"), "/text");
  const std::string seen = at(node.json("/v1/entries/2"), "/events/0/board_hash");
  EXPECT_PRED2(mentions, entry,
               "\nexpect infinite 5 " + seen + "\ngive_life 2 1 1\ngive_life 4 1 2\nsignature ");
}

TEST_F(Commands, GiveLifeSpendsNothingIfTheBoardMovesOn) {
  user.type("evolve");
  const ScriptedServer slow_road([&](const Message& request) {
    if (request.path() == "/v1/transactions") rival.play(node, calls_from("evolve infinite"));
    return relay(node.url(), request);
  });
  EXPECT_PRED2(mentions, user.complaint("give-life 0 0 --node " + slow_road.url()),
               "the board has moved on, so nothing was spent");
  EXPECT_EQ(at(user.json("account"), "/unused_tokens"), "1");
}

TEST_F(Commands, BoardsMarkRevivedCellsAndUseColourOnlyWhereItIsWanted) {
  user.type("evolve");
  user.type("give-life 0 0");
  const std::string piped = user.type("show");
  EXPECT_PRED2(mentions, piped, "Infinite, generation 2, B3/S23: 9 live cells, 1 revived\n");
  EXPECT_FALSE(mentions(piped, "\x1b"));
  EXPECT_PRED2(mentions, user.type("show --format cells"), "O" + std::string(31, '.') + "\n");
  for (const std::string no_colour : {"", "1"}) {
    Launch launch = user.launch();
    launch.environment.insert(launch.environment.end(), {"TERM=xterm", "NO_COLOR=" + no_colour});
    const Finished shown = run({"script", "-qec", "lifeledger show", "/dev/null"}, launch);
    EXPECT_EQ(shown.status, 0) << shown.out << shown.err;
    EXPECT_EQ(mentions(shown.out, "\x1b["), no_colour.empty());
  }
}

TEST_F(Commands, ADryRunChangesNothing) {
  EXPECT_PRED2(mentions, user.type("evolve --times 2 --dry-run"), "evolved Infinite to generation 3");
  EXPECT_PRED2(mentions, user.complaint("send-credits 1 " + other + " --dry-run"), "insufficient_credits");
  EXPECT_EQ(size(), 1U);
}

TEST_F(Commands, AnOfflineKeySignsAndAnyoneSubmits) {
  std::atomic<int> requests = 0;
  const ScriptedServer unasked(
      [&](const Message& /*request*/) { return http_reply(500, std::to_string(++requests)); });
  const User offline(unasked.url(), 1);
  const std::string flags = " --sign-only --ledger " + node.genesis().id().hex() + " --nonce ";
  const User courier(node.url());
  write(courier.path("moves"), offline.type("evolve --times 65" + flags + "0 --expires 9007199254740991"));
  EXPECT_EQ(size(), 1U);
  EXPECT_EQ(at(courier.json("submit moves"), "/receipts/1/duplicate"), "false");
  EXPECT_EQ(at(courier.json("submit moves"), "/receipts/1/duplicate"), "true");
  courier.type("submit -", 0, offline.type("give-life 0 0 --token 2" + flags + "2"));
  ledger::Transaction late = Player(1, node).draft(calls_from("evolve infinite"));
  late.nonce = 3;
  late.expires_ms = 1;
  write(courier.path("late"), ledger::dump(ledger::to_json(ledger::sign(late, key_from(1)))));
  for (const char* line : {"submit late --dry-run", "submit late"})
    EXPECT_PRED2(mentions, courier.complaint(line), "expired");
  EXPECT_EQ(size(), 4U);
  EXPECT_EQ(requests, 0);
}

TEST_F(Commands, SigningRefusesAPastExpiryAndTooManySteps) {
  for (const std::string& where : {std::string(), " --nonce 0 --ledger " + node.genesis().id().hex()}) {
    EXPECT_PRED2(mentions, user.complaint("evolve --sign-only --expires 1800000000" + where, 2),
                 "already past: it is 1970-01-21");
    EXPECT_PRED2(mentions, user.complaint("evolve --sign-only --times 9007199254740991" + where, 2),
                 "which is --times 640000");
  }
}

TEST_F(Commands, ASignedFileIsDescribedWithOrWithoutANode) {
  write(user.path("steps"), user.type("evolve --game 0 --times 65 --sign-only"));
  write(user.path("gift"), user.type("send-credits 70 " + other + " --sign-only"));
  write(user.path("forged"), edited(read(user.path("gift")), "\"amount\":70", "\"amount\":7"));
  const std::string words = user.type("submit steps --dry-run");
  EXPECT_PRED2(mentions, words, "Account " + me + " would have evolved game 0 by 64 steps, for 64 credits.");
  EXPECT_PRED2(mentions, words, "evolved game 0 to generation 64");
  EXPECT_PRED2(mentions, user.type("submit gift --dry-run", 1),
               "would have sent 70 credits to " + other + ".");
  EXPECT_EQ(at(user.json("submit gift --dry-run", 1), "/code"), "insufficient_credits");
  EXPECT_EQ(size(), 1U);

  user.type("submit steps");
  EXPECT_PRED2(mentions, user.type("submit steps --dry-run"), "in the ledger already");
  EXPECT_EQ(at(user.json("submit gift --dry-run", 1), "/code"), "bad_nonce");
  node.stop();
  const Json unchecked = user.json("submit gift --dry-run");
  EXPECT_EQ(at(unchecked, "/checked"), "false");
  EXPECT_PRED2(mentions, at(unchecked, "/detail"), "sent 70 credits");
  EXPECT_EQ(at(user.json("submit forged --dry-run", 1), "/code"), "bad_signature");
}

TEST_F(Commands, TheManualsWayToReplaceALeakedKeyWorks) {
  const Finished done = follow(user, "docs/terminal.md", "## An account's keys", "\n## Backups");
  ASSERT_EQ(done.status, 0) << done.err;
  EXPECT_PRED2(mentions, user.complaint("evolve"), "bad_signer");
  EXPECT_EQ(at(user.json("account --wallet owner.pem"), "/tokens"), "1");
}

TEST_F(Commands, CommandsAtOnceOnOneWalletAllSucceed) {
  // The wallet's lock orders those that share a file; the twin has the same key in another.
  const User twin(node.url(), 1);
  std::deque<Process> commands;
  for (int i = 0; i < 6; ++i)
    commands.emplace_back(User::command("evolve --times 130"), (i % 2 == 0 ? user : twin).launch());
  for (Process& command : commands) EXPECT_EQ(command.wait().status, 0) << command.err();
  EXPECT_EQ(at(user.json("account"), "/tokens"), "780");
}

TEST_F(Commands, WatchDrawsEachNewBoardAndOutlivesARestart) {
  Process watcher(User::command("watch --game 0 --count 3"), user.launch());
  const auto has_drawn = [&](const char* title) {
    return eventually([&] { return mentions(watcher.out(), title); });
  };
  ASSERT_TRUE(has_drawn("game 0, generation 0"));
  rival.play(node, calls_from("evolve infinite"));
  rival.play(node, calls_from("evolve 0"));
  ASSERT_TRUE(has_drawn("game 0, generation 1"));
  node.restart();
  rival.play(node, calls_from("evolve 0"));
  ASSERT_TRUE(has_drawn("game 0, generation 2")) << watcher.err();
  EXPECT_EQ(watcher.wait().status, 0);
}

TEST_F(Commands, AProofVerifiesOfflineAndOnlyUnchanged) {
  const std::string id = at(user.json("evolve"), "/receipts/0/id");
  const std::string proof = user.type("proof " + id);
  EXPECT_EQ(proof, node.text("/v1/entries/1/proof"));
  user.type("proof 0 --output genesis");
  node.stop();
  const std::string verify = "verify - --key " + key;
  EXPECT_PRED2(mentions, user.type(verify, 0, proof), "Account " + me + " signed it");
  EXPECT_EQ(at(user.json("verify genesis --key " + key), "/ok"), "true");
  user.type(verify, 1, edited(proof, "index 1", "index 0"));
  user.type("verify - --key " + ledger::VerifierKey{"other", rival.account()}.text(), 1, proof);
  user.type(verify, 2, "not a proof\n");
}

TEST_F(Commands, BadUsageNamesItsCauseAndExitsWith2) {
  write(user.path("junk"), "junk\n");
  const std::vector<std::pair<std::string, std::string>> table = {
      {"evolve --times 0", "--times"},
      {"evolve --game x", "not a game"},
      {"evolve --wallet junk", "junk"},
      {"evolve --nonce 1", "--sign-only"},
      {"give-life 1", "ROW COL"},
      {"spawn", "--rows"},
      {"spawn absent.rle", "absent.rle"},
      {"send-token 2 abc", "not an account"},
      {"submit junk", "junk"},
      {"audit absent", "absent"},
      {"show --key abc", "verifier key"},
      {"show --node abc", "abc"},
  };
  for (const auto& [line, cause] : table) EXPECT_PRED2(mentions, user.complaint(line, 2), cause);
  EXPECT_EQ(size(), 1U);
  node.stop();
  EXPECT_PRED2(mentions, user.complaint("show", 2), "Is a node running there?");
}

TEST(Help, EveryCommandHasAnExample) {
  for (const std::string name :
       {"keygen",  "evolve", "give-life", "spawn",      "show",         "audit",  "export",  "verify",
        "account", "games",  "log",       "send-token", "send-credits", "proof",  "watch",   "submit",
        "forget",  "wallet", "keys",      "grant",      "revoke",       "backup", "recover", "tokens"}) {
    const Finished help = run(User::command(name + " --help"));
    EXPECT_EQ(help.status, 0);
    EXPECT_PRED2(mentions, help.out, "\n  lifeledger " + name);
  }
}

}  // namespace
