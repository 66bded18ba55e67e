// The client and the replica, against a node that sends too much, too slowly, or what it should not.

#include <fmt/core.h>

#include <atomic>
#include <mutex>

#include "client/api/gzip.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/base/text.hpp"
#include "node/http/server.hpp"
#include "tests/limits/probe.hpp"
#include "tests/support/forge.hpp"

namespace probe {
namespace {

using namespace std::chrono_literals;
using support::eventually;
using support::http_reply;
using support::Message;
using testing::HasSubstr;
using testing::Not;

const std::string escapes = "\x1b]0;title\x07\x1b[2J\xc2\x9b";

/// A reply in place of the honest one, for paths that start so, and what the client must then say.
struct Trick {
  std::string path;
  std::function<std::string()> reply;
  std::string complaint;
};

class HostileNode : public testing::Test {
 protected:
  HostileNode() { grow(); }

  void grow(const std::string& withheld = {}) {
    const std::lock_guard lock(mutex_);
    forge_.play(player_, {evolve_infinite});
    log_ = forge_.publish();
    log_.files.erase(withheld);
  }

  void play(const std::optional<Trick>& trick) {
    const std::lock_guard lock(mutex_);
    trick_ = trick;
    tricks_played_ = 0;
  }

  [[nodiscard]] std::vector<Trick> tricks() const {
    const auto flood = [](const std::string& start, const std::string& piece) {
      return [=] { return start + repeated(repeated(piece, limits::mib / piece.size()), 64); };
    };
    const auto body = [](const std::string& text) { return [=] { return http_reply(200, text); }; };
    const auto claim = [&](std::uint64_t size) {
      return body(ledger::sign_checkpoint({size, {}}, forge_.genesis.key.name, forge_.key).note);
    };
    const auto packed = [](const std::string& bytes, const std::string& encoding) {
      return [=] { return http_reply(200, bytes, "Content-Encoding: " + encoding + "\r\n"); };
    };
    const std::string bomb = repeated(client::gzip(std::string(limits::mib, 'a')), 500);
    const std::string ok = "HTTP/1.1 200 OK\r\n";
    return {
        {"/checkpoint", flood(ok, "A: b\r\n"), "cannot get an answer"},
        {"/checkpoint", flood(ok + "A: ", "b"), "cannot get an answer"},
        {"/checkpoint", flood(ok + "Transfer-Encoding: chunked\r\n\r\n", "0"), "cannot get an answer"},
        {"/checkpoint", flood(ok + "\r\n", "a"), "longer than the limit"},
        {"/tile/entries", flood(ok + "Content-Length: 90000000\r\n\r\n", "a"), "longer than the limit"},
        {"/checkpoint", [=] { return ok + "Content-Length: 9007199254740992\r\n\r\na"; },
         "cannot get an answer"},
        {"/tile/entries", packed(bomb, "gzip"), "longer than the limit"},
        {"/checkpoint", packed(bomb.substr(0, 100), "gzip"), "cut short"},
        {"/checkpoint", packed("a", "br"), "Content-Encoding is br"},
        {"/checkpoint", claim(limits::max_number), "is missing"},
        {"/checkpoint", claim(limits::max_number + 1), "not a size"},
        {"/checkpoint", body(escapes), "control character"},
        {"/tile/0", body("short"), "cut short"},
        {"/tile/0", body(std::string(4096, 'a')), "bytes after"},
        {"/tile/entries", body("\xff\xff" + escapes), "cut short"},
    };
  }

  support::Finished client(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), support::program("lifeledger"));
    return support::run(arguments,
                        {.environment = {"HOME=" + home_.path().string(), "XDG_DATA_HOME=" + home_ / "data",
                                         "XDG_STATE_HOME=" + home_ / "state", "LIFELEDGER_NODE=" + url()},
                         .wrapper = memory_cap(96)});
  }

  [[nodiscard]] std::string url() const { return server_.url(); }
  [[nodiscard]] int tricks_played() const { return tricks_played_; }

