// An account with several keys, from the terminal.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <atomic>
#include <deque>
#include <thread>

#include "ledger/base/json_build.hpp"
#include "tests/e2e/user.hpp"
#include "tests/support/filling.hpp"
#include "tests/support/proof_scripts.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/sealing.hpp"
#include "tests/support/socket.hpp"

namespace {

using namespace support;
using namespace std::chrono_literals;
using ledger::Json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
namespace fs = std::filesystem;

struct Keys : testing::Test {
  /// Gives the new key.
  std::string grant(const std::string& role, const std::string& file) const {
    return at(user.json(fmt::format("grant --role {} --output {}", role, file)), "/key");
  }

  /// Account 1's move, as signed by the key with that seed.
  [[nodiscard]] ledger::SignedTransaction signed_by(std::uint64_t seed, std::uint64_t nonce,
                                                    const std::string& script) const {
    return ledger::sign({.ledger = ledger_id,
                         .sender = account_from(1),
                         .signer = account_from(seed),
                         .nonce = nonce,
                         .calls = calls_from(script)},
                        key_from(seed));
  }

  /// Loopback is exempt from the node's limits, so this poses as a proxy. Every such request has one address.
  [[nodiscard]] Message from_afar(const std::string& method, const std::string& target,
                                  const std::string& body) const {
    return exchange(node.port(), method, target, "X-Forwarded-For: 192.0.2.1\r\n", body);
  }

  /// Uses up the burst of calls that the address from afar may make, with moves that are not logged.
  [[nodiscard]] bool spend_burst() const {
    const std::vector batch(100, signed_by(8, 1, "64*evolve 0"));
    return eventually([&] {
      return mentions(from_afar("POST", "/v1/transactions/batch", batch_text(batch)).body, "calls a second");
    });
  }

  /// Evolves with key 9 as fast as the node lets it, until that key is revoked.
  [[nodiscard]] std::jthread start_thief() {
    return std::jthread([this](const std::stop_token& stop) {
      constexpr std::uint64_t most_moves = 30'000;
      for (std::uint64_t nonce = 1; !stop.stop_requested() && nonce < most_moves;) {
        const Message reply = from_afar("POST", "/v1/transactions",
                                        ledger::dump(ledger::to_json(signed_by(9, nonce, "evolve 0"))));
        const auto refusal = ledger::problem_from_json(Json::parse(reply.body));
        if (refusal && refusal->is(ledger::Code::bad_signer)) return;
        nonce = refusal ? refusal->expected.value_or(nonce) : nonce + 1;
        if (refusal && refusal->retry_after_ms)
          std::this_thread::sleep_for(std::chrono::milliseconds(*refusal->retry_after_ms));
      }
    });
  }

  [[nodiscard]] std::string held(const std::string& field) const {
    return at(node.json("/v1/accounts/" + me), "/" + field);
  }

