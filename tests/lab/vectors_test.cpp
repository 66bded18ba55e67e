// The cases in tests/vectors/lab, which the web app's tests share.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "client/lab/outlook.hpp"
#include "client/patterns/place.hpp"
#include "client/patterns/read.hpp"
#include "client/patterns/rules.hpp"
#include "contract/life/step.hpp"
#include "ledger/base/errors.hpp"
#include "tests/support/process.hpp"

namespace {

using namespace client::patterns;
using nlohmann::json;
using testing::HasSubstr;

json cases(const std::string& name) {
  json list = json::parse(support::read(support::source_folder() / "tests/vectors/lab" / name)).at("cases");
  EXPECT_FALSE(list.empty());
  return list;
}

life::Board board_from_rows(const std::vector<std::string>& rows) {
  life::Board board(static_cast<int>(rows[0].size()), static_cast<int>(rows.size()));
  for (int y = 0; y < board.height(); ++y) {
    for (int x = 0; x < board.width(); ++x) board.set({x, y}, rows[y][x] == 'O');
  }
  return board;
}

life::Rule rule_of(const json& test) { return parse_rule(test.at("rule").get<std::string>()).rule; }

std::optional<life::Size> size_at(const json& test, const char* key) {
  return test.contains(key) ? std::optional(life::Size{test[key][0], test[key][1]}) : std::nullopt;
}

void expect_error(const json& test, const ledger::BadInput& error) {
  ASSERT_TRUE(test.contains("error")) << error.what();
  EXPECT_THAT(error.what(), HasSubstr(test["error"].get<std::string>()));
  if (test.value("line", 1) == 0) {
    EXPECT_THAT(error.what(), testing::Not(HasSubstr("line ")));
  } else if (test.contains("line")) {
    EXPECT_THAT(error.what(), testing::ContainsRegex("^(case: )?line " + test["line"].dump() + ":"));
  }
}

TEST(Vectors, Steps) {
  for (const json& test : cases("steps.json")) {
    life::Board board = board_from_rows(test["before"]);
    for (int i = 0; i < test["steps"].get<int>(); ++i) board = life::step(board, rule_of(test));
    EXPECT_TRUE(board == board_from_rows(test["after"])) << test;
  }
}

TEST(Vectors, Rules) {
  for (const json& test : cases("rules.json")) {
    SCOPED_TRACE(test.dump());
    try {
      const RuleText parsed = parse_rule(test["text"].get<std::string>());
      EXPECT_EQ(spell(parsed.rule), test.value("rule", "an error"));
      EXPECT_EQ(rule_number(parsed.rule), test.value("number", std::uint64_t{0}));
      EXPECT_EQ(parsed.torus, size_at(test, "torus"));
    } catch (const ledger::BadInput& error) {
      expect_error(test, error);
    }
  }
}

std::string file_of(const json& test) {
  if (!test.contains("hex")) return test.at("text");
  const std::string hex = test["hex"];
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2)
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  return bytes;
}

void expect_readings(const std::string& file) {
  for (const json& test : cases(file)) {
    SCOPED_TRACE(test["name"].dump());
    try {
      const Choices choices{parse_layout(test.value("as", "")), test.value("skip_lines", 0U),
                            test.value("own_rule", false)};
      const Pattern pattern = read_pattern(file_of(test), "case", choices);
      const life::Board board = place(pattern, {.size = size_at(test, "size")});
      json cells = json::array();
      life::for_each_live_cell(board, [&](life::Cell cell) { cells.push_back({cell.x, cell.y}); });
      EXPECT_FALSE(test.contains("error")) << "it was read as " << pattern.read_as;
      EXPECT_EQ(spell(pattern.rule.value_or(life::Rule{})), test.value("rule", "B3/S23"));
      EXPECT_EQ(board.size(), (life::Size{test.value("width", 0), test.value("height", 0)}));
      EXPECT_EQ(cells.dump(), test.value("cells", json()).dump());
      EXPECT_EQ(pattern.read_as, test.value("read_as", "an error"));
      EXPECT_EQ(json(pattern.warnings), test.value("warnings", json::array()));
    } catch (const ledger::BadInput& error) {
      expect_error(test, error);
      for (const json& remedy : test.value("settled_by", json::array())) {
        EXPECT_THAT(error.what(), HasSubstr(remedy.is_number() ? "--skip-lines " + remedy.dump()
                                                               : "--as " + remedy.get<std::string>()));
      }
    }
  }
}

TEST(Vectors, Patterns) { expect_readings("patterns.json"); }

TEST(Vectors, Tables) { expect_readings("tables.json"); }

TEST(Vectors, Doubts) { expect_readings("doubts.json"); }

TEST(Vectors, Encodings) { expect_readings("encodings.json"); }

life::Board start_of(const json& test) {
  if (test.contains("board")) return board_from_rows(test["board"]);
  const Pattern pattern = read_pattern(test["rle"].get<std::string>(), "case");
  return place(pattern, {.size = size_at(test, "size")});
}

TEST(Vectors, Fates) {
  for (const json& test : cases("fates.json")) {
    SCOPED_TRACE(test["name"].dump());
    const client::lab::FateReport outlook = client::lab::fate_report_of(
        start_of(test), rule_of(test), test.value("max_steps", std::uint64_t{10'000}));
    EXPECT_EQ(outlook.kind(), test["kind"].get<std::string>());
    EXPECT_EQ(outlook.fate.cycle.has_value(), test.contains("lifespan"));
    EXPECT_EQ(outlook.ship.has_value(), test.contains("ship"));
    if (!test.contains("lifespan")) continue;
    EXPECT_EQ(outlook.fate.cycle, (client::lab::Cycle{test["lifespan"], test["period"]}));
    EXPECT_EQ(outlook.fate.board.population(), test["population"].get<std::uint64_t>());
    EXPECT_EQ(outlook.fate.peak_population, test["peak_population"].get<std::uint64_t>());
    if (!test.contains("ship")) continue;
    EXPECT_EQ(outlook.ship,
              (client::lab::Ship{test["ship"]["period"], test["ship"]["dx"], test["ship"]["dy"]}));
  }
}

}  // namespace
