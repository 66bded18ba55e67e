#pragma once

#include "node/core/context.hpp"
#include "node/folder/migration.hpp"
#include "node/write/receipts.hpp"

namespace node {

/// The role of a node that serves a ledger without changing ledger.db. It needs no log key.
class ReadOnly final : public Role {
 public:
  /// Requires the data folder to be locked. Sets the context's `database`, `reading` and `lineage`.
  ReadOnly(Context& node, const ReadOnlyOptions& options, const StatusReport& report);

  [[nodiscard]] std::string_view name() const override { return "read_only"; }
  [[nodiscard]] Status status() const override { return {.trouble = damage_.reason(), .read_only = true}; }
  /// A transaction that is already in the log still gets its receipt, in case its sender missed the first
  /// reply.
  [[nodiscard]] std::vector<Outcome> submit(std::span<const ledger::Verified> transactions,
                                            const Caller& caller) override;

 private:
  const DamageAlarm& damage_;
  std::unique_ptr<ScratchFolder> copy_;
  std::optional<Receipts> receipts_;
};

}  // namespace node
