#pragma once

#include <fmt/core.h>

#include <map>

#include "ledger/state/record.hpp"
#include "ledger/store/checksum.hpp"
#include "ledger/store/directory.hpp"

namespace ledger {

/// A record's name in the `Directory`: the first letter of its kind, and its key's bytes.
template <typename Kind>
[[nodiscard]] std::string directory_name(const typename Kind::Key& key) {
  return std::string(Kind::name.substr(0, 1)).append(key.raw());
}

/// The default storage of a kind of record, derived from its description. The records of kind `account` are
/// in the table `accounts (account, key, <each field>, checksum)`, whose rows are numbered from 1 in the
/// order in which the log first names them. The `Directory` maps each key to its number, so a lost row is
/// detected.
///
/// A number is stored as an integer, and any other field as the words that it has on the record's line.
template <typename Kind>
class RecordTable {
 public:
  using Key = typename Kind::Key;
  using Value = typename Kind::Value;

  explicit RecordTable(Database& database) : database_(database), directory_(database) {}

  [[nodiscard]] std::optional<std::uint64_t> find_number(const Key& key) const {
    if (const auto cached = numbers_.find(key); cached != numbers_.end()) return cached->second;
    const std::optional<std::uint64_t> number = directory_.find(directory_name<Kind>(key));
    if (number) cache(key, *number);
    return number;
  }

  /// Gives the key the next number, if it has none.
  std::uint64_t number_of(const Key& key) {
    if (const std::optional<std::uint64_t> known = find_number(key)) return *known;
    const std::string count_name = fmt::format("count of {}s", Kind::name);
    const std::uint64_t number = directory_.find(count_name).value_or(0) + 1;
    directory_.put(count_name, number);
    directory_.put(directory_name<Kind>(key), number);
    cache(key, number);
    return number;
  }

  [[nodiscard]] std::optional<Value> read(const Key& key) const {
    static const std::string sql = fmt::format("SELECT * FROM {0}s WHERE {0} = ?", Kind::name);
    const std::optional<std::uint64_t> number = find_number(key);
    if (!number) return std::nullopt;
    Query row = database_.query(sql.c_str(), *number);
    if (!row.next()) throw DamagedStore(fmt::format("{} {} is missing", Kind::name, key.hex()));

    Value value{};
    int column = 2;
    contract::for_each_field(Kind::fields(value),
                             [&](const char* name, auto& field) { from_column(row, column++, name, field); });
    const auto checksum = std::apply(
        [&](const auto&... cells) { return checksum_of(*number, key, cells...); }, columns_of(value));
    if (row.bytes(1) != key.raw() || row.number(column) != checksum)
      throw DamagedStore(fmt::format("{} {} fails its checksum", Kind::name, key.hex()));
    return value;
  }

  void write(const Key& key, const Value& value) {
    const std::uint64_t number = number_of(key);
    std::apply(
        [&](const auto&... cells) {
          static const std::string sql =
              fmt::format("INSERT OR REPLACE INTO {}s VALUES (?, ?, {}?)", Kind::name,
                          (std::string() + ... + ((void)cells, "?, ")));
          database_.run(sql.c_str(), number, key, cells..., checksum_of(number, key, cells...));
        },
        columns_of(value));
  }

 private:
  static std::uint64_t to_column(const char* /*name*/, std::uint64_t number) { return number; }
  static std::string to_column(const char* name, const auto& field) {
    std::string words;
    contract::WordWriter{words}(name, field);
    return words;
  }

  static void from_column(const Query& row, int column, const char* /*name*/, std::uint64_t& number) {
    number = row.number(column);
  }
  static void from_column(const Query& row, int column, const char* name, auto& field) {
    contract::WordReader words(row.bytes(column));
    words.take();  // Each word follows a space.
    words(name, field);
    if (!words.is_valid()) row.damaged(column);
  }

  static auto columns_of(const Value& value) {
    return std::apply([](const auto&... field) { return std::tuple{to_column(field.name, field.value)...}; },
                      Kind::fields(value));
  }

  static std::uint64_t checksum_of(std::uint64_t number, const Key& key, const auto&... cells) {
    return Checksum::of(Kind::name, number, key.raw(), cells...);
  }

  void cache(const Key& key, std::uint64_t number) const {
    constexpr std::size_t max_cached = 16384;
    if (numbers_.size() == max_cached) numbers_.clear();
    numbers_.emplace(key, number);
  }

  Database& database_;
  Directory directory_;
  /// Recently used numbers. A number never changes.
  mutable std::map<Key, std::uint64_t> numbers_;
};

}  // namespace ledger