 private:
  std::string answer(const Message& request) {
    const std::lock_guard lock(mutex_);
    if (trick_ && request.target().starts_with(trick_->path)) {
      ++tricks_played_;
      return trick_->reply();
    }
    const auto file = log_.files.find(request.target().substr(1));
    return file == log_.files.end() ? http_reply(404, "") : http_reply(200, file->second);
  }

  support::TempFolder home_;
  std::mutex mutex_;
  support::Forge forge_;
  support::Player player_ = forge_.player(1);
  support::LogFiles log_;
  std::optional<Trick> trick_;
  std::atomic<int> tricks_played_ = 0;
  support::ScriptedServer server_{[this](const Message& request) { return answer(request); }};
};

TEST_F(HostileNode, GetsAClearComplaintFromTheClient) {
  ASSERT_EQ(client({"audit", url()}).status, 0);
  for (const Trick& trick : tricks()) {
    play(trick);
    const support::Finished run = client({"audit", url()});
    EXPECT_THAT(run.status, testing::AnyOf(1, 2));
    EXPECT_THAT(run.out + run.err, HasSubstr(trick.complaint))
        << ledger::printable(trick.reply().substr(0, 60));
    EXPECT_THAT(run.out + run.err, Not(HasSubstr("\x1b")));
  }
}

TEST_F(HostileNode, CannotWriteToTheClientsTerminal) {
  const std::string text = R"(\u001b]0;title\u0007\u001b[2J\u009b\r)";
  const auto problem = [text] {
    return http_reply(404, R"({"status":404,"code":"not_found","detail":")" + text + "\"}");
  };
  play(Trick{"/v1/", problem});
  for (const char* command : {"show", "games", "log"}) {
    const support::Finished run = client({command});
    EXPECT_NE(run.status, 0);
    EXPECT_THAT(run.out + run.err, HasSubstr("title"));
    for (const char* control : {"\x1b", "\x07", "\r", "\xc2\x9b"})
      EXPECT_THAT(run.out + run.err, Not(HasSubstr(control)));
  }
}

TEST_F(HostileNode, NeitherStopsNorMisleadsAReplica) {
  support::Node replica({"--follow", url()});
  const std::string held = replica.text("/checkpoint");
  // News, so that tiles are asked for; but none that could slip through between two tricks.
  grow("tile/entries/000.p/3");
  EXPECT_TRUE(eventually([&] { return metric(replica, "replica_lag_entries") == 1; }));
  for (const Trick& trick : tricks()) {
    play(trick);
    ASSERT_TRUE(eventually([&] { return tricks_played() >= 2; })) << trick.complaint;
    EXPECT_EQ(replica.get("/healthz").status, 200) << trick.complaint;
    EXPECT_EQ(replica.text("/checkpoint"), held);
  }
  play(std::nullopt);
  grow();
  EXPECT_TRUE(eventually([&] { return replica.checkpoint().size == 4; }));
  EXPECT_TRUE(eventually([&] { return metric(replica, "replica_lag_entries") == 0; }));
  EXPECT_THAT(replica.process().err(), testing::AllOf(HasSubstr("will keep trying"), Not(HasSubstr("\x1b"))));
  expect_peak_memory_below(replica.process().pid(), 96);
}

TEST(EndlessReply, IsGivenUpWhetherFastOrSlow) {
  const node::ClientIdentifier policy({}, {});
  node::RateLimiter no_limit({});
  node::HttpServer server("127.0.0.1:0", policy, no_limit);
  server.start([](const node::Request& request) {
    return node::Response{.content_type = "text/plain",
                          .stream = [fast = request.path == "/fast"](const node::Sink& send) {
                            while (send(std::string(fast ? 65536 : 1, 'a')))
                              std::this_thread::sleep_for(fast ? 0ms : 20ms);
                          }};
  });
  EXPECT_THAT([&] { return client::Http(server.url(), {.timeout = 120s}).get("/fast"); },
              testing::ThrowsMessage<ledger::IoError>(HasSubstr("longer than the limit of 16777216 bytes")));
  EXPECT_THROW(std::ignore = client::Http(server.url(), {.timeout = 200ms}).get("/slow"), ledger::IoError);
}

}  // namespace
}  // namespace probe
