#include "node/names/names.hpp"

#include <algorithm>
#include <array>

#include "ledger/store/data_folder.hpp"

namespace node {

template <typename Value, typename Operation>
Answer<Value> Names::use(Connection& connection, const Operation& operation) {
  const std::lock_guard lock(connection.mutex);
  const auto now = Clock::now();
  try {
    // A read-only node must leave no file behind, but must still see takedowns. So it opens the file for each
    // use.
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
  return decline(unavailable("the node cannot use names.db, and its log says why"));
}

Names::Names(const fs::path& data_folder, bool read_only)
    : path_(NameFile::in(data_folder)), read_only_(read_only) {
  if (read_only) return;
  // Open both now, since file descriptors or disk space may run out later.
  for (Connection* connection : {&writer_, &reader_})
    (void)use<bool>(*connection, [](NameFile& file) { return file.changes(0, 1).empty(); });
}

std::optional<std::string> Names::name_of(const Account& account, std::optional<std::uint64_t> game) {
  return names_of(std::array{Subject{account, game}})[0];
}

std::vector<std::optional<std::string>> Names::names_of(std::span<const Subject> subjects) {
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

Answer<std::optional<Naming>> Names::find(const Account& sender, std::optional<std::uint64_t> game) {
  return use<std::optional<Naming>>(reader_, [&](NameFile& file) { return file.find(sender, game); });
}

Answer<std::vector<Naming>> Names::starting_with(std::string_view start, std::uint64_t count) {
  return use<std::vector<Naming>>(reader_, [&](NameFile& file) { return file.starting_with(start, count); });
}

Answer<std::vector<NameFile::Change>> Names::changes(std::uint64_t from_serial, std::uint64_t count) {
  return use<std::vector<NameFile::Change>>(reader_,
                                            [&](NameFile& file) { return file.changes(from_serial, count); });
}

Answer<void> Names::merge(std::span<const Naming> namings) {
  return use<void>(writer_, [&](NameFile& file) {
    file.merge(namings);
    return Answer<void>();
  });
}

}  // namespace node