  Node node;
  const ledger::Hash ledger_id = node.ledger_id();
  const User user{node.url(), 1};
  const std::string me = account_from(1).hex();
  const std::string ninth = account_from(9).hex();
};

TEST_F(Keys, ALeakedFirstKeyIsReplacedByANewOwnerWhoseWordsBringTheAccountBack) {
  user.type("evolve --game 0 --times 13");
  user.type("spawn --rows 2 1 7");
  user.type("evolve --times 2");
  user.type("name Ada");
  const User thief(node.url(), 1);

  EXPECT_THAT(user.complaint("revoke " + me), HasSubstr("another owner"));
  const std::string owner = grant("owner", "owner.pem");
  user.type("revoke --wallet owner.pem " + me.substr(0, 8));
  EXPECT_THAT(thief.complaint("send-credits 3 " + ninth),
              AllOf(HasSubstr("bad_signer"), HasSubstr("revoked")));
  thief.type("name Mallory", 1);
  EXPECT_THAT(thief.complaint("backup"), HasSubstr("not one of the keys"));

  const std::string backup = user.type("backup --wallet owner.pem");
  EXPECT_THAT(backup, testing::EndsWith("\naccount " + me + "\n"));
  const User later(node.url());
  EXPECT_EQ(later.type("recover", 0, backup), me + "\n");
  const Json keys = later.json("keys");
  EXPECT_EQ(at(keys, "/keys"),
            fmt::format(R"([{{"key":"{}","role":"owner","until":null,"expired":false}}])", owner));
  EXPECT_EQ(at(keys, "/seal/status"), "proved");
  later.type("send-credits 1 " + ninth);
  const Json account = later.json("account");
  EXPECT_EQ(fmt::format("{} {} {} {}", at(account, "/credits"), at(account, "/tokens"), at(account, "/games"),
                        at(account, "/name")),
            "2 2 1 Ada");
  later.type("audit " + node.url());
}

TEST_F(Keys, EveryCommandWorksWithAGrantedWalletAndReadersNameItsKey) {
  const std::string phone = grant("full", "phone.pem");
  EXPECT_EQ(fs::status(user.path("phone.pem")).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  const auto on_phone = [&](const std::string& line) { return user.type(line + " --wallet phone.pem"); };
  for (const std::string& line : std::vector<std::string>{
           "evolve --game 0 --times 12", "evolve --times 2", "give-life 0 0", "spawn --rows 2 1 7",
           "send-token --count 1 " + ninth, "send-credits 1 " + ninth, "name Ada", "name Glider --game 1",
           "evolve --dry-run"})
    on_phone(line);
  user.type("submit -", 0, on_phone("evolve --game 0 --sign-only"));
  EXPECT_THAT(on_phone("account"), AllOf(HasSubstr(me), HasSubstr("credits  2"), HasSubstr("Ada")));
  EXPECT_THAT(on_phone("games --mine"), HasSubstr("Glider"));
  EXPECT_THAT(on_phone("keys"), HasSubstr(phone + "  full   never  (this wallet)"));
  for (const std::string line : {"log --mine", "statement"}) {
    EXPECT_THAT(on_phone(line), HasSubstr("(signed by key " + phone.substr(0, 8) + ")"));
    EXPECT_THAT(user.complaint(line, 0), HasSubstr("Only a replay"));
  }
  EXPECT_EQ(at(user.json("statement"), "/entries/0/signer"), phone);

  const std::string verify = "verify - --key " + node.key().text();
  EXPECT_THAT(user.type(verify, 0, user.type("proof 2")),
              AllOf(HasSubstr("Key " + phone + " signed it for account " + me), HasSubstr("Only a replay")));
  EXPECT_THAT(user.type(verify, 0, user.type("proof --keys " + me)), HasSubstr(phone + ", full"));
  EXPECT_THAT(user.type(verify, 0, user.type("proof --keys " + ninth)), HasSubstr("only key is its first"));

  const std::string claim = contract::sha256({"a claim"}).hex();
  EXPECT_THAT(user.type(verify, 0, user.type("proof --claim " + claim)), HasSubstr("there is no claim"));
  const ledger::Receipt claimed = Player(2, node).play(node, calls_from("claim " + claim));
  await_seal(node);
  EXPECT_THAT(user.type(verify, 0, user.type("proof --claim " + claim)),
              HasSubstr(fmt::format("was made in entry {}", claimed.index)));
}

TEST_F(Keys, ARoleAndAnExpiryLimitAKey) {
  grant("play", "bot.pem");
  user.type("evolve --game 0 --wallet bot.pem");
  for (const std::string& line : {"send-credits 1 " + ninth, "send-credits 1 " + ninth + " --dry-run",
                                  std::string("grant --role play --output more.pem"), "revoke " + me})
    EXPECT_THAT(user.complaint(line + " --wallet bot.pem"), HasSubstr("not_allowed"));
  EXPECT_FALSE(fs::exists(user.path("more.pem")));
  user.type("name Bot --wallet bot.pem", 1);
  EXPECT_THAT(user.complaint("backup --wallet bot.pem"), HasSubstr("only a play key"));

  const std::vector<std::pair<std::string, std::uint64_t>> table = {
      {"30d", 2'592'000}, {"1.5 Hours", 5400}, {"1h, 30min", 5400}, {"2w", 1'209'600}, {"1s", 1}};
  for (const auto& [typed, seconds] : table) {
    const auto now = [&] { return node.json("/v1/ledger").at("time").get<std::uint64_t>(); };
    const std::uint64_t before = now();
    const Finished done =
        run({program("lifeledger"), "grant", "bot.pem", "--role", "Play", "--json", "--for", typed},
            user.launch());
    EXPECT_THAT(Json::parse(done.out).at("until").get<std::uint64_t>() - 1000 * seconds,
                AllOf(testing::Ge(before), testing::Le(now())));
  }
  ASSERT_TRUE(eventually([&] { return mentions(user.type("keys"), "(expired)"); }));
  EXPECT_THAT(user.complaint("evolve --wallet bot.pem"), HasSubstr("expired"));
}

TEST_F(Keys, BadUsageSendsAndWritesNothing) {
  const std::vector<std::pair<std::string, std::string>> table = {
      {"grant --role play", "give the KEY"},
      {"grant --role boss --output new.pem", "owner, full or play"},
      {"grant --role owner --for 1d --output new.pem", "cannot expire"},
      {"grant --role play --for 30 --output new.pem", "a number and a unit"},
      {"grant --role play --for 1M --output new.pem", "min for minutes"},
      {"grant --role play --for 0d --output new.pem", "from 1 second"},
      {"grant --role play --output -", "standard output"},
      {"grant --role play abc", "64 hex digits"},
      {"revoke ab --sign-only --nonce 0 --ledger " + me, "all 64 digits"},
  };
  for (const auto& [line, cause] : table) EXPECT_THAT(user.complaint(line, 2), HasSubstr(cause));
  write(user.path("notes"), "mine");
  EXPECT_THAT(user.complaint("grant --role play --output notes"), HasSubstr("never overwritten"));
  EXPECT_THAT(user.type("grant --role play --output new.pem --dry-run"), HasSubstr("would have granted"));
  EXPECT_THAT(user.complaint("revoke " + ninth), HasSubstr("unknown_key"));
  EXPECT_EQ(read(user.path("notes")), "mine");
  EXPECT_FALSE(fs::exists(user.path("new.pem")));
  EXPECT_EQ(node.checkpoint().size, 1U);

  std::uint64_t twin = 2;
  while (account_from(twin).hex().front() != me.front()) ++twin;
  user.type("grant --role play " + account_from(twin).hex());
  EXPECT_THAT(user.complaint("revoke " + me.substr(0, 1), 2), HasSubstr("2 keys start with"));
  EXPECT_THAT(user.complaint("revoke 00000000"), HasSubstr("none of the account's keys"));
}

TEST_F(Keys, AKeyMadeElsewhereComesToPlayAsTheAccount) {
  const User laptop(node.url());
  const std::string key = at(laptop.json("keygen --account " + me), "/key");
  EXPECT_THAT(laptop.complaint("evolve"), HasSubstr("never granted"));
  user.type("grant --role full 0x" + key);
  laptop.type("evolve");

  ASSERT_EQ(run({"sh", "-ec",
                 "openssl genpkey -algorithm ed25519 -out k.pem; openssl pkey -in k.pem -pubout -out k.pub"},
                laptop.launch())
                .status,
            0);
  user.type("grant --role play " + laptop.path("k.pub"));
  laptop.type("wallet --wallet k.pem --account " + me);
  laptop.type("evolve --wallet k.pem");

  write(user.path("secret"), "secret");
  user.type("submit -", 0,
            user.type("grant --role play --output safe.pem --new-passphrase-file secret --sign-only"));
  EXPECT_THAT(read(user.path("safe.pem")), HasSubstr("ENCRYPTED"));
  user.type("evolve --wallet safe.pem --passphrase-file secret");
  EXPECT_EQ(held("tokens"), "3");
}

TEST_F(Keys, AWalletIsOnTheDiskBeforeItsGrantIsSent) {
  std::atomic<bool> was_there = false;
  const ScriptedServer liar([&](const Message& request) {
    std::string reply = relay(node.url(), request);
    if (request.path() != "/v1/transactions") return reply;
    was_there = fs::exists(user.path("new.pem"));
    return http_reply(422, R"({"status":422,"code":"too_many_keys","detail":"no"})");
  });
  EXPECT_THAT(user.complaint("grant --role full --output new.pem --node " + liar.url()),
              HasSubstr("The wallet is kept"));
  EXPECT_TRUE(was_there);
  user.type("evolve --wallet new.pem");
}

TEST_F(Keys, SeveralDevicesMoveAtOnceAndEachMoveLandsOnce) {
  std::vector<std::string> wallets{"lifeledger/wallet.pem", "a.pem", "b.pem", "c.pem"};
  for (std::size_t i = 1; i < wallets.size(); ++i) grant("play", wallets[i]);
  std::deque<Process> commands;
  for (const std::string& wallet : wallets)
    commands.emplace_back(User::command("evolve --game 0 --times 321 --wallet " + wallet), user.launch());
  for (Process& command : commands) EXPECT_EQ(command.wait().status, 0) << command.err();
  EXPECT_EQ(held("credits") + " " + held("nonce"), "1284 27");
}

TEST_F(Keys, DevicesThatWantTheSameTokenEachGetOne) {
  user.type("grant --role full " + ninth);
  user.type("evolve --times 4");
  // Each time, the other device spends the lowest token just ahead of the command.
  std::uint64_t token = 2;
  for (const std::string& line :
       {"send-token --count 1 " + ninth, std::string("give-life 1 1 --any-board")}) {
    std::atomic<int> posts = 0;
    const ScriptedServer overtaken([&, token](const Message& request) {
      if (request.path() == "/v1/transactions" && ++posts == 1)
        std::ignore =
            node.submit(signed_by(9, std::stoull(held("nonce")), fmt::format("give_life {0} 0 {0}", token)));
      return relay(node.url(), request);
    });
    EXPECT_THAT(user.type(line + " --node " + overtaken.url()),
                HasSubstr(fmt::format("token {}", token + 1)));
    token += 2;
  }
  EXPECT_EQ(held("tokens") + held("unused_tokens"), "30");
  EXPECT_EQ(node.json("/v1/accounts/" + ninth)["unused_tokens"], 1);
}

TEST_F(Keys, ANewOwnerIsGrantedOnceWhileAnotherKeyTakesEveryNextNonce) {
  user.type("grant --role play " + ninth);
  std::uint64_t nonce = 1;
  const ScriptedServer overtaken([&](const Message& request) {
    for (int i = 0; i < 6 && request.method() == "POST"; ++i)
      std::ignore = node.submit(signed_by(9, nonce++, "evolve 0"));
    return relay(node.url(), request);
  });
  user.type("grant --role owner --output owner.pem --node " + overtaken.url());
  EXPECT_EQ(std::stoull(held("nonce")), std::stoull(held("credits")) + 2);
  user.type("revoke --wallet owner.pem " + me);
}

TEST(KeysNewerThanTheSeal, AreNotChangedByAnEntryThatNoKeyCouldHaveSigned) {
  Forge forge;
  Player ann = forge.player(1);
  forge.play(ann, calls_from("grant " + account_from(2).hex() + " full"));
  const TempFolder folder;
  forge.publish().write_to(folder / "export");
  ASSERT_TRUE(forge.key.save_new(folder / "log.key"));
  ASSERT_EQ(rig::lifeledgerd({"--data", folder / "data", "--restore", folder / "export"}).status, 0);
  const Node node({"--log-key", folder / "log.key", "--confirm-newest", "2"}, folder / "data");
  await_seal(node);

  ann.use_key(9);
  forge.append(ann.sign(calls_from("revoke " + account_from(2).hex())));
  forge.publish().write_to(folder / "export");
  LogFiles log = forge.publish();
  ledger::TileTree tree(log, ledger::peek_checkpoint(log.checkpoint()).value());
  const ScriptedServer liar([&](const Message& request) {
    if (request.target().starts_with("/tile/")) return serve_file(folder / "export", request);
    return relay_editing_proofs(node.url(), request, [&](Json& proofs) {
      proofs.update(
          {{"checkpoint", log.checkpoint()}, {"prefixes", Json::array()}, {"entries", Json::array()}});
      for (const std::uint64_t index : {0, 2}) {
        const Json path =
            ledger::array_of(tree.prove(index), [](const ledger::Hash& hash) { return hash.hex(); });
        proofs["entries"].push_back({{"index", index}, {"text", forge.entries[index]}, {"path", path}});
      }
    });
  });
  EXPECT_THAT(User(liar.url(), 1).complaint("keys"), HasSubstr("entry 2, which none of the account's keys"));
}

TEST_F(Keys, AMoveIsSignedAgainOnlyIfTheLogShowsThatAnotherUsedItsNonce) {
  user.type("grant --role play " + ninth);
  std::atomic<int> posts = 0;
  const ScriptedServer overtaken([&](const Message& request) {
    if (request.path() == "/v1/transactions" && ++posts == 1)
      std::ignore = node.submit(signed_by(9, 1, "evolve 0"));
    return relay(node.url(), request);
  });
  user.type("evolve --node " + overtaken.url());
  EXPECT_EQ(held("tokens") + held("credits") + held("nonce"), "113");

  // This node holds the move back, and shows a validly signed rival that is in no log.
  const ledger::Entry made_up{{.index = 2}, signed_by(8, 3, "evolve 0")};
  const std::string text = ledger::entry_text(ledger::verify(made_up.transaction, ledger_id).value(), 0, {});
  posts = 0;
  const ScriptedServer liar(each_read([&](const Message& request) {
    if (request.path() == "/v1/transactions") {
      ++posts;
      return http_reply(409, R"({"status":409,"code":"bad_nonce","detail":"sign again","expected":4})");
    }
    if (mentions(request.target(), "/transactions?"))
      return http_reply(200, R"({"transactions":[)" + ledger::dump(ledger::to_json(made_up)) + "]}");
    return relay_editing_proofs(node.url(), request, [&](Json& proofs) {
      for (Json& entry : proofs["entries"]) {
        if (entry["index"] == 2) entry["text"] = text;
      }
    });
  }));
  EXPECT_THAT(user.complaint("evolve --node " + liar.url()), HasSubstr("its signed log does not include it"));
  EXPECT_EQ(posts, 1);
}

TEST_F(Keys, ARevocationLandsOverASlowLinkWhileTheKeyMovesAtFullSpeed) {
  node.restart({"--trusted-proxy", "127.0.0.1"});
  user.type("grant --role play " + ninth);
  ASSERT_TRUE(spend_burst());
  const std::jthread thief = start_thief();

  std::atomic<std::size_t> largest = 0;
  // A delay of 150 ms, and an uplink of 800 kbit/s.
  const ScriptedServer slow([&](const Message& request) {
    std::this_thread::sleep_for(150ms + request.body.size() * 10us);
    if (request.method() == "POST") {
      const Json run = Json::parse(request.body).at("transactions");
      // However slow the machine is, the thief takes the first attempt's nonce.
      EXPECT_TRUE(largest > 0 || eventually([&] { return held("nonce") != at(run, "/0/nonce"); }));
      largest = std::max(largest.load(), run.size());
    }
    const Message reply = from_afar(request.method(), request.target(), request.body);
    return http_reply(reply.status(), reply.body);
  });
  EXPECT_EQ(user.json("revoke " + ninth + " --node " + slow.url()).at("receipts").size(), 1U);
  EXPECT_GT(largest, 1U);
  EXPECT_EQ(outcome_of(node.submit(signed_by(9, std::stoull(held("nonce")), "evolve 0"))), "bad_signer");
  EXPECT_EQ(std::stoull(held("nonce")), std::stoull(held("credits")) + 2);
}

TEST_F(Keys, ARevocationThatWasSignedOfflineOvertakesAMovingKeyToo) {
  user.type("grant --role play " + ninth);
  write(user.path("run"), user.type(fmt::format("revoke {} --sign-only --nonce 1 --nonces 400 --ledger {}",
                                                ninth, ledger_id.hex())));
  EXPECT_THAT(user.type("submit run --dry-run"), HasSubstr("any one of 1 to 400"));
  std::uint64_t nonce = 1;
  const ScriptedServer overtaken([&](const Message& request) {
    for (int i = 0; i < 40 && request.method() == "POST"; ++i)
      std::ignore = node.submit(signed_by(9, nonce++, "evolve 0"));
    return relay(node.url(), request);
  });
  EXPECT_EQ(at(user.json("submit run --node " + overtaken.url()), "/receipts/0/index"), "82");
  EXPECT_THAT(user.type("submit run"), HasSubstr("already in the ledger"));
}

TEST_F(Keys, ARevocationWhoseReplyIsLostIsFoundAndWaitsForNoOtherCommand) {
  const std::string one = grant("full", "one.pem");
  const std::string two = grant("full", "two.pem");
  const ledger::Descriptor busy_wallet = ledger::lock(user.path("lifeledger/wallet.pem"));
  for (const std::string& line : {"revoke " + one, "revoke --wallet two.pem " + two}) {
    std::atomic<int> posts = 0;
    const ScriptedServer lossy([&](const Message& request) {
      const std::string reply = relay(node.url(), request);
      return request.method() == "POST" && ++posts == 1 ? "" : reply;
    });
    const std::string index = std::to_string(node.checkpoint().size);
    EXPECT_EQ(at(user.json(line + " --node " + lossy.url()), "/receipts/0/index"), index);
  }
  EXPECT_EQ(user.json("keys").at("keys").size(), 1U);
}

TEST_F(Keys, AListIsNeitherTakenOnTrustNorShownStale) {
  user.type("grant --role full " + ninth);
  await_seal(node);
  const Json old = node.json("/v1/proofs?records=keys+" + me);
  const std::string old_proof = old["records"][0];
  user.type("revoke " + ninth);
  const auto serving = [&](const std::string& proof) {
    return ScriptedServer([&, proof](const Message& request) {
      return relay_editing_proofs(node.url(), request, [&](Json& proofs) {
        proofs.update({{"seal", old["seal"]}, {"records", {proof}}});
      });
    });
  };
  const Json lagging = user.json("keys --node " + serving(old_proof).url());
  EXPECT_EQ(at(lagging, "/seal/status"), "newer");
  EXPECT_THAT(at(lagging, "/keys"), AllOf(HasSubstr(me), Not(HasSubstr(ninth))));
  EXPECT_THAT(user.complaint("keys --node " + serving(edited(old_proof, " full ", " play ")).url()),
              HasSubstr("false proof"));
}

TEST(KeysAfterASuccession, AreShownToWhoeverFollowsIt) {
  const TempFolder folder;
  const rig::Port port;
  Node first({"--listen", port.address()});
  const User user(port.url(), 1);
  const std::string stolen = account_from(9).hex();
  user.type("grant --role full " + stolen);
  user.type("revoke " + stolen);
  const Finished made =
      rig::lifeledgerd({"--data", folder / "next", "--succeed", port.url(), "--key", first.key().text(),
                        "--origin", "example.org/next", "--up-to", "2"});
  ASSERT_EQ(made.status, 0) << made.err;
  first.stop();
  const Node next({"--listen", port.address()}, folder / "next");
  EXPECT_THAT(user.complaint("show --key " + next.key().text(), 0),
              AllOf(HasSubstr("DIVERGED"), HasSubstr(stolen + "  full")));
  user.type("revoke " + stolen);
}

}  // namespace
