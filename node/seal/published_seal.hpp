#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <span>

#include "ledger/store/balances.hpp"
#include "ledger/store/saved_state.hpp"
#include "node/core/damage.hpp"
#include "node/core/threads.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

using ledger::Seal;

/// The seal that a node serves, and the state that it covers. The seal is a file, which is durable before it
/// is served. The state is what the sealer has committed, and can be rebuilt by a replay. Reads are
/// thread-safe; only one thread at a time may write.
class PublishedSeal {
 public:
  PublishedSeal(const fs::path& data_folder, const ledger::Lineage& lineage);

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  /// Null until the first seal is published.
  [[nodiscard]] std::shared_ptr<const Seal> seal() const { return seal_.get(); }
  [[nodiscard]] std::uint64_t size() const;
  /// The time since a seal of this size was published, or since start-up if there is none.
  [[nodiscard]] std::chrono::seconds age() const;
  [[nodiscard]] std::optional<std::string> policy() const { return policy_.get(); }

  /// These are `unavailable` without a seal, and while its state is being replayed.
  [[nodiscard]] OrProblem<std::vector<ledger::StateProof>> prove(std::span<const ledger::Subject> subjects);
  [[nodiscard]] OrProblem<std::vector<ledger::Balances::Line>> balances(const Account& account,
                                                                        ledger::Indexes::Window window,
                                                                        bool newest_first);

  /// Requires `state` to be at the seal, which is no smaller than the last.
  void publish(const Seal& seal, ledger::SavedState& state);
  /// Replaces the seal with a copy that has other signatures.
  void amend(const Seal& seal);
  void set_policy(const std::optional<std::string>& text);

  /// Whether the seal's state is open for reads. Throws the `DamagedStore` that a read has met, if any.
  [[nodiscard]] bool has_state() const;
  /// Closes the state's file.
  void drop_state();

 private:
  template <typename Read>
  auto read_state(const Read& read) -> OrProblem<decltype(read(std::declval<ledger::StateTree&>()))>;
  void set_seal(const Seal& seal);

  fs::path folder_;

  SharedValue<std::shared_ptr<const Seal>> seal_;
  std::atomic<fs::file_time_type> since_ = fs::file_time_type::clock::now();
  SharedValue<std::optional<std::string>> policy_;

  /// Held across a commit, so that a read never has the state of one seal and the text of another.
  mutable std::mutex state_mutex_;
  std::condition_variable state_opened_;
  std::optional<ledger::Database> reader_;
  std::optional<ledger::StateTree::Top> top_;
  std::optional<DamagedStore> damage_;
  /// After a start, reads wait a moment for the sealer to open the state.
  Clock::time_point startup_deadline_;
};

}  // namespace node
