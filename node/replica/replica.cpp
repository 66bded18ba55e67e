#include "node/replica/replica.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <nlohmann/json.hpp>
#include <string>

#include "client/api/http.hpp"
#include "client/api/remote_log.hpp"
#include "client/api/replies.hpp"
#include "node/core/logging.hpp"
#include "node/core/role.hpp"
#include "node/core/threads.hpp"
#include "node/core/upstream.hpp"
#include "node/core/worker.hpp"
#include "node/folder/follower.hpp"
#include "node/replica/evidence.hpp"
#include "node/replica/spool.hpp"
#include "node/write/receipt_lookup.hpp"

namespace node {
namespace {

/// The pace that a replica's upstream reports, polled in the background. Thread-safe.
class UpstreamPace {
 public:
  explicit UpstreamPace(const std::string& url)
      : worker_({.messages = {"cannot read the upstream's pace", "reading the upstream's pace again"},
                 .wakeup = &stale_,
                 .least_delay = 50ms}) {
    client::Http http(url, {.timeout = 5s, .stop = worker_.stop_token()});
    worker_.start([this, http = std::move(http)]() mutable { return step(http); });
  }

  [[nodiscard]] std::uint64_t interval_ms() const { return interval_ms_; }

  [[nodiscard]] std::uint64_t wait_ms() const {
    const std::uint64_t now = now_ms();
    return std::max(next_turn_ms_.load(), now) - now;
  }

  /// Call it when the log has grown, since a turn may have been taken.
  void refresh() {
    if (interval_ms_ > 0) stale_.notify();
  }

 private:
  Worker::Next step(client::Http& http) try {
    const client::Http::Reply reply = http.get("/v1/ledger", limits::note_bytes);
    if (reply.status == 404) return Worker::after(30s);  // A static copy has no such route.
    const Json ledger = ledger::parse_json(reply.body).value_or(Json());
    next_turn_ms_ = now_ms() + client::number_of(ledger, "pace_wait_ms");
    interval_ms_ = client::number_of(ledger, "pace_ms");
    return Worker::after(2s);
  } catch (const IoError&) {
    return Worker::idle(2s);  // The replica already reports an upstream that cannot be reached.
  }

  std::atomic<std::uint64_t> interval_ms_ = 0;
  /// By this node's clock.
  std::atomic<std::uint64_t> next_turn_ms_ = 0;
  Wakeup stale_;
  Worker worker_;
};

class Replica final : public Role {
 public:
  Replica(Context& context, const ReplicaOptions& options, const std::stop_token& stopping)
      : folder_(options.data),
        context_(context),
        follower_(folder_, options.key),
        upstream_(std::make_shared<Upstream>(options.upstream, client::ProxyUse::from_environment)),
        abandon_writes_(stopping, [this] { upstream_->abandon(); }),
        receipts_(context),
        pace_(upstream_->url()),
        stopped_(recorded_misbehaviour(folder_)),
        listening_(
            {.messages = {"cannot read the upstream's events", "reading the upstream's events again"}}),
        following_(
            {.messages = {"cannot follow for now, and will keep trying", "following again", logging::warn},
             .wakeup = &log_grew_,
             .least_delay = 2ms}) {
    context_.feed.publish(follower_.checkpoint().size);
    if (stopped_) return;
    client::Http events(upstream_->url(), {.timeout = 15s, .stop = listening_.stop_token()});
    listening_.start([this, http = std::move(events)]() mutable { return listen(http); });
    client::Http tiles(upstream_->url(), {.timeout = 5s, .stop = following_.stop_token()});
    following_.start([this, http = std::move(tiles)]() mutable { return follow(http); });
  }

  [[nodiscard]] std::string_view name() const override { return "replica"; }

  [[nodiscard]] Status status() const override {
    const std::uint64_t held = context_.feed.size();
    const std::optional<std::string> damage = context_.damage.reason();
    const std::lock_guard lock(mutex_);
    return {.trouble = stopped_ ? stopped_
                       : damage ? damage
                                : disk_trouble_.get(),
            .lag_entries = std::max(upstream_size_.load(), held) - held,
            .pace_ms = pace_.interval_ms(),
            .pace_wait_ms = pace_.wait_ms()};
  }

