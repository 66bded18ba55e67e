#pragma once

#include "ledger/format/entry.hpp"
#include "ledger/format/genesis.hpp"
#include "ledger/log/tile.hpp"
#include "ledger/store/sqlite.hpp"

namespace ledger {

/// The log in a store, as tiles.
class StoredLog : public LogSource {
 public:
  explicit StoredLog(Database& database) : database_(database) {}

  [[nodiscard]] std::string checkpoint() override;
  [[nodiscard]] std::optional<std::string> read(const Tile& tile) override;

  [[nodiscard]] std::uint64_t size();
  [[nodiscard]] Genesis genesis();
  [[nodiscard]] std::optional<std::string> entry_text(std::uint64_t index);
  /// Requires the index to be a transaction's.
  [[nodiscard]] Entry entry(std::uint64_t index);
  /// Whether there are entries or hashes that a tree of this size does not have.
  [[nodiscard]] bool exceeds(std::uint64_t size);

 private:
  Database& database_;
};

}  // namespace ledger
