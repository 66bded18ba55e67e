#include "node/core/options.hpp"

#include <set>

#include "client/api/node_url.hpp"
#include "ledger/format/local_fork.hpp"
#include "ledger/log/guard_file.hpp"
#include "node/core/client_identifier.hpp"
#include "node/core/listen_address.hpp"
#include "node/core/logging.hpp"

namespace node {
namespace {

/// Every flag as it was given. Most have the same form in a member's options.
struct Flags : MemberOptions {
  std::optional<std::string> key_text;
  double pace_seconds = 0;
  std::optional<std::string> follow;
  std::optional<std::string> etcd_urls;
  bool read_only = false;
  std::optional<std::string> restore;
  bool rebuild = false;
  std::optional<std::string> succeed;
  std::optional<std::string> fork;
  std::optional<std::uint64_t> up_to;
  std::optional<std::string> take_down;
  std::optional<std::string> hide;
  std::optional<std::string> unhide;
  std::optional<std::string> addresses;

  [[nodiscard]] bool moderates() const { return take_down || hide || unhide || addresses; }
  [[nodiscard]] bool serves() const { return !restore && !rebuild && !succeed && !moderates(); }
  [[nodiscard]] bool orders_moves() const { return serves() && !follow && !read_only; }
};

std::string url_of(const std::string& written) {
  return client::NodeUrl::parse(written).url_with_credentials();
}

std::string public_url(const std::string& written) {
  const client::NodeUrl address = client::NodeUrl::parse(written);
  if (!address.credentials.empty()) throw BadInput("it is published, so it cannot have a password");
  return address.url();
}

ledger::VerifierKey key_from(const std::string& text) {
  if (const auto key = ledger::VerifierKey::parse(text)) return *key;
  throw BadInput("it is not a verifier key; a node gives its own at /v1/ledger");
}

std::string checked_key(const std::string& text) { return key_from(text).text(); }

std::string checked_range(const std::string& text) {
  (void)ClientIdentifier({text}, {});
  return text;
}

std::string checked_listen_address(const std::string& text) {
  (void)ListenAddress::parse(text);
  return text;
}

std::string checked_urls(const std::string& list) {
  for (const std::string_view url : ledger::split(list, ',')) (void)url_of(std::string(url));
  return list;
}

std::string checked_origin(const std::string& name) {
  if (name.starts_with(ledger::local_fork_prefix))
    throw BadInput("names that start with {} are only for --fork", ledger::local_fork_prefix);
  if (ledger::is_origin(name)) return name;
  throw BadInput("'{}' is not 1 to 255 printable ASCII characters without a space or a +", name);
}

// A node's config file and environment also serve its jobs, and outlast a change of role. So such flags are
// refused only on the command line.
void refuse_flags_without_effect(const ledger::console::Command& command, const Flags& flags) {
  command.refuse_unless(
      {"--listen", "--policy", "--rate-limit", "--byte-limit", "--work-limit", "--disk-reserve", "--allow",
       "--deny", "--spare", "--trusted-proxy", "--follow", "--etcd", "--read-only"},
      [&] { return flags.serves(); }, "this command ends without serving");
  command.refuse_unless(
      {"--pace", "--growth-limit", "--confirm-newest", "--require-origin"},
      [&] { return flags.orders_moves(); }, "this command orders no moves");
  command.refuse_unless(
      {"--log-key", "--guard-folder"}, [&] { return flags.orders_moves() || flags.succeed; },
      "this command signs nothing");
  command.refuse_unless(
      {"--allow", "--deny", "--byte-limit"}, [&] { return !flags.read_only; },
      "a read-only node takes no writes");
  command.refuse_unless(
      {"--audit", "--origin", "--dim", "--spawn-cost", "--key"}, [&] { return !flags.moderates(); },
      "this command only moderates");
}

// Nothing of a real node may reach a local fork, so it takes no config file either.
void refuse_flags_beside_fork(const ledger::console::Command& command, Flags& flags) {
  command.check([command, &flags] {
    if (flags.up_to && !flags.succeed && !flags.fork) throw BadInput("--up-to requires --succeed or --fork");
    if (!flags.fork) return;
    for (const std::string& name : command.flags_on_command_line()) {
      if (!std::set<std::string>{"--fork", "--up-to", "--key", "--listen", "--disk-reserve"}.contains(name))
        throw BadInput(
            "--fork takes only --up-to, --key, --listen and --disk-reserve, since it has a temporary folder, "
            "its own key and no limits; leave out {}",
            name);
    }
    const bool inherits_listen =
        command.is_on_command_line("--fork") || flags.listen == ServerOptions().listen;
    if (inherits_listen && !command.is_on_command_line("--listen")) flags.listen = "127.0.0.1:8630";
    const std::string host = ListenAddress::parse(flags.listen).bare_host();
    if (host != "localhost" && !IpAddress::parse(host).value_or(IpAddress()).is_loopback())
      throw BadInput("a local fork listens only on loopback; give --listen as 127.0.0.1:PORT");
  });
}

void declare_address_change(const ledger::console::Command& command, Flags& flags) {
  const auto to =
      command.flag("--moved-to URL", &flags.moved.to, "The web app's new address, to which wallets are taken")
          .read_by(public_url);
  to.needs(command.flag("--moved-from URL", &flags.moved.from, "An old address of it that you still control")
               .read_by(public_url)
               .needs(to));
  command.refuse_unless({"--moved-to"}, [&] { return flags.serves(); }, "this command ends without serving");
  command.check([&moved = flags.moved] {
    for (const std::string& from : moved.from) {
      if (from == moved.to) throw BadInput("--moved-from and --moved-to are both {}", from);
      if (from.starts_with("https:") && !moved.to.starts_with("https:"))
        throw BadInput("--moved-to must be an https address, as {} is, since it receives players' keys",
                       from);
    }
  });
}

// A package's upgrade can bring a config file that names another place for the key. The key is never moved
// there unasked, since that place may be a mount that does not last.
void keep_own_log_key(SignerOptions& options) {
  const fs::path own = fs::path(options.data) / "log.key";
  if (fs::exists(options.log_key_path()) || !fs::exists(own) || !fs::exists(options.database())) return;
  logging::warn(
      "there is no {0}, so the node signs with {1}. To keep the key apart from the ledger, stop the "
      "node and move {1}* there",
      options.log_key_path().string(), own.string());
  options.log_key.reset();
}

Task task_from(Flags flags) {
  using enum ModerationOptions::Action;
  if (flags.take_down) return ModerationOptions{flags.data, take_down_name, *flags.take_down};
  if (flags.hide) return ModerationOptions{flags.data, hide_game, *flags.hide};
  if (flags.unhide) return ModerationOptions{flags.data, unhide_game, *flags.unhide};
  if (flags.addresses) return ModerationOptions{flags.data, list_addresses, *flags.addresses};

  if (flags.key_text) flags.key = key_from(*flags.key_text);
  if (flags.fork)
    return ForkOptions{*flags.fork, flags.up_to, flags.key, flags.listen, flags.disk_reserve_mib};
  flags.second_guard_folder = ledger::users_guard_folder();
  if (flags.restore) return RestoreOptions{flags, *flags.restore};
  if (flags.rebuild) return RebuildOptions{flags};
  if (flags.succeed) return SucceedOptions{flags, *flags.succeed, flags.up_to};

  // `PrivatePaths` could not tell a relative path from an ordinary word.
  flags.data = fs::absolute(flags.data);
  const LedgerOptions& ledger = flags;
  const ServerOptions& server = flags;
  if (flags.read_only) return ReadOnlyOptions{ledger, server};
  if (flags.follow) return ReplicaOptions{ledger, server, *flags.follow};

  flags.pace =
      std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(flags.pace_seconds));
  keep_own_log_key(flags);
  if (!flags.etcd_urls) return RoleOptions(std::in_place_type<SequencerOptions>, flags);
  flags.etcd.urls = *flags.etcd_urls;
  return RoleOptions(std::in_place_type<MemberOptions>, flags);
}

}  // namespace

