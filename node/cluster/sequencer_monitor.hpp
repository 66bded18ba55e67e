#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "node/core/upstream.hpp"

namespace node {

/// Notices that the sequencer's process has ended, well before its lease does: its port, which had answered,
/// refuses. One that this member has never reached is left alone, or two members that cannot reach each other
/// would depose each other for ever. Thread-safe.
class SequencerMonitor {
 public:
  using Sequencer = std::shared_ptr<Upstream>;

  /// Both run on its own thread. `current` gives a new object for each term, and none while no other member
  /// leads.
  SequencerMonitor(std::function<Sequencer()> current, std::function<void()> on_gone);

  [[nodiscard]] bool is_gone(const Sequencer& sequencer) const;

 private:
  void watch(const Sequencer& sequencer, const std::stop_token& stop);
  void set_gone(Sequencer sequencer);

  std::function<Sequencer()> current_;
  std::function<void()> on_gone_;
  mutable std::mutex mutex_;
  Sequencer gone_;
  std::jthread thread_;
};

}  // namespace node
