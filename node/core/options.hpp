#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ledger/console/command.hpp"
#include "ledger/log/checkpoint.hpp"
#include "ledger/store/schema.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

struct Options {
  std::string data;
  std::string listen = "127.0.0.1:8620";
  std::optional<std::string> log_key;
  std::optional<std::string> guard_folder;
  /// Where the second guard is kept. Without it there is none.
  std::optional<std::filesystem::path> second_guard_folder;
  std::optional<std::uint64_t> confirmed_size;
  bool audit = false;
  bool read_only = false;
  std::optional<std::string> policy;
  std::vector<std::string> config_doubts;

  // A replica
  std::optional<std::string> follow;
  std::optional<std::string> key;

  // A member of a cluster
  std::optional<std::string> etcd;
  std::string advertise;
  std::string etcd_prefix = "/lifeledger/";
  std::string etcd_ca;
  std::string etcd_certificate;
  std::string etcd_key;
  std::uint64_t members = 3;

  // Jobs that end without serving
  std::optional<std::string> restore;
  bool rebuild = false;
  std::optional<std::string> succeed;
  std::optional<std::uint64_t> up_to;
  std::optional<std::string> take_down;

  // The genesis of a new ledger
  std::optional<std::string> origin;
  std::optional<std::uint64_t> dim;
  std::optional<std::uint64_t> spawn_cost;

  // The node's own policy
  std::uint64_t rate_limit = limits::address_calls_per_second;
  std::uint64_t byte_limit = limits::address_bytes_per_second;
  std::uint64_t work_limit_ms = limits::address_work_ms_per_second;
  std::optional<std::uint64_t> disk_reserve_mib;
  std::optional<std::string> allow;
  std::optional<std::string> deny;
  std::vector<std::string> exempt;
  std::vector<std::string> proxies;
  double pace_seconds = 0;

  [[nodiscard]] std::filesystem::path database() const { return ledger::schema::database_in(data); }
  [[nodiscard]] std::filesystem::path log_key_path() const {
    return log_key.value_or(std::filesystem::path(data) / "log.key");
  }
  /// Whether it serves and signs: as a single node, or as a member.
  [[nodiscard]] bool signs() const { return serves() && !follow && !read_only; }
  [[nodiscard]] bool serves() const { return !restore && !rebuild && !succeed && !take_down; }
};

/// `--key`. Throws `BadInput`.
[[nodiscard]] std::optional<ledger::VerifierKey> given_key(const Options& options);

void declare_flags(const ledger::console::Command& command, Options& options);

}  // namespace node
