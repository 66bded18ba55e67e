#pragma once

// Flags that several commands share. Bad values throw `BadInput`.

#include <filesystem>
#include <memory>

#include "client/api/sealed_state.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/play/arguments.hpp"

namespace client::cli {

inline void declare_json(const Command& command, bool& json) {
  command.flag("--json", &json, "Write the result as JSON");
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

  [[nodiscard]] std::unique_ptr<Session> connect() const {
    if (timeout_seconds < 0.1 || timeout_seconds > 3600)
      throw BadInput("--timeout must be 0.1 to 3600 seconds");
    const auto timeout =
        std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(timeout_seconds));
    try {
      return std::make_unique<Session>(
          Session::Options{.url = url, .key = key_flag(key), .timeout = timeout, .notice = note});
    } catch (const ledger::DiskError&) {
      throw;
    } catch (const IoError& error) {
      throw IoError("{}\nIs a node running there? Name another with --node URL.", error.what());
    }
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

  [[nodiscard]] SealedState connect(const NodeFlags& node) const {
    const std::optional<ledger::Policy> policy = load();  // A bad file is reported before any request.
    return {node.connect(), policy};
  }
};

struct WalletFlag {
  std::optional<std::string> file;

  void declare(const Command& command) {
    command.flag("--wallet FILE", &file, "The key file (default: wallet.pem in ~/.local/share/lifeledger)")
        .from_environment("LIFELEDGER_WALLET");
  }

  [[nodiscard]] std::filesystem::path path() const {
    return file ? std::filesystem::path(*file) : data_home() / "wallet.pem";
  }

  [[nodiscard]] ledger::SigningKey load() const {
    if (file != "-" && !std::filesystem::exists(path())) {
      throw BadInput(
          "there is no wallet at {}; make one with 'lifeledger keygen', or name yours with --wallet",
          path().string());
    }
    ledger::warn_if_exposed(path(), note);
    return ledger::SigningKey::load(path());
  }
};

/// The flags of the commands that show one account.
struct AccountFlags {
  NodeFlags node;
  WalletFlag wallet;
  PolicyFlag policy;
  std::optional<std::string> account;

  void declare(const Command& command) {
    command.flag("ACCOUNT", &account, "64 hex digits (default: the wallet's)");
    node.declare(command);
    wallet.declare(command);
    policy.declare(command);
  }

  [[nodiscard]] Account load() const { return account ? account_flag(*account) : wallet.load().public_key(); }
};

}  // namespace client::cli
