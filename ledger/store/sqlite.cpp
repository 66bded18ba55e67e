#include "ledger/store/sqlite.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <bit>
#include <system_error>

namespace ledger {
namespace {

constexpr int busy_timeout_ms = 5000;
constexpr const char* rollback_sql = "ROLLBACK";

std::string name_of(sqlite3* handle) {
  const char* path = sqlite3_db_filename(handle, "main");
  return path != nullptr && *path != '\0' ? path : "a temporary database, in $TMPDIR or else /var/tmp";
}

[[noreturn]] void fail(sqlite3* handle) {
  switch (sqlite3_errcode(handle) & 0xff) {
    // Our statements are valid for our schema, so these errors mean that the file was changed.
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      throw DamagedStore(sqlite3_errmsg(handle), name_of(handle));
    default:
      throw DiskError("{}: {}", name_of(handle), sqlite3_errmsg(handle));
  }
}

std::string uri_of(const std::string& path, Database::Mode mode) {
  if (path.empty()) return path;
  std::string uri = "file://";
  for (const char c : std::filesystem::absolute(path).string()) {
    uri += c == '%' || c == '?' || c == '#' ? fmt::format("%{:02x}", c) : std::string(1, c);
  }
  return mode == Database::Mode::immutable ? uri + "?immutable=1" : uri;
}

}  // namespace

Query::Query(sqlite3_stmt* statement, std::span<const Value> values) : statement_(statement) {
  for (int position = 1; const Value& value : values) {
    if (const auto* number = std::get_if<std::uint64_t>(&value)) {
      sqlite3_bind_int64(statement_, position++, static_cast<sqlite3_int64>(*number));
    } else if (const auto* text = std::get_if<std::string_view>(&value)) {
      sqlite3_bind_text64(statement_, position++, text->data(), text->size(), SQLITE_STATIC, SQLITE_UTF8);
    } else if (const auto* blob = std::get_if<Blob>(&value)) {
      sqlite3_bind_blob64(statement_, position++, blob->bytes.data(), blob->bytes.size(), SQLITE_STATIC);
    } else {
      sqlite3_bind_null(statement_, position++);
    }
  }
}

Query::~Query() { sqlite3_reset(statement_); }

bool Query::next() {
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) fail(sqlite3_db_handle(statement_));
  return status == SQLITE_ROW;
}

int Query::column_count() const { return sqlite3_column_count(statement_); }

std::string_view Query::column_name(int column) const { return sqlite3_column_name(statement_, column); }

bool Query::is_null(int column) const { return sqlite3_column_type(statement_, column) == SQLITE_NULL; }

bool Query::same_value(int column, const Query& other) const {
  sqlite3_value* const ours = sqlite3_column_value(statement_, column);
  sqlite3_value* const theirs = sqlite3_column_value(other.statement_, column);
  const int type = sqlite3_value_type(ours);
  if (type != sqlite3_value_type(theirs)) return false;
  if (type == SQLITE_INTEGER) return sqlite3_value_int64(ours) == sqlite3_value_int64(theirs);
  return type == SQLITE_NULL || bytes(column) == other.bytes(column);
}

std::string Query::quoted(int column) const {
  constexpr std::size_t shown_bytes = 32;
  const int type = sqlite3_column_type(statement_, column);
  if (type == SQLITE_NULL) return "NULL";
  const std::string_view shown = bytes(column).substr(0, shown_bytes);
  std::string hex;
  for (const std::uint8_t byte : shown) hex += fmt::format("{:02x}", byte);
  return (type == SQLITE_BLOB ? hex : std::string(shown)) + (bytes(column).size() > shown_bytes ? "..." : "");
}

std::uint64_t Query::number(int column) const {
  return static_cast<std::uint64_t>(sqlite3_column_int64(statement_, column));
}

std::string_view Query::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

void Query::damaged(int column) const {
  throw DamagedStore(fmt::format("it holds an invalid value in the column {}", column_name(column)),
                     name_of(sqlite3_db_handle(statement_)));
}

