#pragma once

#include <list>

#include "tests/bench/ledger/load.hpp"
#include "tests/support/node.hpp"
#include "tests/support/player.hpp"

namespace bench {

/// Each connection is one player.
struct Workload {
  std::size_t connections;
  std::size_t requests_each;
  std::size_t transactions_per_request = 1;
  std::size_t calls_per_transaction = 1;
  /// Makes the next call. It must be thread-safe.
  ledger::Call (*call)() = [] { return ledger::Call(contract::Evolve{}); };
};

inline constexpr Workload singles{.connections = 64, .requests_each = 500};
inline constexpr Workload batches{.connections = 16, .requests_each = 40, .transactions_per_request = 100};

struct Written {
  Timings timings;
  /// Counts only transactions that were found in the ledger afterwards.
  double transactions_per_second;
};

struct Cost {
  double seconds = 0;
  double peak_mb = 0;
};

[[nodiscard]] double peak_mb_of(pid_t process);
/// The CPU time that it has used, in hundredths of a second.
[[nodiscard]] std::uint64_t cpu_ticks_of(pid_t process);

/// A ledger under measurement: real nodes with default flags, and the players who write to them.
class Subject {
 public:
  /// A single node.
  explicit Subject(const support::Launch& launch = {}, const std::vector<std::string>& flags = {});
  /// A cluster of three members.
  explicit Subject(const std::string& etcd_urls);

  [[nodiscard]] support::Node& node() { return nodes_.front(); }
  [[nodiscard]] std::uint64_t size() { return node().checkpoint().size; }
  [[nodiscard]] const ledger::Account& first_player() const { return players_.front().account(); }

  /// Signs everything first, then sends it. Throws unless all of it is in the ledger afterwards.
  Written write(const Workload& workload);
  /// Fills the ledger with single evolves: half from one account, and the rest from fifty others.
  void fill(std::size_t transactions);
  /// Waits until sealing and scoring have caught up, so that they do not slow the next measurement.
  void settle();
  /// The `lifeledger` command line with these arguments and the ledger's key.
  [[nodiscard]] std::vector<std::string> command(std::vector<std::string> words);
  /// Runs that command to its end. Throws unless it succeeds.
  Cost run(const std::vector<std::string>& words);
  /// `source` is the node's URL or its data folder.
  Cost audit(const std::string& source) { return run({"audit", source}); }

  /// Has `lifeledgerd` make a scratch folder with these flags and the ledger's key.
  Cost fill_folder(const std::vector<std::string>& flags);
  /// Measures a new replica from its start until it serves the last entry.
  Cost catch_up();

 private:
  static Cost cost_of(const std::vector<std::string>& arguments);

  support::TempFolder folder_;
  std::list<support::Node> nodes_;
  std::vector<support::Player> players_;
};

}  // namespace bench
