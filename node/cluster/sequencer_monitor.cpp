#include "node/cluster/sequencer_monitor.hpp"

#include "node/core/waiting.hpp"

namespace node {
namespace {

constexpr std::chrono::milliseconds look_interval(100);

}  // namespace

SequencerMonitor::SequencerMonitor(std::function<Sequencer()> current, std::function<void()> on_gone)
    : current_(std::move(current)),
      on_gone_(std::move(on_gone)),
      thread_([this](const std::stop_token& stop) {
        while (pause_for(look_interval, stop)) {
          if (const Sequencer sequencer = current_()) watch(sequencer, stop);
        }
      }) {}

bool SequencerMonitor::is_gone(const Sequencer& sequencer) const {
  const std::lock_guard lock(mutex_);
  return sequencer && sequencer == gone_;
}

void SequencerMonitor::watch(const Sequencer& sequencer, const std::stop_token& stop) try {
  client::Http http(sequencer->url(),
                    {.timeout = std::chrono::seconds(1), .stop = stop, .way = client::Way::direct});
  bool has_answered = false;
  do {
    try {
      (void)http.get("/healthz", limits::note_bytes);
      has_answered = true;
      set_gone(nullptr);
    } catch (const client::NoReply& silence) {
      if (has_answered && silence.cause == client::NoReply::Cause::no_connection) set_gone(sequencer);
    }
  } while (pause_for(look_interval, stop) && current_() == sequencer);
} catch (const BadInput&) {
  return;  // What etcd holds is no URL, so its lease must run out.
}

void SequencerMonitor::set_gone(Sequencer sequencer) {
  const std::lock_guard lock(mutex_);
  gone_ = std::move(sequencer);
  if (gone_) on_gone_();
}

}  // namespace node
