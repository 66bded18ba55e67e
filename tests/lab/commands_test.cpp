// The lab's commands, as a player or a script runs them.

#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "client/patterns/place.hpp"
#include "client/patterns/read.hpp"
#include "ledger/base/json.hpp"
#include "tests/support/process.hpp"

namespace {

using support::Finished;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* glider = "bo$2bo$3o!";

/// A shell command, in which `lifeledger` is this build's.
Finished shell(const std::string& command, const std::string& input = "",
               const std::filesystem::path& folder = {}) {
  return support::run({"sh", "-c", command}, {.input = input, .folder = folder});
}

/// Requires the command to succeed and to print something, so that two failures do not compare as equal.
std::string output_of(const std::string& command, const std::string& input = "",
                      const std::filesystem::path& folder = {}) {
  const Finished finished = shell(command, input, folder);
  EXPECT_EQ(finished.status, 0) << command << ": " << finished.err;
  EXPECT_NE(finished.out, "") << command;
  return finished.out;
}

TEST(Run, ReportsAndWrites) {
  EXPECT_EQ(shell("lifeledger run - --size 8x6 --rule 23/36 --steps 4 --json", glider).out,
            R"({"width":8,"height":6,"rule":"B36/S23","generation":4,"population":5})"
            "\n");
  EXPECT_EQ(shell("lifeledger run - --size 4x3 --format cells", glider).out,
            "!Rule: B3/S23:T4,3\n..O.\n...O\n.OOO\n");
  EXPECT_EQ(shell("lifeledger run - --size 4 --rule B0/S --steps 2 --format csv", "b!").out,
            "generation,population\n0,0\n1,16\n2,0\n");
  EXPECT_THAT(shell("lifeledger run xp2_7 --animate --steps 2").out,
              AllOf(HasSubstr("generation 1,"), HasSubstr("generation 2,")));
}

TEST(Run, SaysHowItReadAFileAndTakesALayoutForAnAmbiguousTable) {
  EXPECT_EQ(shell("lifeledger run -", "4 2 14 0").err, "Read standard input as 4 row integers.\n");
  EXPECT_THAT(shell("lifeledger run -", "x = 3, y = 3\nbo$").err,
              HasSubstr("Warning: standard input: it seems cut short"));
  const std::string pairs = "0,1\n1,2\n2,0\n2,1\n2,2\n";
  EXPECT_EQ(shell("lifeledger run -", pairs).status, 2);
  EXPECT_EQ(output_of("lifeledger run - --as yx", pairs), output_of("lifeledger run -", glider));
  EXPECT_THAT(shell("lifeledger run - --as pairs", pairs).err, HasSubstr("give grid, rows"));
}

TEST(Run, SkipsLinesWhereARefusalOffersThat) {
  const std::string sized = "40 40\n1 0\n2 1\n0 2\n1 2\n2 2\n";
  const Finished refused = shell("lifeledger run -", sized);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("line 1: '40 40'"), HasSubstr("--skip-lines 1")));
  EXPECT_EQ(output_of("lifeledger run - --skip-lines 1", sized), output_of("lifeledger run -", glider));
  EXPECT_THAT(shell("lifeledger run - --as xy", sized).err, HasSubstr("line 1 was taken for a cell"));
  EXPECT_EQ(output_of("lifeledger fate --stream --skip-lines 1", "7 7 7\nxs4_33\nxp2_7\n"),
            output_of("lifeledger fate --stream", "xs4_33\nxp2_7\n"));
}

TEST(Run, TakesItsRuleFromTheFlagAndThenFromALink) {
  const std::string other = std::string("x = 3, y = 3, rule = B3/S2-i34q\n") + glider;
  EXPECT_THAT(shell("lifeledger run -", other).err, AllOf(HasSubstr("non-totalistic"), HasSubstr("--rule")));
  EXPECT_EQ(output_of("lifeledger run - --rule Life", other), output_of("lifeledger run -", glider));
  for (const std::string link : {"xs4_33/b36s23", "https://catagolue.hatsya.com/object/xs4_33/b36s23"})
    EXPECT_EQ(output_of("lifeledger run " + link), output_of("lifeledger run xs4_33 --rule HighLife"));
}

TEST(Run, NamesItsOwnPicturesAsPictures) {
  for (const auto& [format, name] : {std::pair("png", "a PNG"), {"gif", "a GIF"}, {"svg", "an SVG"}}) {
    EXPECT_THAT(shell(std::string("lifeledger run xs4_33 --format ") + format + " | lifeledger run -").err,
                HasSubstr(std::string("standard input: this is ") + name + " picture"));
  }
}

