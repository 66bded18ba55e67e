#include <gmock/gmock.h>

#include <csignal>
#include <mutex>

#include "ledger/log/merkle.hpp"
#include "ledger/log/proof.hpp"
#include "node/replica/spool.hpp"
#include "tests/support/forge.hpp"
#include "tests/support/rig.hpp"
#include "tests/support/socket.hpp"

namespace rig {
namespace {

namespace fs = std::filesystem;
using ledger::Code;
using support::eventually;
using support::Forge;
using support::Node;
using support::Player;
using testing::HasSubstr;

/// A forged ledger on small boards, and a static web server for what is published of it.
struct Operator {
  Operator() { play(3); }

  void play(int moves) {
    for (int i = 0; i < moves; ++i) forge.play(player, {evolve});
  }
  void publish(support::LogFiles log) {
    const std::lock_guard lock(mutex);
    shown = std::move(log);
  }
  ledger::Checkpoint publish() {
    publish(forge.publish());
    return ledger::open_checkpoint(forge.publish().checkpoint(), forge.genesis.key).value();
  }
  /// Waits until a replica has looked at what is published, and has come back for more.
  bool is_asked_twice() {
    const int before = asked;
    return eventually([&] { return asked >= before + 2; });
  }

  Forge forge{{.dim = 8}};
  Player player = forge.player(1);
  std::mutex mutex;
  support::LogFiles shown;
  std::string answer_to_writes = support::http_reply(405, "");
  std::atomic<int> asked = 0;
  support::ScriptedServer server{[this](const support::Message& request) {
    const std::lock_guard lock(mutex);
    if (request.method() == "POST") return answer_to_writes;
    if (request.target() == "/checkpoint") ++asked;
    const auto file = shown.files.find(request.target().substr(1));
    return file == shown.files.end() ? support::http_reply(404, "") : support::http_reply(200, file->second);
  }};
  Flags follow{"--follow", server.url()};
};

/// The entry in a proof, if the proof holds under the key.
std::string proven_entry(const fs::path& file, const ledger::VerifierKey& key) {
  const ledger::Proof proof = ledger::Proof::parse(support::read(file)).value();
  const ledger::Checkpoint head = ledger::open_checkpoint(proof.checkpoint, key).value();
  const std::string entry = proof.extra.value();
  return ledger::check_inclusion(proof.path, ledger::leaf_hash(entry), proof.index, head.size, head.root)
             ? entry
             : "";
}

/// What `verify` says of the one evidence file in a stopped replica's folder.
support::Finished verify_evidence(const fs::path& folder, const ledger::VerifierKey& key) {
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == ".evidence")
      return support::run({support::program("lifeledger"), "verify", file, "--key", key.text()});
  }
  throw std::runtime_error("there is no evidence file");
}

TEST(Replica, ServesReadsAndForwardsWritesThroughAnother) {
  Node origin;
  Player player(1, origin);
  player.play(origin, {evolve, evolve});
  Node first({"--follow", origin.url(), "--key", origin.genesis().key.text()});
  Node second({"--follow", first.url()});

  const auto move = player.next({evolve});
  ledger::Receipt receipt = insist(second, move);
  EXPECT_EQ(receipt.index, 2);
  for (const char* path : {"/checkpoint", "/v1/games/infinite", "/v1/entries/2/proof", "/v1/tokens/4"})
    EXPECT_EQ(second.text(path), origin.text(path));
  receipt.duplicate = true;
  EXPECT_EQ(insist(second, move), receipt);

  const auto refused = player.attempt(second, {evolve, contract::Evolve{contract::creator_game(9)}});
  ASSERT_FALSE(refused);
  EXPECT_TRUE(refused.error().is(Code::unknown_game));
  EXPECT_EQ(refused.error().call, 1);
  EXPECT_EQ(audit(second.data()), "ok");
  EXPECT_EQ(second.stop().status, 0);
  EXPECT_EQ(audit(second.data()), "ok");
  EXPECT_FALSE(fs::exists(fs::path(second.data()) / "log.key"));
}

TEST(Replica, ResumesAfterACrashAndRidesOutAnAbsentUpstream) {
  Node origin;
  Node replica({"--follow", origin.url()});
  Player player(1, origin);
  const auto held = player.next({evolve});
  insist(replica, held);
  const ledger::Checkpoint before = origin.checkpoint();
  origin.kill();
  replica.kill();

  replica.restart();
  EXPECT_EQ(replica.checkpoint().note, before.note);
  EXPECT_EQ(replica.get("/healthz").status, 200);
  EXPECT_TRUE(replica.submit(held).value().duplicate);
  EXPECT_TRUE(player.attempt(replica, {evolve}).error().is(ledger::RequestError::unavailable));

  origin.restart();
  player.play(origin, {evolve});
  EXPECT_TRUE(reaches(replica, origin.checkpoint()));
}

