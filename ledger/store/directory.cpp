#include "ledger/store/directory.hpp"

#include "ledger/store/checksum.hpp"

namespace ledger {

// "!" sorts before every name, and "~" after every name.
void Directory::create() { write({.name = "!", .next = "~"}); }

std::optional<std::uint64_t> Directory::find(std::string_view name) const {
  const Link link = link_at(name);
  return link.name == name ? std::optional(link.number) : std::nullopt;
}

std::vector<std::string> Directory::names_between(std::string_view lowest, std::string_view highest,
                                                  std::uint64_t count) const {
  Query rows = database_.query("SELECT name FROM directory WHERE name BETWEEN ? AND ? ORDER BY name LIMIT ?",
                               Blob{lowest}, Blob{highest}, count);
  std::vector<std::string> names;
  while (rows.next()) names.emplace_back(rows.bytes(0));
  return names;
}

void Directory::put(std::string_view name, std::uint64_t number) {
  const Link link = link_at(name);
  if (link.name != name) write({link.name, link.number, std::string(name)});
  write({std::string(name), number, link.next});
}

std::uint64_t Directory::Link::checksum() const { return Checksum::of("link", name, number, next); }

Directory::Link Directory::link_at(std::string_view name) const {
  Query row = database_.query(
      "SELECT name, number, next, checksum FROM directory WHERE name <= ? ORDER BY name DESC LIMIT 1",
      Blob{name});
  if (row.next()) {
    Link link{std::string(row.bytes(0)), row.number(1), std::string(row.bytes(2))};
    if (link.checksum() == row.number(3) && link.name <= name && name < link.next) return link;
  }
  throw DamagedStore("a row of its directory of accounts and games was changed or lost");
}

void Directory::write(const Link& link) {
  database_.run("INSERT OR REPLACE INTO directory VALUES (?, ?, ?, ?)", Blob{link.name}, link.number,
                Blob{link.next}, link.checksum());
}

}  // namespace ledger
