#pragma once

#include "ledger/store/checksum.hpp"
#include "ledger/store/sqlite.hpp"

namespace ledger {

/// A table that maps names to numbers, and can verify that a name is absent. With a plain index, one flipped
/// bit could make an existing account look new, so that its nonces could be used again. Here the rows form a
/// sorted linked list: each has a checksum that covers its own name and the next one. A name is absent only
/// if it falls between the two names of a valid row.
///
/// Names must start with a lower-case letter. A failed check throws `DamagedStore`.
class Directory {
 public:
  explicit Directory(Database& database) : database_(database) {}

  /// Initialises an empty directory in a new store.
  /// "!" sorts before every name, and "~" after every name.
  void create() { write({.name = "!", .next = "~"}); }

  [[nodiscard]] std::optional<std::uint64_t> find(std::string_view name) const {
    const Link link = link_at(name);
    return link.name == name ? std::optional(link.number) : std::nullopt;
  }

  /// The first `count` names in the range, in order. They are not verified, so use them only for searching.
  [[nodiscard]] std::vector<std::string> names_between(std::string_view lowest, std::string_view highest,
                                                       std::uint64_t count) const {
    Query rows =
        database_.query("SELECT name FROM directory WHERE name BETWEEN ? AND ? ORDER BY name LIMIT ?",
                        Blob{lowest}, Blob{highest}, count);
    return rows.all([](const Query& row) { return std::string(row.bytes(0)); });
  }

  void put(std::string_view name, std::uint64_t number) {
    const Link link = link_at(name);
    if (link.name != name) write({link.name, link.number, std::string(name)});
    write({std::string(name), number, link.next});
  }

 private:
  struct Link {
    std::string name;
    std::uint64_t number = 0;
    std::string next;

    [[nodiscard]] std::uint64_t checksum() const { return Checksum::of("link", name, number, next); }
  };

  /// The row with this name or, if the name is absent, the row just before it.
  [[nodiscard]] Link link_at(std::string_view name) const {
    Query row = database_.query(
        "SELECT name, number, next, checksum FROM directory WHERE name <= ? ORDER BY name DESC LIMIT 1",
        Blob{name});
    if (row.next()) {
      Link link{std::string(row.bytes(0)), row.number(1), std::string(row.bytes(2))};
      if (link.checksum() == row.number(3) && link.name <= name && name < link.next) return link;
    }
    throw DamagedStore("a row of its directory of accounts and games was changed or lost");
  }

  void write(const Link& link) {
    database_.run("INSERT OR REPLACE INTO directory VALUES (?, ?, ?, ?)", Blob{link.name}, link.number,
                  Blob{link.next}, link.checksum());
  }

  Database& database_;
};

}  // namespace ledger