TEST(Replica, WaitsForItsFirstUpstreamAndCanBeStoppedMeanwhile) {
  Operator upstream;
  const support::TempFolder folder;
  const Port port;
  const Flags command =
      Flags{support::program("lifeledgerd"), "--data", folder / "data", "--listen", port.address()} +
      upstream.follow;
  support::Process stopped(command);
  ASSERT_TRUE(logs(stopped, "waiting for the upstream"));
  stopped.signal(SIGTERM);
  EXPECT_EQ(stopped.wait().status, 0);

  support::Process patient(command);
  ASSERT_TRUE(logs(patient, "waiting for the upstream"));
  EXPECT_EQ(client::Http(port.url()).get("/checkpoint").status, 503);
  const ledger::Checkpoint published = upstream.publish();
  ASSERT_TRUE(becomes_healthy(port.url()));
  EXPECT_EQ(client::Http(port.url()).get("/checkpoint").body, published.note);
}

TEST(Replica, OutlastsWhatIsOldGarbledOrSignedByAnotherKey) {
  Operator upstream;
  const support::LogFiles older = upstream.forge.publish();
  upstream.play(2);
  const ledger::Checkpoint good = upstream.publish();
  Node replica(upstream.follow);
  replica.restart();  // The pinned key outlives the process.

  // Each has its own size, so that the sound parts of two cannot make a whole.
  upstream.play(1);
  support::LogFiles garbled_entry = upstream.forge.publish();
  garbled_entry.files.at("tile/entries/000.p/7").back() ^= 1;
  upstream.play(1);
  support::LogFiles garbled_hash = upstream.forge.publish();
  garbled_hash.files.at("tile/0/000.p/8").front() ^= 1;
  upstream.play(1);
  const auto impostor =
      support::publish(upstream.forge.entries, upstream.forge.genesis.key.name, support::key_from(5));
  for (const support::LogFiles& log : {older, garbled_entry, garbled_hash, impostor}) {
    upstream.publish(log);
    ASSERT_TRUE(upstream.is_asked_twice());
    EXPECT_EQ(replica.text("/checkpoint"), good.note);
    EXPECT_EQ(replica.get("/healthz").status, 200);
  }
  EXPECT_TRUE(reaches(replica, upstream.publish()));

  replica.stop();
  const ledger::VerifierKey other{"example.org/other", support::key_from(5).public_key()};
  const auto refused = lifeledgerd(
      upstream.follow + Flags{"--data", replica.data(), "--listen", "127.0.0.1:0", "--key", other.text()});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--key is"));
}

TEST(Replica, StopsForGoodAtAnIllegalEntryAndKeepsTheProof) {
  Operator upstream;
  const ledger::Checkpoint good = upstream.publish();
  Node replica(upstream.follow);
  const std::string board = replica.text("/v1/games/infinite");

  upstream.play(1);
  upstream.forge.append(upstream.player.sign({contract::SendCredits{5, support::key_from(2).public_key()}}));
  const ledger::Checkpoint bad = upstream.publish();
  EXPECT_THAT(trouble_of(replica.url(), "bad_entry"),
              testing::AllOf(HasSubstr("entry 5"), HasSubstr("insufficient_credits")));
  EXPECT_THAT(replica.process().err(), HasSubstr("bad_entry"));
  const fs::path evidence = fs::path(replica.data()) / "evidence";
  EXPECT_EQ(support::read(evidence / "held.checkpoint"), good.note);
  EXPECT_EQ(support::read(evidence / "offered.checkpoint"), bad.note);
  EXPECT_EQ(proven_entry(evidence / "offered-5.tlog-proof", upstream.forge.genesis.key),
            upstream.forge.entries[5]);
  EXPECT_THAT(verify_evidence(evidence, upstream.forge.genesis.key).out, HasSubstr("signed entry 5"));

  upstream.forge.entries.pop_back();
  const ledger::Checkpoint repaired = upstream.publish();
  replica.restart();
  EXPECT_THAT(replica.get("/healthz").body, HasSubstr("bad_entry"));
  EXPECT_EQ(replica.text("/checkpoint"), good.note);
  EXPECT_EQ(replica.text("/v1/games/infinite"), board);
  EXPECT_TRUE(upstream.player.attempt(replica, {evolve}).error().is(ledger::RequestError::unavailable));
  EXPECT_EQ(audit(replica.data()), "ok");

  fs::remove_all(evidence);
  replica.restart();
  EXPECT_TRUE(reaches(replica, repaired));
}

TEST(Replica, ServesNothingOfALogThatIsIllegalFromTheStart) {
  Operator upstream;
  upstream.forge.append(upstream.player.sign({evolve}), "evolved infinite 5 " + std::string(64, '0') + "\n");
  upstream.publish();
  const support::TempFolder folder;
  const Port port;
  support::Process replica(
      Flags{support::program("lifeledgerd"), "--data", folder / "data", "--listen", port.address()} +
      upstream.follow);
  EXPECT_THAT(trouble_of(port.url(), "bad_entry"), HasSubstr("wrong_events"));
  EXPECT_EQ(client::Http(port.url()).get("/v1/games/infinite").status, 503);
  EXPECT_EQ(proven_entry(folder / "data/evidence/offered-4.tlog-proof", upstream.forge.genesis.key),
            upstream.forge.entries[4]);
}

