#pragma once

#include <filesystem>

#include "ledger/store/sqlite.hpp"

namespace ledger::schema {

inline constexpr std::uint64_t version = 2;

/// A generation's board is stored if it is a multiple of this, a game's first, or has a revived cell. The
/// others are stepped from the last stored one, which is quicker than reading the pages that they would fill.
inline constexpr std::uint64_t board_interval = 16;
/// A generation with no board has no row either, if the next call evolves it. The next row stands for it, and
/// has its population in `earlier`, in this many digits, the oldest first.
inline constexpr std::size_t population_digits = 5;

/// Ids and senders are random, so indexing each as it comes would rewrite a page for every transaction. They
/// wait in `recent`, which readers scan. Ids move to `settled_ids` this many at a time.
inline constexpr std::uint64_t recent_ids = 8192;
/// Senders and nonces are sought more often, so they are copied to `transactions` this many at a time.
inline constexpr std::uint64_t recent_nonces = 1024;
/// Tokens are indexed by owner this many at a time.
inline constexpr std::uint64_t token_block = 1024;
/// `settled_ids` is sorted within blocks of this many entries, which bounds the pages that one move rewrites.
inline constexpr std::uint64_t id_block_entries = std::uint64_t{1} << 18;

/// What the id tables keep of an id. A match is only a candidate.
[[nodiscard]] std::uint64_t id_prefix(const Hash& id);

[[nodiscard]] inline std::filesystem::path database_in(const std::filesystem::path& data_folder) {
  return data_folder / "ledger.db";
}

/// The log, and the state as far as a replay needs it.
void create_tables(Database& database);
/// What only the node's reads need.
void create_read_indexes(Database& database);

/// False for a database with nothing in it yet. Throws if it is newer, or not a ledger's.
[[nodiscard]] bool holds_ledger(Database& database);
/// Whether it holds a ledger of an older schema. The log's tables are the same in every version, so a
/// `StoredLog` reads them all, and a migration replays that log.
[[nodiscard]] bool is_outdated(Database& database);

/// Throws `DamagedStore` unless tables, indexes and triggers are exactly those of the current version.
void require_exact(Database& database);

}  // namespace ledger::schema
