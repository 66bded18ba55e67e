// A player's latency while an abusive client at another address loads the node.

#include <fmt/core.h>

#include <atomic>
#include <nlohmann/json.hpp>
#include <regex>
#include <thread>

#include "client/lab/soup.hpp"
#include "tests/bench/ledger/report.hpp"
#include "tests/bench/ledger/subject.hpp"
#include "tests/support/filling.hpp"
#include "tests/support/socket.hpp"

namespace bench {
namespace {

using namespace std::chrono_literals;

constexpr int dim = 250;

/// Leaves large replies unread, reads a huge generation and spawns large games, ignoring all refusals.
class AbusiveClient {
 public:
  AbusiveClient(const support::Node& node, std::uint64_t number, const std::string& crowded)
      : node_(node), headers_{{"X-Forwarded-For", fmt::format("198.51.100.{}", number)}} {
    while (idlers_.size() < 60) {
      idlers_.emplace_back(node.port())
          .send(fmt::format("GET /tile/entries/{:03} HTTP/1.1\r\nX-Forwarded-For: {}\r\n\r\n",
                            idlers_.size() % 7, headers_[0].second));
    }
    while (threads_.size() < 40)
      repeat([this, crowded](client::Http& http) {
        (void)http.get(crowded, ledger::limits::reply_bytes, headers_);
      });
    repeat([this, player = support::Player(100 + number, node), number](client::Http& http) mutable {
      const life::Board start = client::lab::Soups{.size = {dim, dim}}.make(number << 32 | player.nonce());
      const auto move = player.sign({contract::Spawn{{}, contract::rows_of(start)}});
      if (http.post("/v1/transactions", ledger::dump(ledger::to_json(move)), headers_).status == 200)
        player.advance();
    });
  }
  ~AbusiveClient() { stopping_.request_stop(); }

 private:
  void repeat(std::function<void(client::Http&)> action) {
    threads_.emplace_back([this, action = std::move(action)] {
      client::Http http(node_.url(), {.stop = stopping_.get_token()});
      while (!stopping_.stop_requested()) {
        try {
          action(http);
        } catch (const client::NoReply&) {
          continue;
        }
      }
    });
  }

  const support::Node& node_;
  client::Http::Headers headers_;
  std::vector<support::Socket> idlers_;
  std::stop_source stopping_;
  std::vector<std::jthread> threads_;
};

/// The page, the files that it names, and the app's first requests.
std::vector<std::string> page_load(const support::Node& node) {
  std::vector<std::string> paths{
      "/v1/ledger", "/v1/games/infinite", "/v1/games/infinite/generations?latest=1",
      "/v1/entries?limit=5&game=infinite", "/v1/proofs?entries=0&records=game%20infinite"};
  const client::Http::Reply page = node.get("/");
  if (page.status == 200) paths.emplace_back("/");
  const std::regex asset("/assets/[^\"]+");
  for (std::sregex_iterator found(page.body.begin(), page.body.end(), asset), end; found != end; ++found)
    paths.push_back(found->str());
  return paths;
}

/// Makes 100 moves and loads 100 pages in about ten seconds, each on a new connection. Throws unless all
/// succeed.
double p99_ms_of(const support::Node& node, support::Player& player, const std::string& address) {
  const client::Http::Headers headers{{"X-Forwarded-For", address}};
  const std::vector<std::string> paths = page_load(node);
  const auto require_ok = [](const client::Http::Reply& reply) {
    if (reply.status != 200) throw std::runtime_error("the player was refused: " + reply.body);
  };
  Timings timings;
  const auto time = [&](const std::function<void(client::Http&)>& act) {
    std::this_thread::sleep_for(40ms);
    client::Http http(node.url());
    const auto start = Clock::now();
    act(http);
    timings.latencies_ms.push_back(1000 * seconds_since(start));
  };
  while (timings.latencies_ms.size() < 200) {
    const std::string move = ledger::dump(ledger::to_json(player.next({contract::Evolve{}})));
    time([&](client::Http& http) { require_ok(http.post("/v1/transactions", move, headers)); });
    time([&](client::Http& http) {
      for (const std::string& path : paths) require_ok(http.get(path, ledger::limits::reply_bytes, headers));
    });
  }
  std::ranges::sort(timings.latencies_ms);
  return timings.percentile_ms(0.99);
}

}  // namespace

void measure_abuse(std::size_t rounds) {
  support::Node node({"--dim", std::to_string(dim), "--spawn-cost", "0", "--trusted-proxy", "127.0.0.1"});
  support::Player player(1, node);
  const std::string crowded = support::crowd_a_generation(node, player, 60'000);
  if (!support::eventually([&] { return node.json("/v1/ledger")["sealed"] == node.checkpoint().size; }))
    throw std::runtime_error("no seal came");

  Report report;
  for (std::size_t round = 0; round < rounds; ++round) {
    const double alone = p99_ms_of(node, player, fmt::format("192.0.2.{}", round));
    // Each round uses a new address, whose burst allowances are still full.
    const AbusiveClient abuse(node, round, crowded);
    report.add("Another player's moves and page loads, p99 ms",
               p99_ms_of(node, player, fmt::format("192.0.2.{}", 100 + round)));
    report.add("The same without the abusive client, p99 ms", alone);
  }
  report.add("The node's peak memory, MB", peak_mb_of(node.process().pid()));
  report.print("With an abusive client");
}

}  // namespace bench
