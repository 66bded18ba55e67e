#include "node/options.hpp"

namespace node {

void declare_flags(const client::cli::Command& command, Options& options) {
  command.flag("--data DIR", &options.data, "The data folder; made on first start").required();
  command.flag("--listen HOST:PORT", &options.listen, "Where to serve; port 0 is any free one");
  command.flag("--log-key FILE", &options.log_key,
               "The key that signs checkpoints (default: log.key in the data folder)");
  command.flag("--audit", &options.audit,
               "Replay the whole ledger before serving, and stop if it is not sound");

  command.flag("--origin NAME", &options.origin, "A new ledger's name, such as example.org/life");
  command.flag("--dim N", &options.dim, "A new ledger's board size (default: 32)")
      .within(limits::min_dim, limits::max_dim);
  command
      .flag("--spawn-cost N", &options.spawn_cost, "A new ledger's price of a game, in credits (default: 10)")
      .within(0, limits::max_spawn_cost);

  command.flag("--rate-limit N", &options.rate_limit, "Calls a second for each client address; 0 is no limit")
      .within(0, 1'000'000'000);
  command.flag("--spare CIDR", &options.spared,
               "Addresses that no per-address limit applies to, besides loopback");
  command.flag("--trusted-proxy CIDR", &options.proxies, "Addresses whose X-Forwarded-For is believed");
  command.flag("--pace SECONDS", &options.pace_seconds, "Evolve Infinite at most once in this time");
}

}  // namespace node
