#pragma once

#include <functional>

#include "node/core/threads.hpp"
#include "node/core/upstream.hpp"
#include "node/core/worker.hpp"

namespace node {

/// Notices that the sequencer's process has ended, long before its lease expires: its port used to answer,
/// and now refuses connections. A sequencer that this member has never reached does not count as gone, or two
/// members that cannot reach each other would replace each other for ever. Thread-safe.
class SequencerMonitor {
 public:
  using Sequencer = std::shared_ptr<Upstream>;

  /// Both callbacks run on the monitor's thread. `current` returns a new object for each term, and null while
  /// no other member is the sequencer.
  SequencerMonitor(std::function<Sequencer()> current, std::function<void()> on_gone)
      : current_(std::move(current)), on_gone_(std::move(on_gone)) {
    worker_.start([this] {
      probe();
      return Worker::after(100ms);
    });
  }

  [[nodiscard]] bool is_gone(const Sequencer& sequencer) const {
    return sequencer && sequencer == gone_.get();
  }

 private:
  void probe() try {
    if (Sequencer sequencer = current_(); sequencer != watched_) {
      watched_ = std::move(sequencer);
      has_answered_ = false;
      http_.reset();
    }
    if (!watched_) return;
    if (!http_)
      http_.emplace(watched_->url(),
                    client::Http::Options{
                        .timeout = 1s, .stop = worker_.stop_token(), .proxy_use = client::ProxyUse::none});
    (void)http_->get("/healthz", limits::note_bytes);
    has_answered_ = true;
    gone_.set(nullptr);
  } catch (const client::NoReply& silence) {
    if (!has_answered_ || silence.cause != client::NoReply::Cause::no_connection) return;
    gone_.set(watched_);
    on_gone_();
  }

  std::function<Sequencer()> current_;
  std::function<void()> on_gone_;
  Sequencer watched_;
  std::optional<client::Http> http_;
  bool has_answered_ = false;

  SharedValue<Sequencer> gone_;
  Worker worker_{{.messages = {"cannot probe the sequencer", "probing the sequencer again"}}};
};

}  // namespace node
