#pragma once

// The flags that name a wallet and its passphrase. Bad values throw `BadInput`.

#include "client/api/wallet.hpp"
#include "client/cli/commands.hpp"

namespace client::cli {

class WalletFlags {
 public:
  void declare(const Command& command);

  [[nodiscard]] std::filesystem::path path() const;
  /// For a wallet that is about to be written.
  [[nodiscard]] std::filesystem::path new_path() const;
  /// The file is read once, because it may be standard input.
  [[nodiscard]] const WalletFile& file() const;
  /// From `--passphrase-file`, or else from the terminal. It is asked for at most once.
  [[nodiscard]] const std::string& passphrase() const;

  [[nodiscard]] Wallet load() const {
    return file().open([this] { return passphrase(); });
  }
  [[nodiscard]] Account account() const {
    return file().account([this] { return passphrase(); });
  }

  std::optional<std::string> passphrase_file;

 private:
  std::optional<std::string> path_;
  mutable std::optional<WalletFile> file_;
  mutable std::optional<std::string> passphrase_;
};

/// The passphrase of a wallet that is about to be written, from a file or from the terminal. Empty if there
/// is no file and `protect` is false.
[[nodiscard]] std::optional<std::string> new_passphrase(bool protect, const std::optional<std::string>& file,
                                                        std::string_view file_flag);

/// For a command that creates `--wallet`. Its `--passphrase-file` protects the new wallet.
struct NewWalletFlags {
  WalletFlags wallet;
  bool protect = false;

  void declare(const Command& command) {
    wallet.declare(command);
    command.flag("--protect", &protect,
                 "Ask for a passphrase, and encrypt the wallet; --passphrase-file does too");
  }
  [[nodiscard]] std::optional<std::string> passphrase() const {
    return new_passphrase(protect, wallet.passphrase_file, "--passphrase-file");
  }
};

/// For a command that opens one wallet, and writes it or another with a new passphrase.
struct NewPassphraseFlags {
  bool protect = false;
  std::optional<std::string> file;

  std::pair<Flag, Flag> declare(const Command& command) {
    return {command.flag("--protect", &protect,
                         "Ask for a new passphrase, and encrypt the wallet that is written"),
            command.flag("--new-passphrase-file FILE", &file, "The same, with the first line of this file")};
  }
  [[nodiscard]] std::optional<std::string> passphrase() const {
    return new_passphrase(protect, file, "--new-passphrase-file");
  }
};

}  // namespace client::cli
