#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <span>

#include "ledger/store/balances.hpp"
#include "ledger/store/kept_state.hpp"
#include "node/core/damage.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

using ledger::Seal;

/// The seal that a node shows, and the state under it. The seal is a file, which is durable before it is
/// shown; the state is what the sealer has committed, and can be replayed again. Reads are thread-safe, and
/// the rest is for one thread at a time.
class PublishedSeal {
 public:
  PublishedSeal(const std::filesystem::path& data_folder, const ledger::Lineage& lineage);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// Null before the first.
  [[nodiscard]] std::shared_ptr<const Seal> seal() const;
  [[nodiscard]] std::uint64_t size() const;
  /// Since this size was published, or since the start if none is.
  [[nodiscard]] std::chrono::seconds age() const;
  [[nodiscard]] std::optional<std::string> policy() const;

  /// These are `unavailable` without a seal, and while its state is being replayed.
  [[nodiscard]] Answer<std::vector<ledger::StateProof>> prove(std::span<const ledger::Subject> subjects);
  [[nodiscard]] Answer<std::vector<ledger::Balances::Line>> balances(const Account& account,
                                                                     ledger::Indexes::Window window,
                                                                     bool newest_first);

  /// Requires `state` to be at the seal, which is no smaller than the last.
  void publish(const Seal& seal, ledger::KeptState& state);
  /// The same seal, with other signatures.
  void amend(const Seal& seal);
  void set_policy(const std::optional<std::string>& text);

  /// Whether reads have the seal's state. Throws the `DamagedStore` that one of them has met, if any.
  [[nodiscard]] bool has_state() const;
  /// Lets go of the state's file.
  void drop_state();

 private:
  template <typename Read>
  auto read_state(const Read& read) -> Answer<decltype(read(std::declval<ledger::StateTree&>()))>;
  void set_seal(const Seal& seal);

  std::filesystem::path folder_;

  mutable std::mutex mutex_;
  std::shared_ptr<const Seal> seal_;
  std::filesystem::file_time_type since_ = std::filesystem::file_time_type::clock::now();
  std::optional<std::string> policy_;

  /// Held across a commit, so that a read never has the state of one seal and the text of another.
  mutable std::mutex state_mutex_;
  std::condition_variable state_opened_;
  std::optional<ledger::Database> reader_;
  std::optional<ledger::StateTree::Top> top_;
  std::optional<DamagedStore> damage_;
  /// After a start, reads wait a moment for the sealer to open the state.
  std::chrono::steady_clock::time_point startup_deadline_;
};

}  // namespace node
