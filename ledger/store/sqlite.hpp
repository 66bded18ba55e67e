#pragma once

// A thin wrapper around SQLite. Failures throw `IoError`, or `DamagedStore` if the file is damaged.

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "ledger/format/vocabulary.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace ledger {

/// A database file no longer holds what was written to it. This is no evidence against the log's signer.
struct DamagedStore : Corruption {
  explicit DamagedStore(const std::string& how, const std::string& file = "ledger.db")
      : Corruption(file + " is damaged: " + how), file_name(std::filesystem::path(file).filename()) {}

  std::string file_name;
};

/// Binds as a BLOB; a plain string binds as TEXT.
struct Blob {
  std::string_view bytes;
};

/// What SQLite stores for each of our types: NULL, an integer, a TEXT or a BLOB.
using Value = std::variant<std::monostate, std::uint64_t, std::string_view, Blob>;

inline Value value_of(std::uint64_t number) { return number; }
inline Value value_of(GameId game) { return static_cast<std::uint64_t>(game); }
inline Value value_of(std::string_view text) { return text; }
inline Value value_of(Blob blob) { return blob; }
template <std::size_t Size, typename Tag>
Value value_of(const contract::Bytes<Size, Tag>& bytes) {
  return Blob{bytes.raw()};
}
template <typename Type>
Value value_of(const std::optional<Type>& optional) {
  return optional ? value_of(*optional) : Value();
}

/// One execution of a prepared statement. The bound values must outlive it.
class Query {
 public:
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query();

  /// Moves to the next row; false after the last.
  [[nodiscard]] bool next();

  /// Converts each of the remaining rows.
  template <typename Convert>
  [[nodiscard]] auto all(Convert convert) {
    std::vector<std::invoke_result_t<Convert, const Query&>> items;
    while (next()) items.push_back(convert(*this));
    return items;
  }

  [[nodiscard]] int column_count() const;
  [[nodiscard]] std::string_view column_name(int column) const;
  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] bool same_value(int column, const Query& other) const;
  /// The value as shortened text, for messages.
  [[nodiscard]] std::string quoted(int column) const;

  [[nodiscard]] std::uint64_t number(int column) const;
  [[nodiscard]] std::optional<std::uint64_t> number_or_null(int column) const {
    return is_null(column) ? std::nullopt : std::optional(number(column));
  }
  /// Valid until `next`.
  [[nodiscard]] std::string_view bytes(int column) const;
  template <typename Bytes>
  [[nodiscard]] Bytes fixed(int column) const {
    const auto value = Bytes::from_raw(bytes(column));
    if (!value) damaged(column);
    return *value;
  }
  template <typename Bytes>
  [[nodiscard]] std::optional<Bytes> fixed_or_null(int column) const {
    return is_null(column) ? std::nullopt : std::optional(fixed<Bytes>(column));
  }
  /// Throws `DamagedStore`, to report that the column holds an invalid value.
  [[noreturn]] void damaged(int column) const;

 private:
  friend class Database;

  Query(sqlite3_stmt* statement, std::span<const Value> values);

  sqlite3_stmt* statement_;
};

/// A connection, for one thread at a time.
class Database {
 public:
  enum class Mode {
    read_write,
    read_only,
    /// Read-only, without locks or side files. Safe only while nothing writes to the file.
    immutable,
  };

  /// An empty path is a private temporary database, which spills to disk.
  Database(const std::string& path, Mode mode);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  /// Deletes a database that nobody has open.
  static void discard(const std::filesystem::path& path);

  /// `sql` must outlive the connection, as a literal does, because prepared statements are cached by its
  /// address. Give a value for each parameter.
  template <typename... Values>
  [[nodiscard]] Query query(const char* sql, const Values&... values) {
    return {prepare(sql), std::initializer_list<Value>{value_of(values)...}};
  }

  /// For SQL that is built at run time. The connection keeps a copy of it.
  [[nodiscard]] Query query_built(const std::string& sql) {
    return query(built_sql_.insert(sql).first->c_str());
  }

  /// Returns how many rows changed.
  template <typename... Values>
  int run(const char* sql, const Values&... values) {
    (void)query(sql, values...).next();
    return changes();
  }

  /// Buffers a row for insertion, because a multi-row insert is three times as fast. The buffer is written
  /// when it is full, and before any statement that names the table or commits. Requires an open transaction,
  /// and `table` to be a literal.
  template <typename... Values>
  void append(const char* table, const Values&... values) {
    append_row(table, {value_of(values)...});
  }

  /// The first column of the first row, if there is one and it is not NULL.
  template <typename... Values>
  [[nodiscard]] std::optional<std::uint64_t> number(const char* sql, const Values&... values) {
    Query row = query(sql, values...);
    return row.next() ? row.number_or_null(0) : std::nullopt;
  }

  /// The first column of every row.
  template <typename... Values>
  [[nodiscard]] std::vector<std::uint64_t> numbers(const char* sql, const Values&... values) {
    return query(sql, values...).all([](const Query& row) { return row.number(0); });
  }

  /// Runs any number of statements, without caching them.
  void execute(const std::string& sql);

  /// Throws `DamagedStore` for this database's file.
  [[noreturn]] void damaged(const std::string& how) const;

  [[nodiscard]] bool in_transaction() const;
  void roll_back() noexcept;

  [[nodiscard]] sqlite3* handle() const { return handle_; }

 private:
  struct BufferedRows {
    const char* table;
    std::size_t columns;
    std::vector<Value> values;
    /// Owns the text and blobs that `values` point to.
    std::deque<std::string> copies;
    /// The text of each INSERT, keyed by its number of rows.
    std::map<std::size_t, std::string> statements;
  };

  void append_row(const char* table, std::initializer_list<Value> row);
  void insert_rows_before(std::string_view sql);
  void insert(BufferedRows& rows);

  sqlite3_stmt* prepare(const char* sql) {
    insert_rows_before(sql);
    return compile(sql);
  }

  sqlite3_stmt* compile(const char* sql);
  [[nodiscard]] int changes() const;

  sqlite3* handle_ = nullptr;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
  std::set<std::string> built_sql_;
  std::deque<BufferedRows> buffered_;
};

/// A read transaction: while it exists, all reads on the connection see the same committed state. Keep it
/// short, because it stops SQLite from reusing the write-ahead log.
class Snapshot {
 public:
  explicit Snapshot(Database& database) : database_(database) { database.run("BEGIN"); }
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot() { database_.roll_back(); }

 private:
  Database& database_;
};

}  // namespace ledger
