// Reads other people's pattern files, which are not ours to ship: `make collection PATTERNS=FOLDER`.

#include <gtest/gtest.h>

#include "client/patterns/place.hpp"
#include "client/patterns/read.hpp"
#include "client/patterns/rules.hpp"
#include "client/patterns/scanning.hpp"
#include "tests/support/process.hpp"

namespace {

using namespace client::patterns;

/// The folder's expected.tsv has a header, then each file's name, width, height, population and rule.
TEST(Readers, ReadACollectionOfRealFiles) {
  const char* const variable = std::getenv("LIFELEDGER_PATTERNS");
  ASSERT_TRUE(variable != nullptr && *variable != '\0') << "name the folder: make collection PATTERNS=FOLDER";
  const std::filesystem::path folder = variable;
  const std::string table = support::read(folder / "expected.tsv");
  FileLine line(table);
  int files = 0;
  for (line.advance(); !line.done(); line.advance(), ++files) {
    std::string_view fields = line.text();
    const Pattern pattern = load_pattern(folder / take_word(fields));
    SCOPED_TRACE(line.text());
    EXPECT_EQ(pattern.size().width, to_integer(take_word(fields)));
    EXPECT_EQ(pattern.size().height, to_integer(take_word(fields)));
    EXPECT_EQ(std::to_string(place(pattern).population()), take_word(fields));
    EXPECT_EQ(pattern.rule.value_or(life::Rule{}), parse_rule(take_word(fields)).rule);
  }
  EXPECT_GT(files, 0) << "expected.tsv is missing, or lists no file";
}

}  // namespace
