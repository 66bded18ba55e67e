#pragma once

// A client for the parts of etcd's JSON gateway that the cluster needs.

#include <optional>

#include "client/api/http.hpp"
#include "node/core/options.hpp"
#include "node/core/role.hpp"

namespace node {

/// For one thread at a time. Keys are relative to `--etcd-prefix`. A call tries each endpoint in turn with a
/// short time-out, so it may take effect more than once, even if it throws `NoAgreement`.
class Etcd {
 public:
  using Lease = std::uint64_t;

  struct Grant {
    Lease lease = 0;
    std::chrono::seconds lifetime;
  };

  /// One key, or with `end` the half-open range [key, end).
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

  /// The key must have this value. Without a value, the key must not exist.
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
  Etcd(const EtcdOptions& options, const std::stop_token& stop, std::chrono::milliseconds timeout = 600ms);

  [[nodiscard]] Reply run(const Txn& txn);

  /// etcd makes a lease last at least 1.5 election time-outs, even if less is requested.
  [[nodiscard]] Grant grant(std::chrono::seconds lifetime);
  /// False if the lease has ended.
  [[nodiscard]] bool renew(Lease lease);
  /// These try once, and ignore a failure.
  void revoke(Lease lease);
  void compact(std::uint64_t revision);

  /// Calls `put` with an empty list when the watch starts, and then with the values that are put in the
  /// range. It ends when `put` returns false, or when the endpoint fails or is silent for the time-out.
  void watch(const Range& range, const std::function<bool(std::vector<std::string> values)>& put);

 private:
  void try_once(const std::string& path, const Json& request);
  [[nodiscard]] Json call(const std::string& path, const Json& request);
  [[nodiscard]] Json to_json(const Range& range) const;
  [[nodiscard]] Json to_json(const Txn& txn) const;
  [[nodiscard]] std::string encode_key(const std::string& key) const;

  std::string prefix_;
  std::vector<client::Http> endpoints_;
  std::size_t current_ = 0;
};

}  // namespace node
