#pragma once

#include "ledger/store/sqlite.hpp"

namespace ledger {

/// A map from names to numbers, whose "no such name" is checked too. A plain index with one bit flipped would
/// call an old account new, and let its nonces be used again. So each row holds the name that comes next,
/// under its checksum, and a name is absent only if a sound row steps over it.
///
/// Names start with a lower-case letter. All that fails a check is thrown as `DamagedStore`.
class Directory {
 public:
  explicit Directory(Database& database) : database_(database) {}

  /// Makes it empty, in a new store.
  void create();
  [[nodiscard]] std::optional<std::uint64_t> find(std::string_view name) const;
  /// The first few, in order. They are not checked, so they are only for finding things.
  [[nodiscard]] std::vector<std::string> names_between(std::string_view least, std::string_view most,
                                                       std::uint64_t count) const;
  void put(std::string_view name, std::uint64_t number);

 private:
  struct Link {
    std::string name;
    std::uint64_t number = 0;
    std::string next;

    [[nodiscard]] std::uint64_t checksum() const;
  };

  /// That of the name, or else the one that steps over it.
  [[nodiscard]] Link link_at(std::string_view name) const;
  void write(const Link& link);

  Database& database_;
};

}  // namespace ledger
