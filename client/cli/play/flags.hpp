#pragma once

// Flags that several commands share. Bad values throw `BadInput`.

#include <filesystem>
#include <memory>

#include "client/api/session.hpp"
#include "client/cli/commands.hpp"

namespace client::cli {

struct NodeFlags {
  std::string url = "http://127.0.0.1:8620";
  std::optional<std::string> key;
  double timeout_seconds = 10;
  bool json = false;

  void declare(const Command& command);
  void declare_url(const Command& command);
  [[nodiscard]] std::unique_ptr<Session> connect() const;
};

struct PolicyFlag {
  std::optional<std::string> file;

  /// For commands that read a node. They save the policy for later commands.
  void declare(const Command& command);
  [[nodiscard]] std::optional<ledger::Policy> load() const;
};

struct WalletFlag {
  std::optional<std::string> file;

  void declare(const Command& command);
  [[nodiscard]] std::filesystem::path path() const;
  [[nodiscard]] ledger::SigningKey load() const;
};

void declare_json(const Command& command, bool& json);

[[nodiscard]] GameId game_flag(std::string_view text);
[[nodiscard]] std::uint64_t number_flag(std::string_view text, std::string_view what);
/// Takes upper case, `0x` and spaces too.
[[nodiscard]] Account account_flag(std::string_view text);
[[nodiscard]] Hash hash_flag(std::string_view text, std::string_view what);
[[nodiscard]] std::optional<ledger::VerifierKey> key_flag(const std::optional<std::string>& text);

/// Reads a text file, and normalises its encoding and line ends. If it `is_verbatim`, only the blank lines
/// around it and its last line end are normalised.
[[nodiscard]] std::string read_pasted_file(const std::string& path, std::size_t max_bytes,
                                           bool (*is_verbatim)(std::string_view) = nullptr);

}  // namespace client::cli
