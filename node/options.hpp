#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/cli/command.hpp"
#include "node/vocabulary.hpp"

namespace node {

struct Options {
  std::string data;
  std::string listen = "127.0.0.1:8620";
  std::optional<std::string> log_key;
  bool audit = false;

  // The genesis of a new ledger
  std::optional<std::string> origin;
  std::optional<std::uint64_t> dim;
  std::optional<std::uint64_t> spawn_cost;

  // The node's own policy
  std::uint64_t rate_limit = limits::address_calls_per_second;
  std::vector<std::string> spared;
  std::vector<std::string> proxies;
  double pace_seconds = 0;
};

void declare_flags(const client::cli::Command& command, Options& options);

}  // namespace node
