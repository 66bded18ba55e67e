#include "ledger/store/record_table.hpp"

#include <gtest/gtest.h>

#include "tests/support/player.hpp"
#include "tests/support/shorthand.hpp"

namespace {

using namespace ledger;
using contract::Field;

struct Badge {
  std::optional<Account> giver;
  std::uint64_t points = 0;
  bool worn = false;
  std::optional<Hash> picture;
  bool operator==(const Badge&) const = default;
};

/// A kind of record that no ledger has, with fields of the types that accounts lack.
struct Badges : records::Kind<Hash, Badge> {
  static constexpr std::string_view name = "badge";
  static auto fields(auto& badge) {
    return std::tuple{Field{"giver", badge.giver}, Field{"points", badge.points}, Field{"worn", badge.worn},
                      Field{"picture", badge.picture}};
  }
};

struct DescribedRecord : testing::Test {
  DescribedRecord() {
    database.execute(
        "CREATE TABLE directory (name BLOB PRIMARY KEY, number, next, checksum);"
        "CREATE TABLE badges (badge INTEGER PRIMARY KEY, key, giver, points, worn, picture, checksum)");
    Directory(database).create();
    RecordTable<Badges> table(database);
    table.write(first, full);
    table.write(second, full);
    table.write(second, {});
  }

  std::optional<Badge> stored(const Hash& name) { return RecordTable<Badges>(database).read(name); }

  Database database{"", Database::Mode::read_write};
  const Hash first = contract::sha256({"first"});
  const Hash second = contract::sha256({"second"});
  const Badge full{support::account_from(1), 7, true, second};
};

TEST_F(DescribedRecord, HasALine) {
  const std::string line = record_line<Badges>(first, full);
  EXPECT_EQ(line, "badge " + first.hex() + ' ' + support::account_from(1).hex() + " 7 worn " + second.hex());
  EXPECT_EQ(parse_record<Badges>(line).key, first);
  EXPECT_EQ(parse_record<Badges>(line).value, full);
  EXPECT_EQ(record_line<Badges>(first, {}), "badge " + first.hex() + " none 0 unworn");
  for (const char* rest :
       {"", " none 0", " none 0 unworn ", " none 00 worn", " none 0 torn", " 0 0 worn", " none 0 worn 1"})
    EXPECT_THROW((void)parse_record<Badges>("badge " + first.hex() + rest), Corruption) << rest;
  EXPECT_THROW((void)parse_record<Badges>("token " + first.hex() + " none 0 worn"), Corruption);
}

TEST_F(DescribedRecord, IsStoredAndReadBack) {
  EXPECT_EQ(stored(first), full);
  EXPECT_EQ(stored(second), Badge());
  EXPECT_EQ(stored(Hash()), std::nullopt);
}

TEST_F(DescribedRecord, IsNeverReadWrongFromADamagedTable) {
  for (const char* damage :
       {"DELETE FROM badges", "UPDATE badges SET points = 8", "UPDATE badges SET worn = ' unworn'",
        "UPDATE badges SET picture = ''", "UPDATE badges SET giver = 'junk'", "UPDATE badges SET key = x'00'",
        "DELETE FROM directory WHERE number = 1"}) {
    database.execute(std::string("BEGIN; ") + damage);
    EXPECT_THROW((void)stored(first), DamagedStore) << damage;
    database.roll_back();
  }
}

}  // namespace
