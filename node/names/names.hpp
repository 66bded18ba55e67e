#pragma once

#include <algorithm>
#include <array>
#include <mutex>

#include "ledger/store/data_folder.hpp"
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

  Names(const fs::path& data_folder, bool read_only)
      : path_(NameFile::in(data_folder)), read_only_(read_only) {
    if (read_only) return;
    // Open both now, since file descriptors or disk space may run out later.
    for (Connection* connection : {&writer_, &reader_})
      (void)use<bool>(*connection, [](NameFile& file) { return file.changes(0, 1).empty(); });
  }

  [[nodiscard]] std::optional<std::string> name_of(const Account& account,
                                                   std::optional<std::uint64_t> game = {}) {
    return names_of(std::array{Subject{account, game}})[0];
  }

  [[nodiscard]] std::vector<std::optional<std::string>> names_of(std::span<const Subject> subjects) {
    std::vector<std::optional<std::string>> names(subjects.size());
    if (std::ranges::none_of(subjects, [](const Subject& subject) { return subject.owner.has_value(); }))
      return names;
    (void)use<bool>(reader_, [&](NameFile& file) {
      const ledger::Snapshot snapshot = file.snapshot();
      for (std::size_t i = 0; i < subjects.size(); ++i) {
        const auto& [owner, game] = subjects[i];
        const std::optional<Naming> naming = owner ? file.find(*owner, game) : std::nullopt;
        if (naming && !naming->name.empty()) names[i] = naming->name;
      }
      return true;
    });
    return names;
  }

  [[nodiscard]] OrProblem<std::optional<Naming>> find(const Account& sender,
                                                      std::optional<std::uint64_t> game) {
    return use<std::optional<Naming>>(reader_, [&](NameFile& file) { return file.find(sender, game); });
  }

  [[nodiscard]] OrProblem<std::vector<Naming>> search(std::string_view text, std::uint64_t count) {
    return use<std::vector<Naming>>(reader_, [&](NameFile& file) { return file.search(text, count); });
  }

  [[nodiscard]] OrProblem<std::vector<NameFile::Change>> changes(std::uint64_t from_serial,
                                                                 std::uint64_t count) {
    return use<std::vector<NameFile::Change>>(
        reader_, [&](NameFile& file) { return file.changes(from_serial, count); });
  }

  /// Requires the node not to be read-only.
  [[nodiscard]] OrProblem<void> merge(std::span<const Naming> namings) {
    return use<void>(writer_, [&](NameFile& file) {
      file.merge(namings);
      return OrProblem<void>();
    });
  }

 private:
  struct Connection {
    std::mutex mutex;
    std::optional<NameFile> file;
    /// When to try again, while the file cannot be opened.
    Clock::time_point next_try;
    FailureLog failures{{.failure = "cannot use names.db, but moves still work"}};
  };

  template <typename Value, typename Operation>
  OrProblem<Value> use(Connection& connection, const Operation& operation) {
    const std::lock_guard lock(connection.mutex);
    const auto now = Clock::now();
    try {
      // A read-only node must leave no file behind, but must still see takedowns. So it opens the file for
      // each use.
      if (read_only_) {
        if (!fs::exists(path_)) return {};
        NameFile file(path_, ledger::mode_for_reading(path_));
        return operation(file);
      }
      // Both open it for writing, since either may be the one that creates the file.
      if (!connection.file && now >= connection.next_try)
        connection.file.emplace(path_, ledger::Database::Mode::read_write);
      if (connection.file) return operation(*connection.file);
    } catch (const std::runtime_error& error) {
      connection.next_try = now + 1s;
      connection.failures.failed(error.what());
    }
    return fail_with(unavailable("the node cannot use names.db, and its log says why"));
  }

  fs::path path_;
  bool read_only_;
  // Separate connections, so that no read waits for a sync.
  Connection writer_;
  Connection reader_;
};

}  // namespace node