TEST(Replica, StopsAtAForkOfAnyLengthAndProvesBothSides) {
  for (const int moves : {1, 3, 300}) {
    SCOPED_TRACE(moves);
    Operator upstream;
    Forge other = upstream.forge;
    upstream.play(3);
    const ledger::Checkpoint good = upstream.publish();
    Node replica(upstream.follow);

    Player rival = other.player(2);
    for (int i = 0; i < moves; ++i) other.play(rival, {evolve});
    upstream.publish(other.publish());
    EXPECT_THAT(trouble_of(replica.url(), "fork"), HasSubstr("from entry 4 on"));
    EXPECT_EQ(replica.text("/checkpoint"), good.note);
    const fs::path evidence = fs::path(replica.data()) / "evidence";
    EXPECT_EQ(proven_entry(evidence / "held-4.tlog-proof", other.genesis.key), upstream.forge.entries[4]);
    EXPECT_EQ(proven_entry(evidence / "offered-4.tlog-proof", other.genesis.key), other.entries[4]);
    EXPECT_EQ(verify_evidence(evidence, other.genesis.key).status, 0);
  }
}

TEST(Replica, AnswersWritesFromItsLogAndNotOnTheUpstreamsWord) {
  Operator upstream;
  const auto logged = upstream.player.sign({evolve});
  upstream.play(1);
  upstream.publish();
  Node replica(upstream.follow);
  const auto unlogged = upstream.player.sign({evolve});
  EXPECT_THAT(replica.submit(unlogged).error().detail, HasSubstr("static copy"));

  {
    const std::lock_guard lock(upstream.mutex);
    upstream.answer_to_writes =
        support::http_reply(200, R"({"id":")" + ledger::id_of(unlogged.body).hex() +
                                     R"(","index":1,"time":1,"duplicate":false,"events":[]})");
  }
  EXPECT_THAT(replica.submit(unlogged).error().detail, HasSubstr("not in the log"));
  EXPECT_EQ(replica.submit(logged).value(),
            ledger::parse_entry(4, upstream.forge.entries[4]).value().receipt);
}

TEST(Replica, EndsAWriteThatGoesInACircle) {
  Node origin;
  Node replica({"--follow", origin.url()});
  replica.restart({"--follow", replica.url()});
  EXPECT_THAT(Player(1, origin).attempt(replica, {evolve}).error().detail, HasSubstr("in a loop"));
}

TEST(Replica, FollowsOverTlsOnlyWhereTheCertificateIsTrusted) {
  const Certificates certificates;
  const support::TempFolder site;
  Operator upstream;
  const ledger::Checkpoint published = upstream.publish();
  upstream.forge.publish().write_to(site.path());
  const Port port;
  support::Process server(certificates.file_server(port), {.folder = site.path()});
  const support::Launch trusting{.environment = {"SSL_CERT_FILE=" + certificates.authority}};
  const Node replica({"--follow", port.url("https")}, {}, trusting);
  EXPECT_EQ(replica.text("/checkpoint"), published.note);

  const Certificates strangers;
  support::Process wary({support::program("lifeledgerd"), "--data", site / "wary", "--listen", "127.0.0.1:0",
                         "--follow", port.url("https")},
                        {.environment = {"SSL_CERT_FILE=" + strangers.authority}});
  EXPECT_TRUE(logs(wary, "certificate is not trusted")) << wary.err();
  EXPECT_FALSE(fs::exists(site / "wary/ledger.db"));
}

TEST(Spool, ACatchUpThatBreaksOffFetchesNoFullTileTwiceAndForgetsABadOne) {
  struct Counting : support::LogFiles {
    std::optional<std::string> read(const ledger::Tile& tile) override {
      ++reads[tile.path()];
      return LogFiles::read(tile);
    }
    std::map<std::string, int> reads;
  } source;
  Operator upstream;
  upstream.play(600);
  source.files = upstream.forge.publish().files;
  const support::TempFolder folder;
  const auto step = [&](const ledger::ProgressReport& progress = {}) {
    node::Follower follower(folder.path(), std::nullopt);
    EXPECT_TRUE(node::Spool(source, folder.path()).feed(follower, progress));
    return follower.checkpoint().size;
  };

  source.files.at("tile/entries/001").back() ^= 1;
  EXPECT_THROW(step(), ledger::RootMismatch);
  source.files.at("tile/entries/001").back() ^= 1;
  source.reads.clear();
  const auto crash = [](std::uint64_t done, std::uint64_t /*total*/) {
    if (done >= 512) throw std::bad_alloc();
  };
  EXPECT_THROW(step(crash), std::bad_alloc);
  EXPECT_EQ(node::Follower(folder.path(), std::nullopt).checkpoint().size, 0);

  EXPECT_EQ(step(), 604);
  EXPECT_EQ(source.reads["tile/entries/000"], 1);
  EXPECT_EQ(source.reads["tile/entries/001"], 1);
  EXPECT_FALSE(fs::exists(folder / "incoming"));
  EXPECT_EQ(audit(folder.path()), "ok");
}

}  // namespace
}  // namespace rig
