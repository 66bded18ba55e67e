#pragma once

#include "ledger/format/naming.hpp"
#include "ledger/store/sqlite.hpp"

namespace ledger {

/// One connection to names.db, which keeps the last naming of each account and game. It judges none.
class NameFile {
 public:
  struct Change {
    /// Grows with each change here. It comes from the clock, so it does after a backup is put back too.
    std::uint64_t serial = 0;
    Naming naming;
  };

  [[nodiscard]] static std::filesystem::path in(const std::filesystem::path& data_folder) {
    return data_folder / "names.db";
  }

  /// Every naming in the folder's file, if it has one. Nothing there changes.
  [[nodiscard]] static std::vector<Naming> read_all(const std::filesystem::path& data_folder);

  /// A connection that may write makes the file if need be.
  NameFile(const std::filesystem::path& path, Database::Mode mode);

  /// While it lives, reads share one transaction.
  [[nodiscard]] Snapshot snapshot() { return Snapshot(database_); }
  [[nodiscard]] std::optional<Naming> find(const Account& sender, std::optional<std::uint64_t> game);
  /// Whoever sent it.
  [[nodiscard]] std::vector<Naming> namings_of(std::uint64_t game);
  /// In order. Capitals of ASCII count as small letters.
  [[nodiscard]] std::vector<Naming> starting_with(std::string_view start, std::uint64_t count);
  [[nodiscard]] std::vector<Change> changes(std::uint64_t from_serial, std::uint64_t count);

  /// Durably keeps each that supersedes what is held.
  void merge(std::span<const Naming> namings);

 private:
  Database database_;
};

}  // namespace ledger
