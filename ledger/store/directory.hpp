#pragma once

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
  void create();
  [[nodiscard]] std::optional<std::uint64_t> find(std::string_view name) const;
  /// The first `count` names in the range, in order. They are not verified, so use them only for searching.
  [[nodiscard]] std::vector<std::string> names_between(std::string_view lowest, std::string_view highest,
                                                       std::uint64_t count) const;
  void put(std::string_view name, std::uint64_t number);

 private:
  struct Link {
    std::string name;
    std::uint64_t number = 0;
    std::string next;

    [[nodiscard]] std::uint64_t checksum() const;
  };

  /// The row with this name or, if the name is absent, the row just before it.
  [[nodiscard]] Link link_at(std::string_view name) const;
  void write(const Link& link);

  Database& database_;
};

}  // namespace ledger
