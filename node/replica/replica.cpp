#include "node/replica/replica.hpp"

#include <fmt/core.h>

#include "client/api/remote_log.hpp"
#include "node/core/logging.hpp"
#include "node/replica/evidence.hpp"
#include "node/replica/spool.hpp"

namespace node {

Replica::Replica(const ReplicaOptions& options, Feed& feed, Metrics& metrics, DamageAlarm& damage,
                 DiskReserve& disk, const std::stop_token& stopping)
    : folder_(options.data),
      feed_(feed),
      metrics_(metrics),
      damage_(damage),
      disk_(disk),
      follower_(folder_, options.key),
      upstream_(std::make_shared<Upstream>(options.upstream, client::Way::by_any_proxy)),
      abandon_writes_(stopping, [this] { upstream_->abandon(); }),
      receipts_(options.database(), feed),
      pace_(upstream_->url()),
      stopped_(recorded_misbehaviour(folder_)),
      listening_({.messages = {"cannot read the upstream's events", "reading the upstream's events again"}}),
      following_(
          {.messages = {"cannot follow for now, and will keep trying", "following again", logging::warn},
           .wakeup = &log_grew_,
           .least_delay = 2ms}) {
  feed_.publish(follower_.checkpoint().size);
  if (stopped_) return;
  client::Http events(upstream_->url(), {.timeout = 15s, .stop = listening_.stop_token()});
  listening_.start([this, http = std::move(events)]() mutable { return listen(http); });
  client::Http tiles(upstream_->url(), {.timeout = 5s, .stop = following_.stop_token()});
  following_.start([this, http = std::move(tiles)]() mutable { return follow(http); });
}

void Replica::stop_for(const ledger::Finding& finding) {
  Misbehaviour misbehaviour{finding.verdict, finding.detail};
  if (finding.evidence) misbehaviour.evidence_files[finding.evidence->file_name()] = finding.evidence->text();
  stop_following(record_misbehaviour(folder_, misbehaviour));
}

Worker::Next Replica::stop_following(std::optional<std::string> reason) {
  listening_.request_stop();
  following_.request_stop();
  const std::lock_guard lock(mutex_);
  if (!stopped_) stopped_ = std::move(reason);
  return Worker::finished();
}

Role::Status Replica::status() const {
  const std::uint64_t held = feed_.size();
  const std::optional<std::string> damage = damage_.reason();
  const std::lock_guard lock(mutex_);
  return {.trouble = stopped_ ? stopped_
                     : damage ? damage
                              : disk_trouble_.get(),
          .lag_entries = std::max(upstream_size_.load(), held) - held,
          .pace_ms = pace_.interval_ms(),
          .pace_wait_ms = pace_.wait_ms()};
}

std::vector<std::string> Replica::name_sources() const {
  if (status().trouble) return {};
  return {upstream_->url()};
}

std::vector<Outcome> Replica::submit(std::span<const ledger::Verified> transactions, const Caller& caller) {
  if (const auto stopped = status().trouble)
    return {transactions.size(), decline(unavailable(*stopped + "; it takes no writes"))};
  if (caller.forwards == 0)
    return all_unavailable(transactions.size(), "the write was forwarded too often, perhaps in a loop");
  std::vector<Outcome> replies = upstream_->send(transactions, caller.with_forwards(caller.forwards - 1));
  log_grew_.notify();
  return receipts_.confirm(transactions, std::move(replies));
}

Worker::Next Replica::follow(client::Http& http) try {
  if (damage_.reason()) return stop_following(std::nullopt);
  const auto progress = [&](std::uint64_t /*done*/, std::uint64_t total) {
    if (following_.stop_token().stop_requested()) throw Interrupted();
    upstream_size_ = total;
    disk_.require_space();
  };
  const auto started = Clock::now();
  client::RemoteLog log(http);
  if (const Followed followed = Spool(log, folder_).feed(follower_, progress); !followed)
    return stop_following(record_misbehaviour(folder_, followed.error()));
  if (const std::uint64_t added = follower_.checkpoint().size - feed_.size(); added > 0) {
    metrics_.count_commit(added, Clock::now() - started);
    pace_.refresh();
  }
  feed_.publish(follower_.checkpoint().size);
  disk_.require_space();
  disk_trouble_.set(std::nullopt);
  return Worker::after(1s);
} catch (const DamagedStore& damage) {
  damage_.raise(damage);
  return stop_following(std::nullopt);
} catch (const ledger::NewerFormat& error) {
  const std::string reason = fmt::format("this replica stopped following: {}", error.what());
  logging::error(reason);
  return stop_following(reason);
} catch (const DiskError& error) {
  disk_trouble_.set(fmt::format("this replica cannot store new entries: {}", error.what()));
  throw;
}

// The event stream only says when to fetch the log. Its content is not trusted, or even read.
Worker::Next Replica::listen(client::Http& http) try {
  const int status = http.stream("/v1/events", [this](std::string_view /*piece*/) {
    log_grew_.notify();
    return true;
  });
  return Worker::after(status == 200 ? 1s : 30s);
} catch (const IoError&) {
  return Worker::idle(1s);  // `follow` already reports an upstream that cannot be reached.
}

}  // namespace node
