// What is derived from the descriptions in calls.hpp and state.hpp.

#include <gtest/gtest.h>

#include <set>

#include "contract/transition.hpp"
#include "tests/support/model.hpp"
#include "tests/support/player.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace contract;
using namespace support;

TEST(Descriptions, EveryCallHasItsOwnName) {
  std::set<std::string_view> names;
  for_each_alternative<Call>([&](const auto& call) { names.insert(call.name); });
  EXPECT_EQ(names.size(), std::variant_size_v<Call>);
}

// The directory in ledger.db tells kinds apart by their first letter.
TEST(Descriptions, EveryKindOfRecordHasItsOwnFirstLetterAndPathByte) {
  std::set<char> letters;
  std::set<std::uint8_t> path_bytes;
  for_each_record_kind([&](auto kind) {
    letters.insert(kind.name.front());
    path_bytes.insert(kind.path_byte);
  });
  EXPECT_EQ(letters.size(), std::variant_size_v<RecordKind>);
  EXPECT_EQ(path_bytes.size(), std::variant_size_v<RecordKind>);
}

TEST(Descriptions, EveryCallSurvivesItsTextAndMakesTheEventThatItDeclares) {
  Model model({.dim = 8, .spawn_cost = 1});
  CallMaker maker(1, {account_from(1), account_from(2)});
  std::set<std::string_view> seen;
  for (int round = 0; round < 500; ++round) {
    const Transaction transaction{.sender = account_from(1),
                                  .nonce = model.nonce(account_from(1)),
                                  .calls = maker.legal_calls(model, account_from(1))};
    const std::string text = to_text(transaction) + "signature " + Signature().hex() + '\n';
    Lines lines(text);
    ASSERT_TRUE(take_transaction(lines).value().body == transaction) << text;

    std::vector<EventKind> declared;
    for (const Call& call : transaction.calls) {
      seen.insert(name_of(call));
      if (const auto event = event_of(call)) declared.push_back(*event);
    }
    std::vector<EventKind> made;
    const std::vector<Event> events = model.apply(transaction).value();
    made.reserve(events.size());
    for (const Event& event : events) made.push_back(event.kind);
    ASSERT_EQ(made, declared) << text;
  }
  EXPECT_EQ(seen.size(), std::variant_size_v<Call>) << "CallMaker must make every call";
}

}  // namespace
