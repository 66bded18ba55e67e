// Replies and receipts that bring their own proofs.

#include <fmt/core.h>

#include "client/api/proofs.hpp"
#include "tests/node/replies.hpp"
#include "tests/support/filling.hpp"
#include "tests/support/sealing.hpp"

namespace {

using namespace support;
using ledger::Json;

/// Verifies each entry's proof, and returns their indexes.
std::vector<std::uint64_t> proved_entries(const Node& node, const Json& proofs) {
  std::vector<std::uint64_t> indexes;
  for (const auto& [index, proof] : client::Proofs::parse(proofs).entries) {
    EXPECT_TRUE(proof.check(node.key())) << index;
    indexes.push_back(index);
  }
  return indexes;
}

TEST(Proofs, ComeWithAReceiptOnlyIfAskedForAlsoThroughAReplica) {
  const Node node;
  const Node replica({"--follow", node.url()});
  Player player(1, node);
  const auto move = [&] { return body_of(player.next(calls_from("evolve 0"))); };
  for (const Node* asked : {&node, &replica}) {
    EXPECT_FALSE(parsed(asked->post("/v1/transactions", move()).body).contains("proofs"));
    const ledger::Checkpoint seen = asked->checkpoint();
    const std::string query = fmt::format("?seen={}", seen.size);
    const std::string single = move();
    EXPECT_EQ(asked->post("/v1/transactions" + query + "&with=all", single).status, 400);
    const Json receipt = parsed(asked->post("/v1/transactions" + query, single).body);
    EXPECT_EQ(receipt["duplicate"], false);
    EXPECT_EQ(proved_entries(node, receipt["proofs"]), std::vector{seen.size});
    const client::Proofs proofs = client::Proofs::parse(receipt["proofs"]);
    EXPECT_TRUE(ledger::check_consistency(proofs.prefixes.at(seen.size).path, seen,
                                          ledger::open_checkpoint(proofs.checkpoint, node.key()).value()));

    const std::string refused = body_of(player.sign(calls_from("evolve 99")));
    const Json batch =
        parsed(asked->post("/v1/transactions/batch" + query, batch_of({single, refused, move()})).body);
    EXPECT_EQ(proved_entries(node, batch["proofs"]), (std::vector{seen.size, seen.size + 1}));
  }
}

TEST(Proofs, ComeWithReadsWithinTheLimits) {
  const Node node({"--dim", "40"});
  Player player(1, node);
  const std::string crowded = crowd_a_generation(node, player, 1100);
  await_seal(node);
  const std::string account = "/v1/accounts/" + player.account().hex();
  const std::uint64_t size = node.checkpoint().size;

  const Json reply = node.json(
      fmt::format("/v1/proofs?with=entries,records&read={0}&read={0}/tokens%3Flimit%3D2"
                  "&read=/v1/entries%3Flimit%3D2%26from%3D3&read=/v1/games/9&read=/v1/games%3Fsrot&read={1}",
                  account, crowded));
  std::string statuses;
  for (const Json& one : reply["replies"]) statuses += one["status"].dump() + ' ';
  EXPECT_EQ(statuses, "200 200 200 404 400 413 ");
  EXPECT_EQ(reply["replies"][account]["body"], node.json(account));
  EXPECT_EQ(proved_entries(node, reply), (std::vector<std::uint64_t>{3, 4}));
  ASSERT_EQ(reply["records"].size(), 3U);
  EXPECT_EQ(reply["records"][2].get<std::string>() + reply["seal"].get<std::string>(),
            node.text("/v1/tokens/3/proof"));

  const std::string large = "&read=/v1/games/infinite/generations%3Flimit%3D1000%26from%3D";
  EXPECT_EQ(
      node.json("/v1/proofs?seen=1" + large + "1" + large + "2" + large + "3")["replies"].back()["status"],
      413);
  EXPECT_EQ(proved_entries(node, node.json("/v1/proofs?seen=0&entries=2-4")),
            (std::vector<std::uint64_t>{0, 2, 3, 4}));
  EXPECT_EQ(node.json("/v1/proofs?read=/v1/games%3F")["replies"]["/v1/games?"]["status"], 200);
  EXPECT_EQ(node.json("/v1/proofs?seen=1&with=tiles")["tiles"].size(), 1U);
  EXPECT_EQ(node.json(fmt::format("/v1/proofs?seen={}&with=tiles", size))["tiles"].size(), 0U);

  std::string nine = "seen=1";
  for (int i = 0; i < 9; ++i) nine += fmt::format("&read=/v1/entries/{}", i);
  for (const std::string& query : std::vector<std::string>{
           nine, "read=/v1/proofs", "read=/v1/events", "read=/v1/seals/next", "read=/metrics",
           "read=/v1/games/0/generations/0.png", "read=/v1/games/0/proof", "entries=4-2", "entries=0-1000",
           "entries=0-999,5", "entries=1-", "seen=x"})
    EXPECT_EQ(node.get("/v1/proofs?" + query).status, 400) << query;
}

}  // namespace
