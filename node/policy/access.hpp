#pragma once

#include <mutex>
#include <set>

#include "node/core/address_policy.hpp"
#include "node/core/options.hpp"

namespace node {

/// Who may write, according to `--allow` and `--deny`. This is not a consensus rule. Thread-safe.
class Access {
 public:
  /// Throws if a list cannot be read.
  explicit Access(const ServerOptions& options);

  /// Reads both lists again, and logs the result. If either cannot be read, both stay as they were.
  void reload();

  [[nodiscard]] Answer<void> admit(const Account& account, const IpAddress& address) const;

 private:
  struct List {
    std::set<Account> accounts;
    client::IpRanges ranges;
    std::size_t lines = 0;

    [[nodiscard]] static List load(const std::string& file);
    [[nodiscard]] bool matches(const Account& account, const IpAddress& address) const {
      return accounts.contains(account) || ranges.contains(address);
    }
  };

  void load();

  const std::optional<std::string> allow_file_;
  const std::optional<std::string> deny_file_;
  mutable std::mutex mutex_;
  List allowed_;
  List denied_;
};

}  // namespace node
