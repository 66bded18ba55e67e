#pragma once

#include "ledger/audit/audit.hpp"
#include "ledger/audit/replay_folder.hpp"
#include "ledger/replay/opening.hpp"
#include "ledger/store/tables.hpp"

namespace ledger {

/// Verifies one log incrementally, for an audit or a validator. Each successful call saves its progress, and
/// the next call continues from there.
class Auditor final : private ReplayTarget {
 public:
  /// `tables`, if given, is an empty store to fill with the tables that a node would derive from the log.
  Auditor(LogSource& source, AuditOptions options, Database* tables = nullptr)
      : source_(source),
        options_(std::move(options)),
        saved_(options_.state, options_.notice),
        times_(options_.notice),
        table_database_(tables) {}

  /// Verifies up to the source's current checkpoint, including the source's seal.
  [[nodiscard]] AuditResult advance();

  /// Verifies up to a seal. Requires the seal to be signed by the key, and to be no smaller than `seen()`.
  [[nodiscard]] AuditResult advance_to(const Seal& seal);
  void set_since(std::optional<std::string> checkpoint) { options_.since = std::move(checkpoint); }
  /// The latest checkpoint that was verified. Requires a key in the options.
  [[nodiscard]] Checkpoint seen() { return saved_.seen(options_.key.value()); }

 private:
  /// What one run verifies: the log up to `end`, and perhaps a seal.
  struct Plan {
    OpenedLog log;
    Checkpoint end;
    std::optional<Seal> seal;
  };

  [[nodiscard]] const contract::StateView& state() override { return saved_.state().state(); }
  [[nodiscard]] const Lineage& lineage() override { return saved_.state().lineage(); }

  void accept(Accepted entry) override {
    times_.add(entry.index, entry.time_ms);
    saved_.state().absorb(tables_ ? entry.changes.diff : std::move(entry.changes.diff));
    if (tables_) tables_->accept(std::move(entry));
  }

  void accept(const Succession& succession) override {
    saved_.state().absorb(succession);
    if (tables_) tables_->accept(succession);
  }

  /// Rolls back if `attempt` fails. If the saved state is damaged, deletes it and tries once more.
  AuditResult with_repair(const std::function<AuditResult()>& attempt);
  OrError<OpenedLog> open();
  std::optional<Seal> seal_to_check(const std::optional<std::string>& seal, const OpenedLog& log);
  AuditResult run(const Plan& plan);
  std::optional<Finding> first_finding(const Plan& plan, TileTree& tree);
  std::optional<Finding> divergence_from_saved(const OpenedLog& log, TileTree& tree);
  std::optional<Finding> rollback_or_fork(const Plan& plan, TileTree& tree);
  std::optional<Finding> divergence_from_since(const OpenedLog& log, TileTree& tree, bool replayed_all);
  std::optional<Finding> replay_and_check_seal(const Plan& plan, TileTree& tree);
  void restore_times(TileTree& tree);
  Replayed replay_to(std::uint64_t end, const OpenedLog& log, TileTree& tree);

  LogSource& source_;
  AuditOptions options_;
  ReplayFolder saved_;
  TimeCheck times_;
  Database* table_database_;
  std::optional<Tables> tables_;
  std::uint64_t replayed_ = 0;
  std::optional<std::uint64_t> sealed_;
};

}  // namespace ledger
