#include "node/core/options.hpp"

#include <fmt/core.h>

#include "client/api/node_url.hpp"
#include "node/core/address_policy.hpp"

namespace node {
namespace {

std::string url_of(const std::string& written) { return client::NodeUrl::parse(written).url(); }

ledger::VerifierKey key_from(const std::string& text) {
  if (const auto key = ledger::VerifierKey::parse(text)) return *key;
  throw BadInput("it is not a verifier key; a node gives its own at /v1/ledger");
}

std::string checked_key(const std::string& text) { return key_from(text).text(); }

std::string checked_range(const std::string& text) {
  (void)AddressPolicy({text}, {});
  return text;
}

std::string checked_origin(const std::string& name) {
  if (ledger::is_origin(name)) return name;
  throw BadInput(fmt::format("'{}' is not 1 to 255 printable ASCII characters without a space or a +", name));
}

// A config file describes the node, and serves for its jobs too. So only the command line is refused.
void refuse_idle_flags(const ledger::console::Command& command, const Options& options) {
  command.refuse_unless(
      {"--listen", "--policy", "--rate-limit", "--byte-limit", "--work-limit", "--disk-reserve", "--allow",
       "--deny", "--spare", "--trusted-proxy", "--follow", "--etcd", "--read-only"},
      [&] { return options.serves(); }, "this command ends without serving");
  command.refuse_unless(
      {"--pace", "--confirm-newest"}, [&] { return options.signs(); }, "this command orders no moves");
  command.refuse_unless(
      {"--log-key", "--guard-folder"}, [&] { return options.signs() || options.succeed; },
      "this command signs nothing");
  command.refuse_unless(
      {"--allow", "--deny", "--byte-limit"}, [&] { return !options.read_only; },
      "a read-only node takes no writes");
  command.refuse_unless(
      {"--audit", "--origin", "--dim", "--spawn-cost", "--key"}, [&] { return !options.take_down; },
      "--take-down does not read the ledger");
}

}  // namespace

std::optional<ledger::VerifierKey> given_key(const Options& options) {
  return options.key ? std::optional(key_from(*options.key)) : std::nullopt;
}

void declare_flags(const ledger::console::Command& command, Options& options) {
  command.flag("--data DIR", &options.data, "The data folder; made on first start").required();
  command.flag("--listen HOST:PORT", &options.listen, "Where to serve; port 0 is any free one");
  const auto log_key = command.flag("--log-key FILE", &options.log_key,
                                    "The key that signs checkpoints (default: log.key in the data folder)");
  command.flag("--guard-folder DIR", &options.guard_folder,
               "Where to keep a recent checkpoint, against old copies (default: beside the log key)");
  command
      .flag("--confirm-newest N", &options.confirmed_size,
            "Sign a ledger that has no guard, if it has N entries: you vouch that no copy has more")
      .within(1, limits::max_number);
  command.flag("--audit", &options.audit,
               "Audit the whole data folder before serving, or after a job, and fail if it is not sound");
  command.flag("--policy FILE", &options.policy,
               "The validators and witnesses that must sign a seal before it is published");

  const auto origin = command
                          .flag("--origin NAME", &options.origin,
                                "The name of a new ledger or a successor, such as example.org/life")
                          .read_by(checked_origin);
  command.flag("--dim N", &options.dim, "A new ledger's board size (default: 32)")
      .within(limits::min_dim, limits::max_dim);
  command
      .flag("--spawn-cost N", &options.spawn_cost, "A new ledger's price of a game, in credits (default: 10)")
      .within(0, limits::max_spawn_cost);

  command
      .flag("--rate-limit N", &options.rate_limit,
            "Calls a second for each client address; 0 turns this and the next two off")
      .within(0, 1'000'000'000);
  command
      .flag("--byte-limit N", &options.byte_limit,
            "Bytes a second that its moves may add to the disk; 0 is no limit")
      .within(0, 1'000'000'000);
  command
      .flag("--work-limit N", &options.work_limit_ms,
            "Milliseconds a second that its reads may cost; 0 is no limit")
      .within(0, 1'000'000);
  command
      .flag("--disk-reserve MIB", &options.disk_reserve_mib,
            "Take no writes with less free than this (default: 256, or a tenth of a small disk)")
      .within(0, 1'000'000'000);
  command.flag("--allow FILE", &options.allow,
               "The only accounts and addresses that may write; SIGHUP reads it again");
  command.flag("--deny FILE", &options.deny,
               "Accounts and addresses that may not write; SIGHUP reads it again");
  command
      .flag("--spare CIDR", &options.exempt,
            "Addresses that no per-address limit applies to, besides loopback")
      .read_by(checked_range);
  command.flag("--trusted-proxy CIDR", &options.proxies, "Addresses whose X-Forwarded-For is believed")
      .read_by(checked_range);
  const auto pace =
      command.flag("--pace SECONDS", &options.pace_seconds, "Evolve Infinite at most once in this time");

  const auto follow = command.flag("--follow URL", &options.follow, "Be a verifying replica of that ledger")
                          .read_by(url_of)
                          .excludes(log_key)
                          .excludes(pace);
  const auto key =
      command.flag("--key VKEY", &options.key, "The ledger's verifier key (default: the one met first)")
          .read_by(checked_key);

  const auto etcd = command.flag("--etcd URL,URL,...", &options.etcd, "Be a member of a cluster on that etcd")
                        .excludes(follow);
  etcd.needs(command.flag("--advertise URL", &options.advertise, "Where the other members reach this one")
                 .read_by(url_of)
                 .needs(etcd));
  command.flag("--members N", &options.members, "The cluster's size, of which a majority must store an entry")
      .within(1, 99)
      .needs(etcd);
  command.flag("--etcd-prefix TEXT", &options.etcd_prefix, "What this cluster's keys in etcd start with")
      .needs(etcd);
  command.flag("--etcd-ca FILE", &options.etcd_ca, "The authority of etcd's certificates").needs(etcd);
  const auto certificate =
      command.flag("--etcd-cert FILE", &options.etcd_certificate, "A client certificate for etcd")
          .needs(etcd);
  certificate.needs(
      command.flag("--etcd-key FILE", &options.etcd_key, "That certificate's key").needs(certificate));

  const auto restore = command
                           .flag("--restore SOURCE", &options.restore,
                                 "Replay a URL, an export or a data folder into the data folder, then exit")
                           .excludes(follow);
  const auto rebuild =
      command.flag("--rebuild", &options.rebuild, "Make ledger.db anew from its own entries, then exit")
          .excludes(follow)
          .excludes(restore);
  const auto succeed = command
                           .flag("--succeed SOURCE", &options.succeed,
                                 "Carry that ledger on in a new data folder, under a new key, then exit")
                           .needs(key)
                           .needs(origin)
                           .excludes(follow)
                           .excludes(restore)
                           .excludes(rebuild);
  command.flag("--up-to N", &options.up_to, "Take over only the source's first N entries")
      .within(1, limits::max_number)
      .needs(succeed);
  command.flag("--read-only", &options.read_only, "Serve the data folder as it is, without its log key")
      .excludes(follow)
      .excludes(etcd)
      .excludes(restore)
      .excludes(rebuild)
      .excludes(succeed);
  command
      .flag("--take-down ACCOUNT|GAME", &options.take_down,
            "Remove its name, even while a node runs there, then exit")
      .excludes(restore)
      .excludes(rebuild)
      .excludes(succeed);
  command.config_file(options.config_doubts);
  refuse_idle_flags(command, options);
}

}  // namespace node
