#include "node/replica/replica.hpp"

#include <fmt/core.h>

#include "client/api/remote_log.hpp"
#include "node/core/logging.hpp"
#include "node/replica/evidence.hpp"
#include "node/replica/spool.hpp"

namespace node {

using namespace std::chrono_literals;

Replica::Replica(const Options& options, Feed& feed, Metrics& metrics, DamageAlarm& damage, DiskReserve& disk,
                 const std::stop_token& stopping)
    : folder_(options.data),
      feed_(feed),
      metrics_(metrics),
      damage_(damage),
      disk_(disk),
      follower_(folder_, given_key(options)),
      upstream_(std::make_shared<Upstream>(*options.follow, client::Way::by_any_proxy)),
      abandon_writes_(stopping, [this] { upstream_->abandon(); }),
      receipts_(options.database(), feed),
      pace_(upstream_->url()),
      stopped_(recorded_misbehaviour(folder_)) {
  feed_.publish(follower_.checkpoint().size);
  if (stopped_) return;
  listener_ = std::jthread([this](const std::stop_token& stop) { listen(stop); });
  follower_thread_ = std::jthread([this](const std::stop_token& stop) { stop_because(follow(stop)); });
}

void Replica::stop_for(const ledger::Finding& finding) {
  Misbehaviour misbehaviour{finding.verdict, finding.detail};
  if (finding.evidence) misbehaviour.evidence_files[finding.evidence->file_name()] = finding.evidence->text();
  stop_because(record_misbehaviour(folder_, misbehaviour));
  follower_thread_.request_stop();
}

void Replica::stop_because(std::optional<std::string> reason) {
  listener_.request_stop();
  const std::lock_guard lock(mutex_);
  if (!stopped_) stopped_ = std::move(reason);
}

void Replica::set_disk_trouble(std::optional<std::string> trouble) {
  const std::lock_guard lock(mutex_);
  disk_trouble_ = std::move(trouble);
}

Role::Status Replica::status() const {
  const std::uint64_t held = feed_.size();
  const std::optional<std::string> damage = damage_.reason();
  const std::lock_guard lock(mutex_);
  return {.trouble = stopped_ ? stopped_
                     : damage ? damage
                              : disk_trouble_,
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
    return {transactions.size(), decline({RequestError::unavailable, *stopped + "; it takes no writes"})};
  if (caller.forwards == 0)
    return all_unavailable(transactions.size(), "the write was forwarded too often, perhaps in a circle");
  std::vector<Outcome> replies = upstream_->send(transactions, caller.with_forwards(caller.forwards - 1));
  news_.notify();
  return receipts_.confirm(transactions, std::move(replies));
}

std::optional<std::string> Replica::follow(const std::stop_token& stop) {
  client::Http http(upstream_->url(), {.timeout = 5s, .stop = stop});
  client::RemoteLog log(http);
  Spool spool(log, folder_);
  const auto progress = [&](std::uint64_t /*done*/, std::uint64_t total) {
    if (stop.stop_requested()) throw Interrupted();
    upstream_size_ = total;
    disk_.require_space();
  };

  for (std::string last_failure; !stop.stop_requested() && !damage_.reason();) {
    try {
      const auto started = std::chrono::steady_clock::now();
      if (const Followed followed = spool.feed(follower_, progress); !followed)
        return record_misbehaviour(folder_, followed.error());
      if (const std::uint64_t added = follower_.checkpoint().size - feed_.size(); added > 0) {
        metrics_.count_commit(added, std::chrono::steady_clock::now() - started);
        pace_.refresh();
      }
      feed_.publish(follower_.checkpoint().size);
      disk_.require_space();
      set_disk_trouble(std::nullopt);
      if (!std::exchange(last_failure, "").empty()) logging::info("following again");
      // However much news there is, leave the upstream a breath between questions.
      pause_for(2ms, stop);
      news_.sleep(1s, stop);
    } catch (const DamagedStore& damage) {
      damage_.raise(damage);
    } catch (const ledger::NewerFormat& error) {
      std::string reason = fmt::format("this replica stopped following: {}", error.what());
      logging::error(reason);
      return reason;
    } catch (const std::exception& error) {
      if (dynamic_cast<const DiskError*>(&error) != nullptr)
        set_disk_trouble(fmt::format("this replica cannot store new entries: {}", error.what()));
      if (!stop.stop_requested() && std::exchange(last_failure, error.what()) != error.what())
        logging::warn("cannot follow for now, and will keep trying: " + last_failure);
      pause_for(500ms, stop);
    }
  }
  return std::nullopt;
}

/// Nothing in the event stream is believed or even read: it only says when to ask.
void Replica::listen(const std::stop_token& stop) {
  client::Http http(upstream_->url(), {.timeout = 15s, .stop = stop});
  const auto ring = [this](std::string_view /*piece*/) {
    news_.notify();
    return true;
  };
  const auto offered = [&] {
    try {
      return http.stream("/v1/events", ring) == 200;
    } catch (const IoError&) {
      return true;  // It may be, once the upstream is back.
    }
  };
  while (pause_for(offered() ? 1s : 30s, stop)) {
  }
}

}  // namespace node
