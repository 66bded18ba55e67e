// A whole node inside the test's process, on a disk that can fail.
#pragma once

#include <memory>
#include <span>

#include "ledger/format/entry.hpp"
#include "ledger/state/state_proof.hpp"
#include "node/core/limits.hpp"
#include "node/core/options.hpp"
#include "node/http/message.hpp"
#include "tests/faults/faulty_disk.hpp"
#include "tests/support/process.hpp"

namespace node {
class Node;
}

namespace faults {

using namespace ledger::vocabulary;
namespace limits = node::limits;
using Outcome = ledger::OrProblem<ledger::Receipt>;

/// A sequencer of a small board where games are cheap, unless `options` is changed.
class Machine {
 public:
  Machine();
  ~Machine();

  /// Gives the message of a failure that the node explains. Any other exception passes.
  [[nodiscard]] std::optional<std::string> try_start();
  /// Keeps its address from one start to the next. Throws if it cannot start.
  void start();
  void stop();
  /// The process dies, and what it wrote stays in the kernel's cache. Mends the disk.
  void kill();
  void cut_power(FaultyDisk::Unsynced unsynced, std::uint64_t seed);
  /// Both stop it. Its data folder is copied aside, or put back from that copy.
  void back_up();
  void put_back();
  [[nodiscard]] bool running() const { return node_ != nullptr; }

  /// These require it to be running.
  [[nodiscard]] const std::string& url() const;
  [[nodiscard]] const ledger::Genesis& genesis() const;
  [[nodiscard]] node::Response get(const std::string& path) const;
  [[nodiscard]] ledger::Checkpoint checkpoint() const;
  [[nodiscard]] std::optional<ledger::Seal> seal() const;
  /// Waits for the seal to cover the log, and for proofs under it. Throws if that never comes.
  void await_seal() const;
  /// As one batch.
  [[nodiscard]] std::vector<Outcome> submit(std::span<const ledger::SignedTransaction> transactions) const;
  [[nodiscard]] Outcome submit(const ledger::SignedTransaction& transaction) const;

 private:
  support::TempFolder folder_;
  support::TempFolder backup_;

 public:
  FaultyDisk disk{folder_.path()};
  /// The sealer writes when it likes, so its operations are counted apart.
  FaultyDisk seals_disk{folder_ / "data/seals"};
  /// It runs as a cluster member if these name an etcd, and as a replica if there is an `upstream`.
  node::MemberOptions options;
  std::string upstream;

 private:
  std::unique_ptr<node::Node> node_;
};

/// The message of an error that is meant for users, if the job ends in one.
[[nodiscard]] std::optional<std::string> failure_of(const std::function<void()>& job);

/// All that a ledger's nodes have ever told anyone.
class Promises {
 public:
  void note(const Outcome& outcome);
  /// Asks a running node for its checkpoint and its seal. Throws if the seal is smaller than it was there.
  void note(const Machine& machine);

  /// Fails the test unless the running node's folder passes an audit, extends every checkpoint, and holds
  /// every receipt.
  void expect_kept_by(const Machine& machine) const;

 private:
  std::vector<ledger::Receipt> receipts_;
  std::vector<ledger::Checkpoint> checkpoints_;
  std::map<const Machine*, std::uint64_t> sealed_;
};

}  // namespace faults
