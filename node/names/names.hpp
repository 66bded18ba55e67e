#pragma once

#include <mutex>

#include "ledger/store/name_file.hpp"
#include "node/core/failure_log.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

using ledger::NameFile;
using ledger::Naming;

/// The names of accounts and games. A failure of their file is logged, and affects only names. The file is
/// never repaired or deleted here, since it cannot be rebuilt from the log. Thread-safe.
class Names {
 public:
  /// An account, or a game that it owns. Without an owner it has no name.
  struct Subject {
    std::optional<Account> owner;
    std::optional<std::uint64_t> game;
  };

  Names(const fs::path& data_folder, bool read_only);

  [[nodiscard]] std::optional<std::string> name_of(const Account& account,
                                                   std::optional<std::uint64_t> game = {});
  [[nodiscard]] std::vector<std::optional<std::string>> names_of(std::span<const Subject> subjects);
  [[nodiscard]] Answer<std::optional<Naming>> find(const Account& sender, std::optional<std::uint64_t> game);
  [[nodiscard]] Answer<std::vector<Naming>> starting_with(std::string_view start, std::uint64_t count);
  [[nodiscard]] Answer<std::vector<NameFile::Change>> changes(std::uint64_t from_serial, std::uint64_t count);
  /// Requires the node not to be read-only.
  [[nodiscard]] Answer<void> merge(std::span<const Naming> namings);

 private:
  struct Connection {
    std::mutex mutex;
    std::optional<NameFile> file;
    /// When to try again, while the file cannot be opened.
    Clock::time_point next_try;
    FailureLog failures{{.failure = "cannot use names.db, but moves still work"}};
  };

  template <typename Value, typename Operation>
  Answer<Value> use(Connection& connection, const Operation& operation);

  fs::path path_;
  bool read_only_;
  // Separate connections, so that no read waits for a sync.
  Connection writer_;
  Connection reader_;
};

}  // namespace node
