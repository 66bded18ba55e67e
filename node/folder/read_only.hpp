#pragma once

#include "ledger/format/lineage.hpp"
#include "node/core/damage.hpp"
#include "node/core/feed.hpp"
#include "node/core/role.hpp"
#include "node/folder/migration.hpp"
#include "node/write/receipts.hpp"

namespace node {

/// The role of a node that shows a ledger as it stands. It needs no log key, and ledger.db never changes: one
/// with an older schema is replayed into a temporary copy.
class ReadOnly final : public Role {
 public:
  /// Requires the data folder to be claimed.
  ReadOnly(const ReadOnlyOptions& options, Feed& feed, const DamageAlarm& damage, const StatusReport& report);

  /// What to serve, and how to open it.
  [[nodiscard]] const std::filesystem::path& database() const { return database_; }
  [[nodiscard]] ledger::Database::Mode mode() const { return mode_; }
  [[nodiscard]] const ledger::Lineage& lineage() const { return lineage_; }

  [[nodiscard]] std::string_view name() const override { return "read_only"; }
  [[nodiscard]] Status status() const override { return {.trouble = damage_.reason(), .read_only = true}; }
  /// A transaction that is in the log still gets its receipt: its sender may never have heard.
  [[nodiscard]] std::vector<Outcome> submit(std::span<const ledger::Verified> transactions,
                                            const Caller& caller) override;

 private:
  const DamageAlarm& damage_;
  std::unique_ptr<ScratchFolder> copy_;
  std::filesystem::path database_;
  ledger::Database::Mode mode_;
  ledger::Lineage lineage_;
  Receipts receipts_;
};

}  // namespace node
