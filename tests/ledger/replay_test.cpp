// A replay needs no database.

#include "ledger/replay/replay.hpp"

#include <gtest/gtest.h>

#include <set>

#include "contract/state_view.hpp"
#include "ledger/replay/opening.hpp"
#include "tests/support/forge.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace ledger;
using namespace support;

struct InMemory : ReplayTarget {
  explicit InMemory(const Genesis& genesis)
      : founders(genesis), whole(genesis.parameters, contract::genesis_state(genesis.parameters.dim)) {}

  const contract::StateView& state() override { return whole; }
  const Lineage& lineage() override { return founders; }
  void accept(const Succession& succession) override {
    EXPECT_EQ(succession.index(), size++);
    founders.add(succession);
  }
  void accept(Accepted entry) override {
    EXPECT_EQ(entry.index, size++);
    whole.absorb(std::move(entry.changes.diff));
  }

  Lineage founders;
  contract::Overlay whole;
  std::uint64_t size = 1;
};

struct Replay : testing::Test {
  Replayed from_tiles() {
    LogFiles log = forge.publish();
    TileTree tree(log, open_log(log, forge.signer()).value().checkpoint);
    return replay(tree, {memory.size, tree.head().size}, memory);
  }

  Forge forge{{.dim = 8, .spawn_cost = 2}};
  Player player = forge.player(1);
  InMemory memory{forge.genesis};
};

TEST_F(Replay, GivesTheModelsStateHoweverTheEntriesCome) {
  CallMaker maker(3, {player.account(), Account{}});
  while (forge.entries.size() < 400) forge.play(player, maker.legal_calls(forge.model, player.account()));

  ASSERT_TRUE(replay({forge.entries.begin() + 1, forge.entries.begin() + 100}, 1, memory));
  ASSERT_TRUE(from_tiles());
  ASSERT_TRUE(from_tiles()) << "with nothing new";
  EXPECT_EQ(memory.size, 400U);
  EXPECT_TRUE(memory.whole.diff.games == forge.model.games && memory.whole.diff.tokens == forge.model.tokens);
  for (const Account& account : {player.account(), Account{}})
    EXPECT_TRUE(memory.whole.holdings(account) == forge.model.holdings(account));
}

TEST_F(Replay, TakesSuccessionsAtAnyPlaceInABundleOrARound) {
  const std::set<std::size_t> places = {1, 2, 255, 256, 257, 1282, 1283, 1400};
  while (forge.entries.size() <= 1400) {
    const std::size_t index = forge.entries.size();
    if (places.contains(index)) {
      forge.succeed("successor-" + std::to_string(index), 100 + index);
      player.follow(forge.ledger_id);
    } else {
      forge.play(player, calls_from("expect 0 0"));
    }
  }
  ASSERT_TRUE(from_tiles());
  EXPECT_EQ(memory.size, 1401U);
  EXPECT_EQ(memory.founders.id(), forge.ledger_id);
  EXPECT_EQ(memory.founders.successions().size(), places.size());
  EXPECT_EQ(memory.whole.holdings(player.account()).nonce, 1400 - places.size());
}

TEST_F(Replay, StopsAtTheFirstIllegalEntryWithAllBeforeIt) {
  while (forge.entries.size() < 3300) forge.play(player, calls_from("expect 0 0"));
  const std::vector<std::string> honest = forge.entries;
  for (const std::size_t index : {1, 1280, 1281, 3299}) {
    forge.entries = honest;
    forge.entries[index] += "\n";
    forge.entries.emplace_back("junk");
    EXPECT_EQ(from_tiles().error().index, index);
    EXPECT_EQ(memory.size, index);
  }
}

}  // namespace
