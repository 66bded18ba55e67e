#include "ledger/store/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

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
    // Our statements are right for our schema, so an error in one means that the file was changed.
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      throw DamagedStore(sqlite3_errmsg(handle), name_of(handle));
    default:
      throw DiskError(fmt::format("{}: {}", name_of(handle), sqlite3_errmsg(handle)));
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
  const int type = sqlite3_column_type(statement_, column);
  if (type != sqlite3_column_type(other.statement_, column)) return false;
  return type == SQLITE_INTEGER ? number(column) == other.number(column)
                                : bytes(column) == other.bytes(column);
}

std::string Query::quoted(int column) const {
  constexpr std::size_t shown_bytes = 32;
  const int type = sqlite3_column_type(statement_, column);
  if (type == SQLITE_NULL) return "NULL";
  const std::string_view shown = bytes(column).substr(0, shown_bytes);
  const std::string hex =
      contract::to_hex({reinterpret_cast<const std::uint8_t*>(shown.data()), shown.size()});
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
  throw DamagedStore(fmt::format("it holds an impossible {}", column_name(column)),
                     name_of(sqlite3_db_handle(statement_)));
}

void Query::bind(int position, std::nullopt_t /*null*/) { sqlite3_bind_null(statement_, position); }

void Query::bind(int position, std::uint64_t value) {
  sqlite3_bind_int64(statement_, position, static_cast<sqlite3_int64>(value));
}

void Query::bind(int position, std::string_view text) {
  sqlite3_bind_text(statement_, position, text.data(), static_cast<int>(text.size()), SQLITE_STATIC);
}

void Query::bind(int position, Blob blob) {
  sqlite3_bind_blob(statement_, position, blob.bytes.data(), static_cast<int>(blob.bytes.size()),
                    SQLITE_STATIC);
}

Database::Database(const std::string& path, Mode mode) {
  // Counting allocations takes a global lock in each one.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);

  const int access =
      mode == Mode::read_write ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
  const int flags = access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
  if (sqlite3_open_v2(uri_of(path, mode).c_str(), &handle_, flags, nullptr) != SQLITE_OK) {
    const int cause = sqlite3_system_errno(handle_);
    const std::string why = cause != 0 ? std::generic_category().message(cause) : sqlite3_errmsg(handle_);
    sqlite3_close(handle_);
    throw DiskError(fmt::format("cannot open {}: {}", path, why));
  }
  sqlite3_busy_timeout(handle_, busy_timeout_ms);
  // An auditor opens files from strangers, where a view could stand in for a table.
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

// The write-ahead log goes first: it would be applied to a new file.
void Database::discard(const std::filesystem::path& path) {
  for (const char* suffix : {"-wal", "-shm", ""}) std::filesystem::remove(path.string() + suffix);
}

void Database::execute(const std::string& sql) {
  if (sqlite3_exec(handle_, sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail(handle_);
}

std::uint64_t Database::last_row() const {
  return static_cast<std::uint64_t>(sqlite3_last_insert_rowid(handle_));
}

void Database::damaged(const std::string& how) const { throw DamagedStore(how, name_of(handle_)); }

bool Database::in_transaction() const { return sqlite3_get_autocommit(handle_) == 0; }

void Database::roll_back() noexcept {
  if (!in_transaction()) return;
  try {
    run(rollback_sql);
  } catch (const std::exception&) {
    // A damaged schema keeps statements from being cached, but not this one from running.
    sqlite3_exec(handle_, rollback_sql, nullptr, nullptr, nullptr);
  }
}

sqlite3_stmt* Database::prepare(const char* sql) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr &&
      sqlite3_prepare_v3(handle_, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr) != SQLITE_OK) {
    fail(handle_);
  }
  return statement;
}

int Database::changes() const { return sqlite3_changes(handle_); }

}  // namespace ledger
