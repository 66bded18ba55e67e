#include "ledger/base/text.hpp"

#include <gtest/gtest.h>

#include "ledger/base/errors.hpp"
#include "ledger/base/files.hpp"
#include "tests/support/process.hpp"

namespace {

TEST(Utf8, IsDecodedUpToTheLastCodePoint) {
  for (const auto& [text, code] : {std::pair<std::string_view, char32_t>{"a", U'a'},
                                   {"\u00e9", 0xe9},
                                   {"\ufffd", 0xfffd},
                                   {"\U0010ffff", 0x10ffff}}) {
    EXPECT_TRUE(ledger::is_utf8(text));
    const ledger::Character first = ledger::first_character(std::string(text) + "\xff").value();
    EXPECT_EQ(first.code, code);
    EXPECT_EQ(first.bytes, text.size());
  }
  EXPECT_TRUE(ledger::is_utf8(""));
  EXPECT_FALSE(ledger::first_character(""));
}

TEST(Utf8, RejectsTruncatedAndOverlongSequencesAndSurrogates) {
  for (const std::string text : {"\x80", "\xe2\x82", "\xe2z", "\xc0\xaf", "\xe0\x80\xaf", "\xed\xa0\x80",
                                 "\xf4\x90\x80\x80", "\xff"}) {
    EXPECT_FALSE(ledger::first_character(text)) << ledger::printable(text);
    EXPECT_FALSE(ledger::is_utf8("a" + text)) << ledger::printable(text);
  }
}

TEST(TextFiles, MustFitTheLimitAfterDecodingToo) {
  const support::TempFolder folder;
  support::write(folder / "a.txt", "\xff\xfe\xac\x20\xac\x20\xac\x20");
  EXPECT_EQ(ledger::read_text_file(folder / "a.txt", 9), "€€€");
  EXPECT_THROW((void)ledger::read_text_file(folder / "a.txt", 8), ledger::BadInput);
}

}  // namespace
