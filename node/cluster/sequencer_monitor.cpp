#include "node/cluster/sequencer_monitor.hpp"

namespace node {

SequencerMonitor::SequencerMonitor(std::function<Sequencer()> current, std::function<void()> on_gone)
    : current_(std::move(current)), on_gone_(std::move(on_gone)) {
  worker_.start([this] {
    probe();
    return Worker::after(100ms);
  });
}

bool SequencerMonitor::is_gone(const Sequencer& sequencer) const {
  return sequencer && sequencer == gone_.get();
}

void SequencerMonitor::probe() try {
  if (Sequencer sequencer = current_(); sequencer != watched_) {
    watched_ = std::move(sequencer);
    has_answered_ = false;
    http_.reset();
  }
  if (!watched_) return;
  if (!http_)
    http_.emplace(
        watched_->url(),
        client::Http::Options{.timeout = 1s, .stop = worker_.stop_token(), .way = client::Way::direct});
  (void)http_->get("/healthz", limits::note_bytes);
  has_answered_ = true;
  gone_.set(nullptr);
} catch (const client::NoReply& silence) {
  if (!has_answered_ || silence.cause != client::NoReply::Cause::no_connection) return;
  gone_.set(watched_);
  on_gone_();
}

}  // namespace node
