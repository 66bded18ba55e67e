#pragma once

#include "ledger/store/sqlite.hpp"

namespace ledger {

/// The table `hashes`, which holds the levels of the log's Merkle tree that tiles have. A row holds
/// consecutive hashes of one level, from its `position` up to the next multiple of 16 at most.
class HashRows {
 public:
  explicit HashRows(Database& database) : database_(database) {}

  /// The hashes from position `first` on, joined. There are fewer than `count` if one is missing.
  [[nodiscard]] std::string read(std::uint64_t level, std::uint64_t first, std::uint64_t count) const {
    const std::uint64_t start = row_of(first);
    Query rows = database_.query(
        "SELECT position, hash FROM hashes WHERE level = ? AND position >= ? AND position < ? ORDER BY "
        "position",
        level, start, first + count);
    std::string bytes;
    while (rows.next() && rows.number(0) == start + bytes.size() / Hash::size) {
      const std::string_view row = rows.bytes(1);
      if (row.size() % Hash::size != 0 || rows.number(0) % row_hashes + row.size() / Hash::size > row_hashes)
        rows.damaged(1);
      bytes += row;
    }
    bytes.erase(0, (first - start) * Hash::size);
    bytes.resize(std::min(bytes.size(), count * Hash::size));
    return bytes;
  }

  /// Whether anything is stored after the level's first `count` hashes.
  [[nodiscard]] bool exceeds(std::uint64_t level, std::uint64_t count) const {
    Query last = database_.query(
        "SELECT position, hash FROM hashes WHERE level = ? ORDER BY position DESC LIMIT 1", level);
    return last.next() &&
           (last.number(0) >= count || last.bytes(1).size() > (count - last.number(0)) * Hash::size);
  }

  /// Adds the level's next hash. A leaf can be read only after `flush`.
  void append(std::uint64_t level, std::uint64_t position, const Hash& hash) {
    if (level > 0) return extend_row(level, position, hash.raw());
    if (row_of(position) != row_of(last_leaf_)) flush();
    leaves_ += hash.raw();
    last_leaf_ = position;
  }

  void flush() {
    if (!leaves_.empty()) extend_row(0, last_leaf_, leaves_);
    discard();
  }

  /// Forgets the leaves that were not flushed.
  void discard() { leaves_.clear(); }

 private:
  /// A longer row would make each commit rewrite more.
  static constexpr std::uint64_t row_hashes = 16;

  static std::uint64_t row_of(std::uint64_t position) { return position - position % row_hashes; }

  void extend_row(std::uint64_t level, std::uint64_t position, std::string_view hashes) {
    database_.run(
        "INSERT OR FAIL INTO hashes VALUES (?, ?, ?) "
        "ON CONFLICT DO UPDATE SET hash = CAST(hash || excluded.hash AS BLOB)",
        level, row_of(position), Blob{hashes});
  }

  Database& database_;
  std::string leaves_;
  std::uint64_t last_leaf_ = 0;
};

}  // namespace ledger
