#pragma once

// Flags that several commands share. Bad values throw `BadInput`.

#include <memory>

#include "client/api/sealed_state.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/play/arguments.hpp"
#include "client/cli/play/key_table.hpp"
#include "client/cli/play/wallet_flags.hpp"

namespace client::cli {

inline void declare_json(const Command& command, bool& json) {
  command.flag("--json", &json, "Write the result as JSON");
}

inline Flag declare_at(const Command& command, std::optional<std::uint64_t>& at) {
  return command.flag("--at ENTRY", &at, "As it was just after this entry of the log (default: now)")
      .within(0, limits::max_number - 1);
}

/// Adds the field `at` to a result, if `--at` was given.
[[nodiscard]] inline Json with_entry(Json result, std::optional<std::uint64_t> at) {
  if (at) result["at"] = *at;
  return result;
}

struct NodeFlags {
  std::string url = "http://127.0.0.1:8620";
  std::optional<std::string> key;
  double timeout_seconds = 10;
  bool json = false;

  void declare(const Command& command) {
    declare_url(command);
    command.flag("--key VKEY", &key,
                 "The node's key, or a successor's key to follow it (default: the first key seen)");
    command.flag("--timeout SECONDS", &timeout_seconds, "How long to wait for each answer");
    declare_json(command, json);
  }

  void declare_url(const Command& command) {
    command.flag("--node URL", &url, "The node, with USER:PASSWORD@ before the host if it needs them")
        .from_environment("LIFELEDGER_NODE");
  }

  /// If this follows a successor, it shows the keys of the wallet's account.
  [[nodiscard]] std::shared_ptr<Session> connect(const WalletFlags& wallet = {}) const {
    if (timeout_seconds < 0.1 || timeout_seconds > 3600)
      throw BadInput("--timeout must be 0.1 to 3600 seconds");
    const auto timeout =
        std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(timeout_seconds));
    auto session = std::make_shared<Session>(
        Session::Options{.url = url, .key = key_flag(key), .timeout = timeout, .notice = note});
    if (session->log().has_followed_successor()) note_keys_after_succession(session, wallet);
    return session;
  }
};

struct PolicyFlag {
  std::optional<std::string> file;

  /// For commands that read a node. They save the policy for later commands.
  void declare(const Command& command) {
    command.flag("--policy FILE", &file,
                 "The validators and witnesses that you trust; remembered for this ledger");
  }

  [[nodiscard]] std::optional<ledger::Policy> load() const {
    return file ? std::optional(ledger::Policy::load(*file)) : std::nullopt;
  }

  [[nodiscard]] SealedState connect(const NodeFlags& node, const WalletFlags& wallet = {}) const {
    const std::optional<ledger::Policy> policy = load();  // A bad file is reported before any request.
    return {node.connect(wallet), policy};
  }
};

/// The flags of the commands that show one account.
struct AccountFlags {
  NodeFlags node;
  WalletFlags wallet;
  PolicyFlag policy;
  std::optional<std::string> account;

  void declare(const Command& command) {
    command.flag("ACCOUNT", &account, "64 hex digits (default: the wallet's)");
    node.declare(command);
    wallet.declare(command);
    policy.declare(command);
  }

  [[nodiscard]] Account load() const { return account ? account_flag(*account) : wallet.account(); }
  [[nodiscard]] SealedState connect() const { return policy.connect(node, wallet); }
};

/// The same, for those that can also show the past.
struct AccountAtFlags : AccountFlags {
  std::optional<std::uint64_t> at;

  void declare(const Command& command) {
    declare_at(command, at);
    AccountFlags::declare(command);
  }
};

}  // namespace client::cli