Database::Database(const std::string& path, Mode mode) {
  // SQLite's memory statistics would take a global lock on every allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

  const int access =
      mode == Mode::read_write ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
  const int flags = access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
  if (sqlite3_open_v2(uri_of(path, mode).c_str(), &handle_, flags, nullptr) != SQLITE_OK) {
    const int cause = sqlite3_system_errno(handle_);
    const std::string why = cause != 0 ? std::generic_category().message(cause) : sqlite3_errmsg(handle_);
    sqlite3_close(handle_);
    throw DiskError("cannot open {}: {}", path, why);
  }
  sqlite3_busy_timeout(handle_, busy_timeout_ms);
  // An audit opens untrusted files, in which a view could pose as a table.
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

// Delete the write-ahead log first. If it were left behind, SQLite would apply it to a new file.
void Database::discard(const std::filesystem::path& path) {
  for (const char* suffix : {"-wal", "-shm", ""}) std::filesystem::remove(path.string() + suffix);
}

void Database::append_row(const char* table, std::initializer_list<Value> row) {
  constexpr std::size_t max_rows = 64;
  auto rows = std::ranges::find(buffered_, table, &BufferedRows::table);
  if (rows == buffered_.end()) rows = buffered_.insert(rows, {table, row.size()});
  for (Value value : row) {
    if (auto* text = std::get_if<std::string_view>(&value)) *text = rows->copies.emplace_back(*text);
    if (auto* blob = std::get_if<Blob>(&value)) blob->bytes = rows->copies.emplace_back(blob->bytes);
    rows->values.push_back(value);
  }
  if (rows->values.size() == max_rows * rows->columns) insert(*rows);
}

void Database::insert_rows_before(std::string_view sql) {
  const auto names = [sql](std::string_view word) { return sql.find(word) != std::string_view::npos; };
  for (BufferedRows& rows : buffered_) {
    if (!rows.values.empty() && (names(rows.table) || names("COMMIT"))) insert(rows);
  }
}

// With OR FAIL, SQLite need not copy each changed page in order to undo the statement. That is safe, because
// we abandon the whole transaction after any failure. Row counts are powers of two, to keep few statements.
void Database::insert(BufferedRows& rows) {
  for (std::span<const Value> rest(rows.values); !rest.empty();) {
    const std::size_t count = std::bit_floor(rest.size() / rows.columns);
    std::string& sql = rows.statements[count];
    if (sql.empty()) {
      const std::string row = fmt::format("({})", fmt::join(std::vector(rows.columns, '?'), ", "));
      sql = fmt::format("INSERT OR FAIL INTO {} VALUES {}", rows.table,
                        fmt::join(std::vector(count, row), ", "));
    }
    (void)Query(compile(sql.c_str()), rest.first(count * rows.columns)).next();
    rest = rest.subspan(count * rows.columns);
  }
  rows.values.clear();
  rows.copies.clear();
}

void Database::execute(const std::string& sql) {
  insert_rows_before(sql);
  if (sqlite3_exec(handle_, sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail(handle_);
}

void Database::damaged(const std::string& how) const { throw DamagedStore(how, name_of(handle_)); }

bool Database::in_transaction() const { return sqlite3_get_autocommit(handle_) == 0; }

void Database::roll_back() noexcept {
  for (BufferedRows& rows : buffered_) {
    rows.values.clear();
    rows.copies.clear();
  }
  if (!in_transaction()) return;
  try {
    run(rollback_sql);
  } catch (const std::exception&) {
    // With a damaged schema the cached statement may fail, but ROLLBACK can still run directly.
    sqlite3_exec(handle_, rollback_sql, nullptr, nullptr, nullptr);
  }
}

sqlite3_stmt* Database::compile(const char* sql) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr &&
      sqlite3_prepare_v3(handle_, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr) != SQLITE_OK) {
    fail(handle_);
  }
  return statement;
}

int Database::changes() const { return sqlite3_changes(handle_); }

}  // namespace ledger