TEST(Run, ReadsItsOwnCsvOrSaysThatItHoldsNoBoard) {
  const support::TempFolder folder;
  EXPECT_EQ(output_of("lifeledger run - --output a.csv && lifeledger run a.csv", glider, folder.path()),
            output_of("lifeledger run -", glider));
  EXPECT_THAT(
      shell("lifeledger run - --steps 3 --output a.csv && lifeledger run a.csv", glider, folder.path()).err,
      HasSubstr("holds no board"));
}

TEST(Run, ReadsALargeTableAndChecksItToTheEnd) {
  const std::string board = "lifeledger run --random --size 500x400";
  const std::string indexed = board + " --format sheet | awk '{ print NR \",\" $0 }'";
  EXPECT_EQ(output_of(indexed + " | lifeledger run -"), output_of(board));
  EXPECT_THAT(shell(indexed + " | sed 390d | lifeledger run -").err,
              HasSubstr("line 390: the index should be 390"));
}

TEST(Run, ReadsPackedAndForeignEncodings) {
  const std::string expected = shell("lifeledger run -", glider).out;
  ASSERT_THAT(expected, HasSubstr("15b3o!"));
  for (const char* filter :
       {"gzip", "iconv -t UTF-16", R"((printf '\376\377'; iconv -t UTF-16BE))", "iconv -t UTF-16 | gzip"}) {
    EXPECT_EQ(shell(std::string(filter) + " | lifeledger run -", glider).out, expected) << filter;
  }
}

