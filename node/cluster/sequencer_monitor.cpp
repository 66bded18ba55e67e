#include "node/cluster/sequencer_monitor.hpp"

namespace node {

SequencerMonitor::SequencerMonitor(std::function<Sequencer()> current, std::function<void()> on_gone)
    : current_(std::move(current)), on_gone_(std::move(on_gone)) {
  worker_.start([this] {
    probe();
    return Worker::after(std::chrono::milliseconds(100));
  });
}

bool SequencerMonitor::is_gone(const Sequencer& sequencer) const {
  const std::lock_guard lock(mutex_);
  return sequencer && sequencer == gone_;
}

void SequencerMonitor::probe() try {
  if (Sequencer sequencer = current_(); sequencer != watched_) {
    watched_ = std::move(sequencer);
    has_answered_ = false;
    http_.reset();
  }
  if (!watched_) return;
  if (!http_)
    http_.emplace(watched_->url(), client::Http::Options{.timeout = std::chrono::seconds(1),
                                                         .stop = worker_.stop_token(),
                                                         .way = client::Way::direct});
  (void)http_->get("/healthz", limits::note_bytes);
  has_answered_ = true;
  set_gone(nullptr);
} catch (const client::NoReply& silence) {
  if (has_answered_ && silence.cause == client::NoReply::Cause::no_connection) set_gone(watched_);
}

void SequencerMonitor::set_gone(Sequencer sequencer) {
  const std::lock_guard lock(mutex_);
  gone_ = std::move(sequencer);
  if (gone_) on_gone_();
}

}  // namespace node
