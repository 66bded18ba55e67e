#pragma once

#include "ledger/store/data_folder.hpp"
#include "node/core/context.hpp"
#include "node/folder/founding.hpp"
#include "node/folder/migration.hpp"
#include "node/write/receipts.hpp"

namespace node {

/// The role of a node that serves a ledger without changing ledger.db. It needs no log key.
class ReadOnly final : public Role {
 public:
  /// Requires the data folder to be locked. Sets the context's `database`, `reading` and `lineage`.
  ReadOnly(Context& node, const ReadOnlyOptions& options, const StatusReport& report)
      : damage_(node.damage), copy_(migrated_copy(options, report)) {
    if (copy_) node.database = ledger::schema::database_in(copy_->path());
    node.reading = ledger::mode_for_reading(node.database);
    receipts_.emplace(node);
    ledger::Database stored(node.database, node.reading);
    ledger::schema::require_exact(stored);
    ledger::StoredLog log(stored);
    node.lineage = log.lineage();
    require_same_ledger(options, node.lineage);
    node.feed.publish(log.check_ends(log.checkpoint_under(node.lineage.key()), node.lineage).size());
  }

  [[nodiscard]] std::string_view name() const override { return "read_only"; }
  [[nodiscard]] Status status() const override { return {.trouble = damage_.reason(), .read_only = true}; }

  /// A transaction that is already in the log still gets its receipt, in case its sender missed the first
  /// reply.
  [[nodiscard]] std::vector<Outcome> submit(std::span<const ledger::Verified> transactions,
                                            const Caller& /*caller*/) override {
    std::vector<Outcome> outcomes;
    outcomes.reserve(transactions.size());
    for (const ledger::Verified& transaction : transactions) {
      std::optional<ledger::Receipt> held = receipts_->find(transaction);
      outcomes.push_back(held ? Outcome(std::move(*held)) : decline(read_only_problem()));
    }
    return outcomes;
  }

 private:
  const DamageAlarm& damage_;
  std::unique_ptr<ScratchFolder> copy_;
  std::optional<Receipts> receipts_;
};

}  // namespace node