  [[nodiscard]] std::shared_ptr<Upstream> upstream() const override { return upstream_; }

  [[nodiscard]] std::vector<std::string> name_sources() const override {
    if (status().trouble) return {};
    return {upstream_->url()};
  }

  [[nodiscard]] std::vector<ReceiptOrProblem> submit(std::span<const ledger::Verified> transactions,
                                                     const ForwardedClient& caller) override {
    if (const auto stopped = status().trouble)
      return {transactions.size(), fail_with(unavailable(*stopped + "; it takes no writes"))};
    if (caller.forwards == 0)
      return all_unavailable(transactions.size(), "the write was forwarded too often, perhaps in a loop");
    std::vector<ReceiptOrProblem> replies =
        upstream_->send(transactions, caller.with_forwards(caller.forwards - 1));
    log_grew_.notify();
    return receipts_.confirm(transactions, std::move(replies));
  }

  bool blame_upstream(const ledger::Finding& finding) override {
    Misbehaviour misbehaviour{finding.verdict, finding.detail};
    if (finding.evidence)
      misbehaviour.evidence_files[finding.evidence->file_name()] = finding.evidence->text();
    stop_following(record_misbehaviour(folder_, misbehaviour));
    return true;
  }

 private:
  Worker::Next follow(client::Http& http) try {
    if (context_.damage.reason()) return stop_following(std::nullopt);
    const auto progress = [&](std::uint64_t /*done*/, std::uint64_t total) {
      if (following_.stop_token().stop_requested()) throw Interrupted();
      upstream_size_ = total;
      context_.disk.require_space();
    };
    const auto started = Clock::now();
    client::RemoteLog log(http);
    if (const Followed followed = Spool(log, folder_).feed(follower_, progress); !followed)
      return stop_following(record_misbehaviour(folder_, followed.error()));
    if (const std::uint64_t added = follower_.checkpoint().size - context_.feed.size(); added > 0) {
      context_.metrics.count_commit(added, Clock::now() - started);
      pace_.refresh();
    }
    context_.feed.publish(follower_.checkpoint().size);
    context_.disk.require_space();
    disk_trouble_.set(std::nullopt);
    return Worker::after(1s);
  } catch (const DamagedStore& damage) {
    context_.damage.raise(damage);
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
  Worker::Next listen(client::Http& http) try {
    const int status = http.stream("/v1/events", [this](std::string_view /*piece*/) {
      log_grew_.notify();
      return true;
    });
    return Worker::after(status == 200 ? 1s : 30s);
  } catch (const IoError&) {
    return Worker::idle(1s);  // `follow` already reports an upstream that cannot be reached.
  }

  /// Ends both workers for good. There is no reason if the damage alarm gives one.
  Worker::Next stop_following(std::optional<std::string> reason) {
    listening_.request_stop();
    following_.request_stop();
    const std::lock_guard lock(mutex_);
    if (!stopped_) stopped_ = std::move(reason);
    return Worker::finished();
  }

  fs::path folder_;
  Context& context_;
  Follower follower_;
  std::shared_ptr<Upstream> upstream_;
  std::stop_callback<std::function<void()>> abandon_writes_;
  ReceiptLookup receipts_;
  UpstreamPace pace_;
  Wakeup log_grew_;
  std::atomic<std::uint64_t> upstream_size_ = 0;

  mutable std::mutex mutex_;
  std::optional<std::string> stopped_;
  SharedValue<std::optional<std::string>> disk_trouble_;
  Worker listening_;
  Worker following_;
};

}  // namespace

std::unique_ptr<Role> make_replica(Context& context, const ReplicaOptions& options,
                                   const std::stop_token& stopping) {
  return std::make_unique<Replica>(context, options, stopping);
}

}  // namespace node
