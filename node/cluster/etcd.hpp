#pragma once

// As much of etcd's JSON gateway as the cluster needs.

#include <optional>

#include "client/api/http.hpp"
#include "node/core/options.hpp"
#include "node/write/ordering.hpp"

namespace node {

/// For one thread at a time. Keys are relative to `--etcd-prefix`. A call tries each endpoint in turn with a
/// short time-out, so it may take effect more than once, and may have when it throws `NoAgreement`.
class Etcd {
 public:
  using Lease = std::uint64_t;

  struct Grant {
    Lease lease = 0;
    std::chrono::seconds lifetime;
  };

  /// One key, or with `end` those from `key` up to before it.
  struct Range {
    std::string key;
    std::string end;
    /// 0 is no limit.
    std::size_t limit = 0;
  };
  struct Pair {
    std::string key;
    std::string value;
    Lease lease = 0;
  };
  using Pairs = std::vector<Pair>;

  /// That a key has this value, or without one that it does not exist.
  struct Condition {
    std::string key;
    std::optional<std::string> value;
  };

  /// Atomic. It writes only if every condition holds, and then reads either way.
  struct Txn {
    std::vector<Condition> conditions;
    Pairs puts;
    std::vector<Range> deletions;
    std::vector<Range> reads;
  };
  struct Reply {
    bool succeeded = false;
    std::uint64_t revision = 0;
    /// One list for each read, in key order.
    std::vector<Pairs> found;

    [[nodiscard]] std::optional<std::string> value(std::size_t read) const {
      return found.at(read).empty() ? std::nullopt : std::optional(found.at(read).front().value);
    }
  };

  /// Throws `BadInput` for a bad URL or certificate file. Connects to nothing yet.
  Etcd(const EtcdOptions& options, const std::stop_token& stop,
       std::chrono::milliseconds timeout = std::chrono::milliseconds(600));

  [[nodiscard]] Reply run(const Txn& txn);

  /// Whatever is asked, a lease lasts at least one and a half of etcd's election time-outs.
  [[nodiscard]] Grant grant(std::chrono::seconds lifetime);
  /// False if the lease has ended.
  [[nodiscard]] bool renew(Lease lease);
  /// These ask once, and do not mind a failure.
  void revoke(Lease lease);
  void compact(std::uint64_t revision);

  /// Gives the values that are put in the range, as they come, and none once it has begun. It ends when `put`
  /// returns false, or the endpoint fails or is silent for the time-out.
  void watch(const Range& range, const std::function<bool(std::vector<std::string> values)>& put);

 private:
  /// One attempt, whose failure does no harm.
  void offer(const std::string& path, const Json& request);
  [[nodiscard]] std::size_t full_round() const { return std::max<std::size_t>(endpoints_.size(), 3); }
  [[nodiscard]] Json call(const std::string& path, const Json& request, std::size_t attempts);
  [[nodiscard]] Json to_json(const Range& range) const;
  [[nodiscard]] Json to_json(const Txn& txn) const;
  [[nodiscard]] std::string encode_key(const std::string& key) const;

  std::string prefix_;
  std::vector<client::Http> endpoints_;
  std::size_t current_ = 0;
};

}  // namespace node
