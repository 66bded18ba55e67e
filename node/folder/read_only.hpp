#pragma once

#include "ledger/format/founding.hpp"
#include "node/core/damage.hpp"
#include "node/core/feed.hpp"
#include "node/core/role.hpp"
#include "node/folder/migration.hpp"
#include "node/write/receipts.hpp"

namespace node {

/// The role of a node that serves a ledger without changing ledger.db. It needs no log key.
class ReadOnly final : public Role {
 public:
  /// Requires the data folder to be locked.
  ReadOnly(const ReadOnlyOptions& options, Feed& feed, const DamageAlarm& damage, const StatusReport& report);

  /// What to serve, and how to open it.
  [[nodiscard]] const fs::path& database() const { return database_; }
  [[nodiscard]] ledger::Database::Mode mode() const { return mode_; }
  [[nodiscard]] const ledger::Lineage& lineage() const { return lineage_; }

  [[nodiscard]] std::string_view name() const override { return "read_only"; }
  [[nodiscard]] Status status() const override { return {.trouble = damage_.reason(), .read_only = true}; }
  /// A transaction that is already in the log still gets its receipt, in case its sender missed the first
  /// reply.
  [[nodiscard]] std::vector<Outcome> submit(std::span<const ledger::Verified> transactions,
                                            const Caller& caller) override;

 private:
  const DamageAlarm& damage_;
  std::unique_ptr<ScratchFolder> copy_;
  fs::path database_;
  ledger::Database::Mode mode_;
  ledger::Lineage lineage_;
  Receipts receipts_;
};

}  // namespace node