TEST(Run, ReadsLongUtf16PastHalfASurrogatePairAndAnOddLastByte) {
  std::string text = "\xff\xfe";
  const auto add = [&](std::string_view ascii) {
    for (const char c : ascii) text.append(1, c).push_back('\0');
  };
  add("#C ");
  text += "\x3d\xd8";
  add(std::string(100'000, 'c') + "\n" + glider);
  EXPECT_EQ(output_of("lifeledger run -", text + '\n'), output_of("lifeledger run -", glider));
}

TEST(Run, GivesTheSameBoardWithoutVectorInstructions) {
  const std::string command = "lifeledger run --random --size 130x70 --steps 200";
  EXPECT_THAT(shell(command).out, StartsWith("#CXRLE"));
  EXPECT_EQ(output_of("LIFELEDGER_SIMD=off " + command), output_of(command));
  EXPECT_EQ(shell("LIFELEDGER_SIMD=maybe " + command).status, 2);
}

TEST(Run, RefusesBadInputAndLeavesTheOutputAlone) {
  const support::TempFolder folder;
  support::write(folder / "out.rle", "precious");
  support::write(folder / "bad.rle", "x = 3, y = 3\nbo$\n2b\x1b$3o!");
  for (const auto& [command, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"lifeledger run bad.rle", "bad.rle: line 3: unexpected '\\x1b'"},
           {"lifeledger run missing.rle", "cannot read missing.rle"},
           {"echo 'o!' | iconv -t UTF-16BE | lifeledger run -", "save the file as UTF-8"},
           {"lifeledger run /dev/zero", "line 1: this is binary data"},
           {"head -c 40000000 /dev/zero | gzip | lifeledger run -", "more than the limit"},
           {"echo 'o!' | gzip | head -c 15 | lifeledger run -", "cut short"},
           {"echo '300o!' | lifeledger run - --size 32x32", "300x1, which does not fit the 32x32"},
           {"lifeledger run --random --size 16385x1", "not a size"},
           {"lifeledger run --random --density 1.5", "from 0 to 1"},
           {"lifeledger run --random --format jpeg", "not a format"},
           {"lifeledger run --random --format png --scale 1000", "past the limit"},
           {"lifeledger run --random --format gif --steps 99999999", "--every"},
           {"lifeledger run", "give a pattern"}}) {
    const Finished finished = shell(command + " --output out.rle", "", folder.path());
    EXPECT_EQ(finished.status, 2) << command;
    EXPECT_THAT(finished.err, HasSubstr(message));
    EXPECT_EQ(finished.out, "");
    EXPECT_EQ(support::read(folder / "out.rle"), "precious");
  }
}

TEST(Run, AgreesWithGollyOnRuleTorusAndPosition) {
  const support::TempFolder folder;
  for (const std::string rule : {"B3/S23", "B3678/S34678", "B2/S34H", "B13/S024V"}) {
    const Finished golly = shell("lifeledger run --random --patch 9x7 --size 67x21 --rule " + rule +
                                     " --output a.rle && (yes 'step 1' | head -40; echo 'copy -33 -10 33 10';"
                                     " echo showcut) | bgolly --exec - a.rle",
                                 "", folder.path());
    std::string listing;
    const auto ours = client::patterns::place(client::patterns::read_pattern(
        shell("lifeledger run a.rle --steps 40", "", folder.path()).out, "ours"));
    life::for_each_live_cell(ours, [&](life::Cell cell) {
      listing += std::to_string(cell.x) + " " + std::to_string(cell.y) + "\n";
    });
    EXPECT_THAT(golly.out, HasSubstr("copied.\nbgolly> " + listing + "bgolly> ")) << rule;
  }
}

TEST(Fate, TellsShipsAndLimits) {
  EXPECT_THAT(shell("lifeledger fate - --json", "bo$3bo$2o2b3o!").out,
              HasSubstr(R"("lifespan":70,"period":2,"population":11)"));
  EXPECT_THAT(shell("lifeledger fate -", glider).out,
              HasSubstr("ship that moves (1,1) every 4 generations, c/4 diagonal"));
  EXPECT_THAT(shell("lifeledger fate - --max-steps 127", glider).out, HasSubstr("not settled"));
  EXPECT_THAT(shell("lifeledger fate - --size 101x103 --json", glider).out, HasSubstr(R"("period":41612)"));
}

TEST(Fate, TakesADrawingInAStreamWhole) {
  EXPECT_THAT(shell("lifeledger fate --stream", ".X.\n..X\nXXX\n").out,
              testing::MatchesRegex("[^\n]*ship[^\n]*X for alive[^\n]*\n"));
}

TEST(Fate, ReadsAStreamOfFilesWithByteOrderMarksAndGoesOnAfterBinaryData) {
  using namespace std::string_literals;
  const std::string file = "\ufeff#C A glider!\nx = 3, y = 3\nbo$2bo$3o!\n\n";
  const std::string fate = shell("lifeledger fate --stream", glider).out;
  ASSERT_THAT(fate, HasSubstr("ship"));
  EXPECT_EQ(shell("lifeledger fate --stream", file + file).out, fate + fate);
  EXPECT_THAT(shell("lifeledger fate --stream", "o\0o!\n"s + file).out,
              AllOf(HasSubstr("binary data"), testing::EndsWith(fate)));
}

TEST(Fate, WarnsOfATorusThatItChoseTooSmall) {
  const std::string wide = "o29b2o$o29b2o$o!";
  EXPECT_THAT(shell("lifeledger fate -", wide).err, AllOf(HasSubstr("meet itself"), HasSubstr("--size")));
  EXPECT_THAT(shell("lifeledger fate - --rotate 90", wide).err, HasSubstr("meet itself"));
  EXPECT_THAT(shell("lifeledger fate --stream", wide).out, HasSubstr("meet itself"));
  EXPECT_THAT(shell("lifeledger fate -", "o28bo$o28bo$o28bo!").err, HasSubstr("in generation 1,"));
  for (const auto& [flags, pattern] :
       {std::pair{"--size 32", wide.c_str()}, {"", "2o26b2o$2o26b2o!"}, {"", "b2o$2o$bo!"}})
    EXPECT_THAT(shell(std::string("lifeledger fate - ") + flags, pattern).err,
                testing::Not(HasSubstr("Warning")))
        << pattern;
}

TEST(Rule, ShowsTheOtherSpellings) {
  EXPECT_THAT(
      shell("lifeledger rule 224").out,
      AllOf(HasSubstr("B3/S23"), HasSubstr("Life"), HasSubstr("23/3"), HasSubstr("3  is born    survives")));
  EXPECT_THAT(shell("lifeledger rule 224 --neighbours 12 --json").out,
              HasSubstr(R"("rule":"R2,C2,S2-3,B3,NN")"));
  EXPECT_EQ(output_of("lifeledger rule --random --seed 5"), output_of("lifeledger rule --random --seed 5"));
  EXPECT_NE(output_of("lifeledger rule --random --seed 5"), output_of("lifeledger rule --random --seed 6"));
}

TEST(Scan, TakesARangeASampleOrAFile) {
  EXPECT_EQ(shell("lifeledger scan --range 223-225 | cut -d, -f2").out, "number\n223\n224\n225\n");
  EXPECT_EQ(shell("lifeledger scan --range 0-59 --sample 50 --steps 9 | sort -u | wc -l").out, "51\n");
  EXPECT_EQ(shell("lifeledger scan --all --neighbours 4 --steps 9 | wc -l").out, "1025\n");
  EXPECT_EQ(output_of("lifeledger scan --sample 20 --threads 1"),
            output_of("lifeledger scan --sample 20 --threads 3"));
  EXPECT_THAT(shell("lifeledger scan --rules -", "# Nothing lives\nB/S\n").out,
              HasSubstr("\nB/S,0,16,16,0,0,0.0000,1.0,,0,\n"));
  const std::string census = shell("lifeledger scan Life R2,C2,S2-3,B3,NN --steps 9").out;
  EXPECT_THAT(census, HasSubstr("\n\"R2,C2,S2-3,B3,NN\","));
  EXPECT_EQ(shell("lifeledger scan --rules - --steps 9", census).out, census);
  EXPECT_THAT(shell("lifeledger scan --rules -", "Life\nB9\n").err,
              HasSubstr("standard input: line 2: rule 'B9'"));
}

TEST(Run, SaysWhenAFormatLosesTheRule) {
  for (const std::string format : {"grid", "sheet", "rows"}) {
    EXPECT_THAT(shell("lifeledger run --random --rule HighLife --format " + format).err,
                HasSubstr("--rule B36/S23"));
    EXPECT_EQ(shell("lifeledger run --random --format " + format).err, "");
  }
  EXPECT_EQ(shell("lifeledger run --random --rule HighLife --format cells").err, "");
}

TEST(Search, PipesItsWinnerOn) {
  const std::string found = shell("lifeledger search --seed 1 --soups 500 --top 1 --json").out;
  const std::size_t start = found.find("\"lifespan\"");
  const std::string cycle = found.substr(start, found.find("\"soup\"") - start);
  EXPECT_THAT(shell("lifeledger search --seed 1 --soups 500 | lifeledger fate - --json").out,
              HasSubstr(cycle));
  EXPECT_THAT(shell("lifeledger fate - --json", found).out, HasSubstr(cycle));
}

TEST(Search, KeepsToItsCellsAndItsPatch) {
  struct Case {
    std::string flags;
    std::uint64_t most_cells;
    std::size_t most_rows = 32;
  };
  for (const auto& [flags, most_cells, most_rows] :
       {Case{"--max-cells 1", 1}, Case{"--max-cells 12", 12}, Case{"--max-cells 50 --density 0.2", 50},
        Case{"--max-cells 12 --patch 20x1", 10, 1}, Case{"--max-cells 8 --patch 3x3 --density 1", 8, 3},
        Case{"--max-cells 12 --density 0", 0, 0}}) {
    const std::string found = output_of("lifeledger search --seed 1 --soups 200 --top 200 --json " + flags);
    const ledger::Json best = ledger::parse_json(found).value().at("best");
    std::uint64_t fullest = 0;
    for (const ledger::Json& soup : best) {
      std::vector<std::uint32_t> rows = soup.at("rows");
      std::erase(rows, 0U);
      EXPECT_LE(rows.size(), most_rows) << flags;
      std::uint64_t cells = 0;
      for (const std::uint32_t row : rows) cells += static_cast<std::uint64_t>(std::popcount(row));
      fullest = std::max(fullest, cells);
    }
    EXPECT_EQ(fullest, most_cells) << flags;
  }
}

TEST(Search, StartsFromARandomSeedThatItPrints) {
  const std::string search = "lifeledger search --soups 20 --top 1";
  const Finished first = shell(search);
  EXPECT_NE(output_of(search), first.out);
  const std::size_t flag = first.err.find("--seed ");
  ASSERT_NE(flag, std::string::npos) << first.err;
  EXPECT_EQ(output_of(search + " " + first.err.substr(flag, first.err.find('.') - flag)), first.out);
}

TEST(Search, KeepsTheBestSoFarAtCtrlC) {
  support::Process search(
      {support::program("lifeledger"), "search", "--soups", "999999999", "--threads", "1"});
  const auto has_tried_some = [&] {
    return testing::Value(search.err(), testing::ContainsRegex("Searching: [1-9]"));
  };
  ASSERT_TRUE(support::eventually(has_tried_some));
  search.signal(SIGINT);
  const Finished finished = search.wait();
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, HasSubstr("Stopped after"));
  EXPECT_TRUE(client::patterns::read_pattern(finished.out, "best").cells);
}

}  // namespace
