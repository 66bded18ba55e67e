#pragma once

#include <filesystem>

#include "ledger/store/sqlite.hpp"

namespace ledger::schema {

inline constexpr std::uint64_t version = 3;

/// A generation's board is stored if its number is a multiple of this, if it is a game's first, or if it has
/// a revived cell. Other boards are recomputed from the last stored one, which is faster than reading them.
inline constexpr std::uint64_t board_interval = 16;
/// When consecutive calls evolve one game, generations without a stored board share the row of the last one.
/// That row's column `earlier` holds their populations, oldest first, with this many digits each.
inline constexpr std::size_t population_digits = 5;

/// Transaction ids and senders are random, so indexing them one by one would rewrite a page for every
/// transaction. They are first appended to the table `recent`, which readers scan. Ids then move to
/// `settled_ids` in batches of this size.
inline constexpr std::uint64_t recent_ids = 8192;
/// Senders are looked up more often, so they are copied to `transactions` and `account_entries` in smaller
/// batches.
inline constexpr std::uint64_t recent_senders = 1024;
/// Tokens are added to the index by owner in blocks of this size.
inline constexpr std::uint64_t token_block = 1024;
/// `spent_tokens` has the last entry in which an account used or sent each token, at level 0. Each higher
/// level has the last such entry for each block of this many rows of the level below.
inline constexpr std::uint64_t spending_block = 256;
inline constexpr std::uint64_t spending_levels = 3;
/// `settled_ids` is sorted within blocks of this many entries, which limits the pages that a batch rewrites.
inline constexpr std::uint64_t id_block_entries = std::uint64_t{1} << 18;

/// The part of an id that is indexed. Ids can share a prefix, so compare the whole id after a match.
[[nodiscard]] std::uint64_t id_prefix(const Hash& id);

[[nodiscard]] inline std::filesystem::path database_in(const std::filesystem::path& data_folder) {
  return data_folder / "ledger.db";
}

/// Creates the log's tables, and all tables that are derived from the log.
void create_tables(Database& database);
/// Creates the SQL indexes, which a node needs for its reads and an audit does not.
void create_read_indexes(Database& database);

/// False for an empty database. Throws if it has a newer schema, or is not a Lifeledger database.
[[nodiscard]] bool holds_ledger(Database& database);
/// Whether it holds a ledger of an older schema. Its log is also valid in the current schema, so a
/// `StoredLog` reads it, and a migration replays it.
[[nodiscard]] bool is_outdated(Database& database);

/// Throws `DamagedStore` unless tables, indexes and triggers are exactly those of the current version.
void require_exact(Database& database);

}  // namespace ledger::schema
