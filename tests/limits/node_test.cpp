// The limits on one request, and on many clients at once.

#include <fmt/core.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <future>

#include "tests/limits/probe.hpp"

namespace probe {
namespace {

using support::eventually;
using support::exchange;
using support::Message;
using support::Node;
using support::Player;
using support::Socket;
using testing::HasSubstr;
using testing::Not;
using Clock = std::chrono::steady_clock;

const std::string post = "POST /v1/transactions HTTP/1.1\r\n";
const std::string get_health = "GET /healthz HTTP/1.1\r\n";
const std::string watch = "GET /v1/events HTTP/1.1\r\n\r\n";

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Message answer_to(const Node& node, const std::string& bytes) {
  Socket socket(node.port());
  socket.send(bytes);
  return socket.read_message();
}

std::vector<Socket> connect_many(const Node& node, std::size_t count, const std::string& bytes) {
  std::vector<Socket> sockets;
  while (sockets.size() < count) sockets.emplace_back(node.port()).send(bytes);
  return sockets;
}

bool has_answer(const Socket& socket) {
  pollfd wanted{.fd = socket.fd(), .events = POLLIN};
  return poll(&wanted, 1, 0) > 0;
}

TEST(Request, PastALimitIsRefusedBeforeItsEndIsSent) {
  Node node;
  const auto length = [](auto bytes) { return fmt::format("Content-Length: {}\r\n\r\n", bytes); };
  const std::string chunked = post + "Transfer-Encoding: chunked\r\n\r\n";
  const std::string chunk = "10000\r\n" + std::string(0x10000, ' ') + "\r\n";
  const std::pair<std::string, testing::Matcher<Message>> cases[] = {
      {"GET /" + std::string(limits::target_bytes, 'a'), is_problem(414, "too_large", "4096 bytes")},
      {get_health + "A: " + std::string(limits::head_bytes, 'a'),
       is_problem(431, "too_large", "16384 bytes")},
      {get_health + repeated("A: b\r\n", 102), is_problem(431, "too_large", "100 headers")},
      {post + length(limits::body_bytes + 1), is_problem(413, "too_large", "1048576 bytes")},
      {post + length("99999999999999999999999"), is_problem(413, "too_large", "1048576 bytes")},
      {post + "Expect: 100-continue\r\n" + length(1 << 30), is_problem(413, "too_large", "1048576 bytes")},
      {chunked + repeated(chunk, 17), is_problem(413, "too_large", "1048576 bytes")},
      {chunked + repeated("0", 3 * limits::body_bytes), is_problem(400, "malformed", "badly framed")},
      {post + "Content-Encoding: gzip\r\n" + length(9), is_problem(400, "malformed", "Content-Encoding")},
      {post + "Content-Length: 8\r\n" + length(9), is_problem(400, "malformed", "")},
      {post + "Transfer-Encoding: chunked\r\n" + length(9), is_problem(400, "malformed", "")},
      {post + length(-1), is_problem(400, "malformed", "not a number")},
      {post + "Content-Length : 9\r\n\r\n", is_problem(400, "malformed", "well-formed")},
      {get_health + "A: b\r\n folded\r\n\r\n", is_problem(400, "malformed", "well-formed")},
      {get_health + "A: b\rc\r\n\r\n", is_problem(400, "malformed", "well-formed")},
      {"\x16\x03\x01 hello\r\n\r\n", is_problem(400, "malformed", "well-formed")},
  };
  for (const auto& [bytes, refusal] : cases)
    EXPECT_THAT(answer_to(node, bytes), refusal) << bytes.substr(0, 90);
  EXPECT_EQ(node.get("/healthz").status, 200);
  expect_peak_memory_below(node.process().pid(), 64);
}

TEST(Request, AtALimitIsServed) {
  const Node node;
  const std::string line_end = " HTTP/1.1\r";
  std::string longest_line = "GET /healthz?a=";
  longest_line.resize(limits::target_bytes - line_end.size(), 'a');
  EXPECT_EQ(answer_to(node, longest_line + line_end + "\n\r\n").status(), 200);
  EXPECT_EQ(answer_to(node, get_health + repeated("A: b\r\n", limits::header_count) + "\r\n").status(), 200);
  EXPECT_EQ(
      answer_to(node, get_health + repeated("A: " + std::string(4000, 'a') + "\r\n", 4) + "\r\n").status(),
      200);
  std::string longest_header = get_health + "Cookie: ";
  longest_header.resize(limits::head_bytes - 4, 'a');
  EXPECT_EQ(answer_to(node, longest_header + "\r\n\r\n").status(), 200);
  EXPECT_THAT(answer_to(node, longest_header + "a\r\n\r\n"), is_problem(431, "too_large", "16384 bytes"));
  EXPECT_EQ(answer_to(node, get_health + "Range: bytes=" + repeated("0-1,", 1500) + "0-1\r\n\r\n").status(),
            200);

  std::string body = json_text(Player(1, node).sign({evolve_infinite}));
  body.resize(limits::body_bytes, ' ');
  EXPECT_EQ(node.post("/v1/transactions", body).status, 200);
}

TEST(Request, GetsADateWhoeverAnswersIt) {
  const Node node;
  for (const std::string& bytes : {get_health + "\r\n", watch, std::string("GET /nothing HTTP/1.1\r\n\r\n"),
                                   std::string("?\r\n\r\n"), get_health + repeated("A: b\r\n", 102)}) {
    EXPECT_THAT(answer_to(node, bytes).header("Date"),
                testing::MatchesRegex("[A-Z][a-z]{2}, [0-9]{2} [A-Z][a-z]{2} 20[0-9]{2} [0-9:]{8} GMT"))
        << bytes;
  }
}

TEST(Request, MayComeInChunksOrWaitToBeAskedForItsBody) {
  const Node node;
  Player player(1, node);
  const std::string first = json_text(player.next({evolve_infinite}));
  Socket socket(node.port());
  socket.send(post +
              fmt::format("TRANSFER-ENCODING: Chunked\r\n\r\n{:x}\r\n{}\r\n0\r\n\r\n", first.size(), first));
  EXPECT_EQ(socket.read_message().status(), 200);

  const std::string second = json_text(player.next({evolve_infinite}));
  socket.send(post + fmt::format("Expect: 100-continue\r\nContent-Length: {}\r\n\r\n", second.size()));
  EXPECT_EQ(socket.read_message().status(), 100);
  socket.send(second);
  EXPECT_EQ(socket.read_message().status(), 200);
}

TEST(Request, WithoutEndIsNotBuffered) {
  Node node;
  const std::string megabyte = repeated("A: " + std::string(1019, 'a') + "\r\n", 1024);
  for (const std::string& start : {get_health, post + "Content-Length: 4000000000\r\n\r\n",
                                   post + "Transfer-Encoding: chunked\r\n\r\nffffffff\r\n"}) {
    const Socket socket(node.port());
    socket.send(start);
    for (int sent = 0; sent < 128 && socket.send(megabyte);) ++sent;
  }
  expect_peak_memory_below(node.process().pid(), 64);
}

TEST(Request, InsideAnUnreadBodyIsNeverRun) {
  const Node node;
  const std::string hidden = get_health + "\r\n";
  for (const std::string& head :
       {post + "Content-Length: 2000000\r\n\r\n",
        fmt::format("GET /nothing HTTP/1.1\r\nContent-Length: {}\r\n\r\n", hidden.size())}) {
    Socket socket(node.port());
    socket.send(head + hidden);
    EXPECT_EQ(occurrences(socket.read_to_end(), "HTTP/1.1 "), 1) << head;
  }
}

TEST(Request, JsonIsBoundedInDepthWidthAndLength) {
  Node node;
  const auto send = [&](const std::string& body) {
    return exchange(node.port(), "POST", "/v1/transactions/batch", "", body);
  };
  const auto batch_of = [](std::size_t count) {
    return R"({"transactions":[{})" + repeated(",{}", count - 1) + "]}";
  };
  std::string wide = "{";
  for (int key = 0; key < 50'000; ++key) wide += fmt::format(R"("{}":0,)", key);

  EXPECT_THAT(send(repeated("[", 16) + repeated("]", 16)).body, Not(HasSubstr("nested")));
  EXPECT_THAT(send(repeated("[", 17) + repeated("]", 17)), is_problem(400, "malformed", "more than 16 deep"));
  EXPECT_THAT(send(repeated("[", limits::body_bytes)), is_problem(400, "malformed", "more than 16 deep"));
  EXPECT_THAT(send(wide), is_problem(400, "malformed", "more than 64 keys"));
  EXPECT_EQ(occurrences(send(batch_of(1000)).body, R"("code":"malformed")"), 1000);
  EXPECT_THAT(send(batch_of(1001)), is_problem(413, "too_large", "at most 1000 transactions"));
  EXPECT_THAT(send(batch_of(340'000)), is_problem(413, "too_large", "at most 1000 transactions"));
  EXPECT_THAT(send(batch_text({{Player(1, node).sign(std::vector(65, evolve_creator))}})).body,
              HasSubstr("64"));
  EXPECT_EQ(metric(node, "log_size"), 1);
  expect_peak_memory_below(node.process().pid(), 96);
}

TEST(Request, APageIsBoundedInItemsAndBytes) {
  const Node node;
  Player player(1, node);
  fill(node, player, 80);
  const std::string generations = "/v1/games/0/generations";
  EXPECT_EQ(occurrences(node.text(generations), R"("rows")"), limits::default_page_items);
  EXPECT_EQ(occurrences(node.text(generations + "?limit=9007199254740991"), R"("rows")"), limits::page_items);

  const std::string entries = node.text("/v1/entries?limit=1000");
  EXPECT_LT(entries.size(), limits::page_bytes + limits::entry_bytes);
  EXPECT_THAT(entries, Not(HasSubstr(R"("next":null)")));
}

/// Starts nodes under the usual limit of 1,024 open files, and then takes more for itself.
class Crowd : public testing::Test {
 protected:
  void SetUp() override {
    getrlimit(RLIMIT_NOFILE, &files_);
    if (files_.rlim_max < 2 * limits::connections) GTEST_SKIP() << "too few files may be open";
  }

  Node& start(std::vector<std::string> flags = {}) {
    allow_files(1024);
    node_.emplace(std::move(flags));
    allow_files(2 * limits::connections);
    return *node_;
  }

 private:
  void allow_files(rlim_t count) {
    files_.rlim_cur = count;
    setrlimit(RLIMIT_NOFILE, &files_);
  }

  rlimit files_{};
  std::optional<Node> node_;
};

/// Sends each a byte at a time until the node answers it. Gives the seconds until the last was answered.
double trickle(const std::vector<Socket>& sockets) {
  const auto start = Clock::now();
  while (!std::ranges::all_of(sockets, has_answer) && seconds_since(start) < 120) {
    for (const Socket& socket : sockets) std::ignore = has_answer(socket) || socket.send("a");
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
  }
  return seconds_since(start);
}

// Everything that waits for a time-out is in this one test, so that the waits overlap.
TEST_F(Crowd, AThousandViewersGetEachMoveWhileSlowClientsAreCutOff) {
  static_assert(limits::request_seconds + 5 < 20, "a trickling client is cut off within 20 s");
  Node& node = start();
  Player player(1, node);
  fill(node, player, 200);

  Socket idle(node.port());
  Socket stalled(node.port());
  const int small_buffer = 4096;
  setsockopt(stalled.fd(), SOL_SOCKET, SO_RCVBUF, &small_buffer, sizeof small_buffer);
  stalled.send("GET /v1/events?after=0 HTTP/1.1\r\n\r\n");
  ASSERT_THAT(stalled.read_through(": connected"), HasSubstr(": connected"));

  std::vector<Socket> viewers = connect_many(node, 1000, watch);
  for (Socket& viewer : viewers) ASSERT_THAT(viewer.read_through(": connected"), HasSubstr(": connected"));
  std::vector<Socket> tricklers = connect_many(node, 50, get_health + "Slow: ");
  for (Socket& socket : connect_many(node, 50, post + "Content-Length: 9999\r\n\r\n"))
    tricklers.push_back(std::move(socket));
  auto cut_off = std::async(std::launch::async, [&] { return trickle(tricklers); });

  double slowest_answer = 0;
  const auto move = [&] {
    const auto start = Clock::now();
    const ledger::Receipt receipt = player.play(node, {evolve_infinite});
    slowest_answer = std::max(slowest_answer, seconds_since(start));
    for (Socket& viewer : viewers) {
      const std::string seen = viewer.read_through(receipt.id.hex());
      ASSERT_THAT(seen, HasSubstr(fmt::format("id: {}\n", receipt.index)));
      ASSERT_EQ(occurrences(seen, "id: "), 1);
    }
  };
  for (int count = 0; count < 10; ++count) ASSERT_NO_FATAL_FAILURE(move());

  const double cut_off_seconds = cut_off.get();
  for (Socket& trickler : tricklers)
    EXPECT_THAT(trickler.read_message(), is_problem(408, "malformed", "10 seconds"));
  EXPECT_EQ(idle.read_to_end(), "");
  EXPECT_TRUE(eventually([&] { return metric(node, "viewers") == 1000; }))
      << "the stalled viewer is still there";
  move();

  fmt::print("slowest answer: {:.3f} s; last trickler cut off after {:.1f} s\n", slowest_answer,
             cut_off_seconds);
  expect_peak_memory_below(node.process().pid(), 256);
}

TEST_F(Crowd, PastTheLimitsOnViewersAndConnectionsComes503) {
  Node& node = start();
  Player player(1, node);
  std::vector<Socket> viewers = connect_many(node, limits::viewers, watch);
  for (Socket& viewer : viewers) ASSERT_THAT(viewer.read_through(": connected"), HasSubstr(": connected"));
  EXPECT_THAT(answer_to(node, watch), is_problem(503, "unavailable", "the event stream is full"));
  EXPECT_TRUE(player.attempt(node, {evolve_infinite}));

  // On a slow machine the first idle connections may time out meanwhile, so keep adding.
  std::vector<Socket> idle;
  Message refusal;
  EXPECT_TRUE(eventually([&] {
    std::erase_if(idle, has_answer);
    while (viewers.size() + idle.size() < limits::connections) idle.emplace_back(node.port());
    refusal = answer_to(node, get_health + "\r\n");
    return !refusal.head.empty() && refusal.status() != 200;
  }));
  EXPECT_THAT(refusal, is_problem(503, "unavailable", "as many connections"));
  EXPECT_EQ(refusal.header("Retry-After"), "1");

  idle.clear();
  EXPECT_TRUE(
      eventually([&] { return answer_to(node, get_health + "\r\n").head.starts_with("HTTP/1.1 200"); }));
  expect_peak_memory_below(node.process().pid(), 256);
}

/// Each client sends the bytes and reads nothing. Some must be put off, and a player still served.
void expect_bounded_buffering(Node& node, Player& player, std::size_t count, const std::string& bytes) {
  std::vector<Socket> clients = connect_many(node, count, bytes);
  EXPECT_TRUE(player.attempt(node, {evolve_infinite}));
  // From the last, which found the allowance fullest.
  EXPECT_TRUE(std::any_of(clients.rbegin(), clients.rend(), [](Socket& client) {
    shutdown(client.fd(), SHUT_WR);
    return occurrences(client.read_to_end(), "HTTP/1.1 503") > 0;
  }));
  expect_peak_memory_below(node.process().pid(), 256);
}

TEST_F(Crowd, UnfinishedBodiesShareOneAllowance) {
  Node& node = start();
  Player player(1, node);
  expect_bounded_buffering(node, player, 400,
                           post + "Content-Length: 1048576\r\n\r\n" + std::string(1'000'000, ' '));
}

TEST_F(Crowd, UnreadBundlesShareOneAllowance) {
  Node& node = start();
  Player player(1, node);
  fill(node, player, 256);
  expect_bounded_buffering(node, player, 400, repeated("GET /tile/entries/000 HTTP/1.1\r\n\r\n", 4));
}

TEST_F(Crowd, UnreadSimulationsShareOneAllowance) {
  Node& node = start({"--dim", "250", "--spawn-cost", "0"});
  Player player(1, node);
  const life::Rule nothing_changes = life::parse_protocol_rule("B/S012345678").value();
  player.play(node, {contract::Spawn{nothing_changes, std::vector(250, contract::Row{{1, 2, 3, 4}})}});
  const std::string body =
      simulation_text(std::vector<Call>(64, contract::Evolve{contract::creator_game(1)}));
  const std::string request =
      fmt::format("POST /v1/simulate HTTP/1.1\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
  expect_bounded_buffering(node, player, 80, repeated(request, 8));
}

}  // namespace
}  // namespace probe
