// The filters of /v1/entries and /v1/events, in a log that is longer than a search and than the stream's
// cache.

#include <fmt/core.h>

#include "ledger/store/indexes.hpp"
#include "tests/node/replies.hpp"
#include "tests/support/filling.hpp"
#include "tests/support/node.hpp"
#include "tests/support/socket.hpp"

namespace {

using namespace ledger;
using namespace support;

/// Two busy accounts, which each keep to one game but for a few moves, and a quiet account.
struct Following : testing::Test {
  using Entries = std::vector<std::uint64_t>;

  Following() {
    for (int round = 0; round < 3; ++round) {
      add(a, "evolve 0", 600, {a_only, a_in_0, in_0});
      add(b, "evolve infinite", 600, {b_only});
      if (round != 1) add_rare_moves();
    }
    send();
  }

  void add_rare_moves() {
    const auto pay = [](const Player& to) { return "; send_credits 1 " + to.account().hex(); };
    add(a, "evolve infinite", 1, {a_only, a_in_infinite});
    add(a, "evolve 0" + pay(a) + pay(quiet) + pay(quiet), 1, {a_only, a_in_0, in_0, quiet_only, quiet_in_0});
    add(b, "evolve infinite; send_token 2 " + (size < 2000 ? b : a).account().hex(), 1, {b_only});
    if (size > 2000) {
      for (const std::string& filter : {a_only, a_in_infinite}) expected[filter].push_back(size - 1);
    }
    add(quiet, "claim " + Hash{}.hex(), 1, {quiet_only});
  }

  /// Signs moves, and notes the filters that select them.
  void add(Player& player, const std::string& script, int times, const std::vector<std::string>& filters) {
    for (int i = 0; i < times; ++i, ++size) {
      unsent.push_back(player.next(calls_from(script)));
      for (const std::string& filter : filters) expected[filter].push_back(size);
      if (unsent.size() == 1000) send();
    }
  }

  void send() {
    const auto reply = node.post("/v1/transactions/batch", batch_text(std::exchange(unsent, {})));
    EXPECT_FALSE(mentions(reply.body, "code")) << reply.body.substr(0, 500);
  }

  /// Reads every page, and counts them.
  Entries listed(const std::string& query) {
    Entries entries;
    pages = 1;
    const std::string path = "/v1/entries?limit=1000&" + query;
    for (Json page = node.json(path);; ++pages, page = node.json(path + "&cursor=" + dump(page["next"]))) {
      for (const Json& entry : page.at("entries")) entries.push_back(entry.at("index"));
      if (page.at("next").is_null()) return entries;
    }
  }

  Node node;
  Player a{1, node};
  Player b{2, node};
  Player quiet{3, node};
  const std::string in_0 = "game=0";
  const std::string a_only = "account=" + a.account().hex();
  const std::string b_only = "account=" + b.account().hex();
  const std::string quiet_only = "account=" + quiet.account().hex();
  const std::string a_in_0 = a_only + "&game=0";
  const std::string a_in_infinite = a_only + "&game=infinite";
  const std::string quiet_in_0 = quiet_only + "&game=0";

  std::vector<SignedTransaction> unsent;
  std::uint64_t size = 1;
  std::map<std::string, Entries> expected;
  int pages = 0;
};

TEST_F(Following, ListsAndStreamsGiveEachMatchOnceUpToTheNewestEntry) {
  for (const auto& [filter, entries] : expected) {
    EXPECT_EQ(listed(filter + "&from=0"), entries) << filter;
    EXPECT_EQ(listed(filter), Entries(entries.rbegin(), entries.rend())) << filter;
  }
  EXPECT_EQ(listed(b_only + "&game=0"), Entries());
  EXPECT_EQ(pages, 2) << "two long lists that never meet are searched a part at a time";
  listed(quiet_in_0);
  EXPECT_EQ(pages, 1) << "a quiet account is not searched for among the entries of a busy game";

  const Json proved =
      node.json("/v1/proofs?with=entries&read=/v1/entries%3F" + edited(quiet_only, "=", "%3D"));
  EXPECT_EQ(proved.at("entries").size(), expected[quiet_only].size());
  EXPECT_EQ(proved.at("entries").at(0).at("index"), size - 1);

  // Each viewer catches up from just after its first match, and then gets the same moves live.
  std::map<std::string, Socket> viewers;
  for (const auto& [filter, entries] : expected) {
    viewers.emplace(filter, node.port())
        .first->second.send(
            fmt::format("GET /v1/events?{} HTTP/1.1\r\nHost: localhost\r\nLast-Event-ID: {}\r\n\r\n", filter,
                        entries.front()));
    EXPECT_EQ(viewers.at(filter).read_message().status(), 200);
  }
  add(b, "evolve 0", 1, {b_only, in_0});
  add(b, "evolve infinite; send_credits 1 " + a.account().hex(), 1, {b_only, a_only, a_in_infinite});
  add(quiet, "evolve 0", 1, {in_0, quiet_only, quiet_in_0});
  add(a, "evolve 0", 1, {a_only, a_in_0, in_0});
  send();
  for (auto& [filter, viewer] : viewers) {
    for (const std::uint64_t index : std::span(expected[filter]).subspan(1)) {
      std::ignore = viewer.read_through("id: ");
      ASSERT_EQ(viewer.read_through("\n"), std::to_string(index) + "\n") << filter;
    }
  }
}

}  // namespace