void declare_flags(const ledger::console::Command& command, void (*run)(const Task&)) {
  const auto parsed = std::make_shared<Flags>();
  command.set_action([parsed, run] { run(task_from(*parsed)); });
  Flags& flags = *parsed;

  const auto data =
      command.flag("--data DIR", &flags.data, "The data folder; made on first start. --fork needs none");
  command.flag("--listen HOST:PORT", &flags.listen, "Where to serve; port 0 is any free one")
      .read_by(checked_listen_address);
  command.flag("--log-key FILE", &flags.log_key,
               "The key that signs checkpoints (default: log.key in the data folder)");
  command.flag(
      "--guard-folder DIR", &flags.guard_folder,
      "Where to keep the checkpoint that detects an old copy of the data (default: beside the log key)");
  command
      .flag("--confirm-newest N", &flags.confirmed_size,
            "Sign a ledger of N entries that has no guard; you confirm that no copy has more")
      .within(1, limits::max_number);
  command.flag("--audit", &flags.audit,
               "Audit the whole data folder before serving, or after a job, and fail if it is not valid");
  command.flag(
      "--policy FILE", &flags.policy,
      "The validators and witnesses that must sign a seal before it is published; SIGHUP reads it again");

  const auto origin = command
                          .flag("--origin NAME", &flags.origin,
                                "The name of a new ledger or a successor, such as example.org/life")
                          .read_by(checked_origin);
  command.flag("--require-origin", &flags.requires_origin, "Create no ledger unless --origin gives its name");
  command.flag("--dim N", &flags.dim, "A new ledger's board size (default: 32)")
      .within(limits::min_dim, limits::max_dim);
  command
      .flag("--spawn-cost N", &flags.spawn_cost, "A new ledger's price of a game, in credits (default: 10)")
      .within(0, limits::max_spawn_cost);

  command
      .flag("--rate-limit N", &flags.rate_limit,
            "Calls a second for each client address; 0 turns off this limit and the next two")
      .within(0, 1'000'000'000);
  command
      .flag("--byte-limit N", &flags.byte_limit,
            "Bytes a second that each address's moves may add to the disk; 0 is no limit")
      .within(0, 1'000'000'000);
  command
      .flag("--work-limit N", &flags.work_limit_ms,
            "CPU milliseconds a second that each address's reads may use; 0 is no limit")
      .within(0, 1'000'000);
  command
      .flag("--growth-limit MB", &flags.growth_limit_mb,
            "Megabytes a day that all addresses together may add to the disk; 0 is no limit")
      .within(0, 1'000'000'000);
  command
      .flag("--disk-reserve MIB", &flags.disk_reserve_mib,
            "Refuse writes when less space than this is free (default: 256, or a tenth of a small disk)")
      .within(0, 1'000'000'000);
  command.flag("--allow FILE", &flags.allow,
               "The only accounts and addresses that may write; SIGHUP reads it again");
  command.flag("--deny FILE", &flags.deny,
               "Accounts and addresses that may not write; SIGHUP reads it again");
  command
      .flag("--spare CIDR", &flags.exempt, "Addresses that no per-address limit applies to, besides loopback")
      .read_by(checked_range);
  command.flag("--trusted-proxy CIDR", &flags.proxies, "Addresses whose X-Forwarded-For is trusted")
      .read_by(checked_range);
  declare_address_change(command, flags);
  command.flag("--pace SECONDS", &flags.pace_seconds, "Evolve Infinite at most once in this time")
      .within_decimal(0, 86400);

  const auto follow =
      command.flag("--follow URL", &flags.follow, "Be a verifying replica of that ledger").read_by(url_of);
  const auto key =
      command.flag("--key VKEY", &flags.key_text, "The ledger's verifier key (default: the first one seen)")
          .read_by(checked_key);

  const auto etcd =
      command.flag("--etcd URL,URL,...", &flags.etcd_urls, "Be a member of a cluster on that etcd")
          .read_by(checked_urls)
          .excludes(follow);
  etcd.needs(command.flag("--advertise URL", &flags.advertise, "Where the other members reach this one")
                 .read_by(public_url)
                 .needs(etcd));
  command.flag("--members N", &flags.members, "The cluster's size, of which a majority must store an entry")
      .within(1, 99)
      .needs(etcd);
  command.flag("--etcd-prefix TEXT", &flags.etcd.prefix, "What this cluster's keys in etcd start with")
      .needs(etcd);
  command
      .flag("--etcd-ca FILE", &flags.etcd.ca_file,
            "The certificate authority that signed etcd's certificates")
      .needs(etcd);
  const auto certificate =
      command.flag("--etcd-cert FILE", &flags.etcd.certificate_file, "A client certificate for etcd")
          .needs(etcd);
  certificate.needs(
      command.flag("--etcd-key FILE", &flags.etcd.key_file, "That certificate's key").needs(certificate));

  const auto restore =
      command.flag("--restore SOURCE", &flags.restore,
                   "Replay a URL, an export or a data folder into the data folder, then exit");
  const auto rebuild =
      command.flag("--rebuild", &flags.rebuild, "Rebuild ledger.db from its own entries, then exit")
          .excludes(restore);
  const auto succeed = command
                           .flag("--succeed SOURCE", &flags.succeed,
                                 "Continue that ledger in a new data folder, under a new key, then exit")
                           .needs(key)
                           .needs(origin)
                           .excludes(restore)
                           .excludes(rebuild);
  data.required_unless(
      command.flag("--fork SOURCE", &flags.fork,
                   "Serve a throwaway copy of that ledger for rehearsals, by default at 127.0.0.1:8630"));
  command.flag("--up-to N", &flags.up_to, "With --succeed or --fork, keep only the source's first N entries")
      .within(1, limits::max_number);
  command.flag("--read-only", &flags.read_only, "Serve the data folder as it is, without its log key")
      .excludes(follow)
      .excludes(etcd);
  std::vector jobs{restore, rebuild, succeed};
  for (const ledger::console::Flag job :
       {command.flag("--take-down ACCOUNT|GAME", &flags.take_down,
                     "Remove that account's or game's name, even while a node runs there, then exit"),
        command.flag("--hide GAME", &flags.hide,
                     "Leave that game out of lists and pictures, even while a node runs there, then exit"),
        command.flag("--unhide GAME", &flags.unhide, "Show a hidden game again, then exit"),
        command.flag(
            "--addresses ACCOUNT|GAME", &flags.addresses,
            "Ask the running node where that account, or that game's owner, wrote from, then exit")}) {
    for (const ledger::console::Flag other : jobs) job.excludes(other);
    jobs.push_back(job);
  }
  command.read_settings_too("LIFELEDGERD_");
  refuse_flags_beside_fork(command, flags);
  refuse_flags_without_effect(command, flags);
}

}  // namespace node
