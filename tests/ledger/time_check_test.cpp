#include <fmt/core.h>
#include <gmock/gmock.h>

#include "ledger/audit/audit.hpp"
#include "tests/support/forge.hpp"
#include "tests/support/process.hpp"

namespace {

using namespace support;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Times : testing::Test {
  /// Seconds after the forge's start.
  void play_at(std::initializer_list<std::int64_t> seconds) {
    for (const std::int64_t second : seconds) {
      forge.time_ms = start_ms + 1000 * second;
      forge.play(player, {contract::Evolve{}});
    }
  }

  /// Each as `first-last<after`.
  std::vector<std::string> reversals(const std::optional<std::filesystem::path>& state = {}) {
    LogFiles log = forge.publish();
    const auto audited =
        ledger::audit(log, {.state = state, .notice = [&](std::string_view words) { notices += words; }});
    std::vector<std::string> found;
    for (const ledger::TimeReversal& each : audited.value().time_reversals)
      found.push_back(fmt::format("{}-{}<{}", each.first, each.last, each.after));
    return found;
  }

  Forge forge{{.dim = 8}};
  Player player = forge.player(1);
  const std::uint64_t start_ms = forge.time_ms;
  std::string notices;
};

TEST_F(Times, TwoMinutesBackIsWithinTheSlack) {
  play_at({1000, 880, 1000, 5000});
  EXPECT_THAT(reversals(), IsEmpty());
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(Times, EachEntryFurtherBackIsReportedAndIsNoVerdict) {
  play_at({4000, 400, 4001, 500, 600, 4002});
  EXPECT_THAT(reversals(), ElementsAre("2-2<1", "4-5<3"));
  EXPECT_THAT(notices, testing::AllOf(HasSubstr("at entry 2, by 3600 s"), HasSubstr("entries 4 to 5")));
}

TEST_F(Times, SmallStepsAddUp) {
  play_at({1000, 900, 800, 700});
  EXPECT_THAT(reversals(), ElementsAre("3-4<1"));
}

TEST_F(Times, AClockThatWasYearsAheadIsReportedOnce) {
  play_at({0, 9'000'000'000, 10, 20, 30});
  EXPECT_THAT(reversals(), ElementsAre("3-3<2"));
}

TEST_F(Times, AResumedAuditKnowsTheTimeThatItHadReached) {
  const TempFolder state;
  play_at({4000});
  for (const std::size_t size : {2, 256}) {
    while (forge.entries.size() < size) play_at({4000});
    EXPECT_THAT(reversals(state.path()), IsEmpty());
    play_at({400});
    EXPECT_THAT(reversals(state.path()), ElementsAre(testing::StartsWith(fmt::format("{0}-{0}<", size))));
  }
}

}  // namespace
