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
  /// Any thread may ask for the next.
  ledger::Call (*call)() = [] { return ledger::Call(contract::Evolve{}); };
};

struct Written {
  Timings timings;
  /// Of those found in the ledger afterwards.
  double transactions_per_second;
};

struct Cost {
  double seconds = 0;
  double peak_mb = 0;
};

[[nodiscard]] double peak_mb_of(pid_t process);

/// A ledger under measurement: real nodes with default flags, and the players who write to them.
class Subject {
 public:
  /// A single node.
  explicit Subject(const support::Launch& launch = {}, const std::vector<std::string>& flags = {});
  /// Three members.
  Subject(const std::string& etcd_urls, const support::Launch& launch);

  [[nodiscard]] support::Node& node() { return nodes_.front(); }
  [[nodiscard]] std::uint64_t size() { return node().checkpoint().size; }
  [[nodiscard]] const ledger::Account& first_player() const { return players_.front().account(); }

  /// Signs everything first, then sends it. Throws unless all of it is in the ledger afterwards.
  Written write(const Workload& workload);
  /// With single evolves: half from one account, and the rest from fifty.
  void fill(std::size_t transactions);
  /// Waits for the seal and the scores to catch up, which would slow whatever is measured next.
  void settle();
  /// `lifeledger` with these words and the ledger's key.
  [[nodiscard]] std::vector<std::string> command(std::vector<std::string> words);
  /// Runs that to its end. Throws unless it succeeds.
  Cost run(const std::vector<std::string>& words);
  /// Of the node's URL or data folder.
  Cost audit(const std::string& source) { return run({"audit", source}); }

  /// Has `lifeledgerd` make a scratch folder with these flags and the ledger's key.
  Cost fill_folder(const std::vector<std::string>& flags);
  /// From the start of a new replica until it serves the last entry.
  Cost catch_up();

 private:
  static Cost cost_of(const std::vector<std::string>& arguments);

  support::Launch launch_;
  support::TempFolder folder_;
  std::list<support::Node> nodes_;
  std::vector<support::Player> players_;
};

}  // namespace bench
