#include "ledger/store/compact_text.hpp"

#include <gtest/gtest.h>

#include <random>

#include "ledger/format/vocabulary.hpp"

namespace {

using namespace ledger;

// The stored form is a format, so this spells it out.
TEST(CompactText, HasTheseBytesForAnEvolve) {
  const Hash hash = contract::sha256({"any"});
  const std::string hex = hash.hex();
  const std::string raw = "\x80" + std::string(hash.raw());
  const std::string text = "lifeledger/1 transaction\nledger " + hex + "\nsender " + hex +
                           "\nnonce 7\nexpires 99\nevolve infinite\nsignature " + hex + hex +
                           "\ntime 98\nevolved infinite 2 " + hex + "\n";
  const std::string stored = "\x81" + raw + "\x82" + raw + "\x83" + "7\x84" + "99\x85\x86" + raw + raw +
                             "\x87" + "98\x88" + "2 " + raw + "\n";
  EXPECT_EQ(compact(text), stored);
  EXPECT_EQ(expand(stored), text);
  EXPECT_EQ(expand("\x89\x8a\x8b\x8c\x8d\x8e\x8f\x90\x91"),
            "lifeledger/2 transaction\nledger \nsigner \nevolve \nevolved \nexpect infinite \ngive_life "
            "\nrevived token  unused");
}

TEST(CompactText, GivesBackAnyAsciiTextAndLeavesPlainTextAlone) {
  const std::vector<std::string> pieces = {" ",
                                           "\n",
                                           "a",
                                           "F",
                                           "7",
                                           "\nevolve",
                                           " infinite",
                                           "token ",
                                           "d",
                                           std::string(1, '\0'),
                                           std::string(31, 'c'),
                                           std::string(64, '1')};
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (auto count = random() % 12; count > 0; --count) text += pieces[random() % pieces.size()];
    ASSERT_EQ(expand(compact(text)), text);
    ASSERT_EQ(expand(text), text);
  }
}

TEST(CompactText, KeepsDamagedBytesSoThatTheirHashFails) {
  for (const std::string& damaged : {std::string("a\xff"), "\x80" + std::string(31, 'a')})
    EXPECT_EQ(expand(damaged), damaged);
}

}  // namespace
