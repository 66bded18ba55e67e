#include "client/cli/play/wallet_flags.hpp"

#include <cstdlib>

#include "client/api/node_memory.hpp"
#include "ledger/base/files.hpp"
#include "ledger/base/pasted.hpp"

namespace client::cli {
namespace {

constexpr const char* wallet_variable = "LIFELEDGER_WALLET";

/// Spaces are part of a passphrase, so only the line end is removed.
std::string passphrase_in(const std::string& file) {
  const std::string text = ledger::read_text_file(file, limits::key_file_bytes);
  return text.substr(0, text.find_first_of("\r\n"));
}

std::string ask_passphrase(std::string_view prompt, std::string_view file_flag) {
  std::optional<std::string> typed = ask_secret(prompt);
  if (!typed)
    throw BadInput("the wallet needs a passphrase, and there is no terminal to ask on; give {} FILE",
                   file_flag);
  return std::move(*typed);
}

}  // namespace

void WalletFlags::declare(const Command& command) {
  command.flag("--wallet FILE", &path_, "The key file (default: wallet.pem in ~/.local/share/lifeledger)")
      .from_environment(wallet_variable);
  command
      .flag("--passphrase-file FILE", &passphrase_file, "A file whose first line is the wallet's passphrase")
      .from_environment("LIFELEDGER_PASSPHRASE_FILE");
}

std::filesystem::path WalletFlags::path() const {
  if (path_) return *path_;
  // A command without --wallet has not read the variable.
  const char* const named = std::getenv(wallet_variable);
  return named != nullptr && *named != '\0' ? std::filesystem::path(ledger::pasted_path(named))
                                            : data_home() / "wallet.pem";
}

std::filesystem::path WalletFlags::new_path() const {
  if (path() == "-")
    throw BadInput("name a file for the wallet: a secret key is never written to standard output");
  return path();
}

const WalletFile& WalletFlags::file() const {
  if (file_) return *file_;
  if (path() != "-" && !std::filesystem::exists(path())) {
    throw BadInput("there is no wallet at {}; make one with 'lifeledger keygen', or name yours with --wallet",
                   path().string());
  }
  file_.emplace(path());
  ledger::warn_if_exposed(path(), note);
  return *file_;
}

const std::string& WalletFlags::passphrase() const {
  if (!passphrase_) {
    passphrase_ = passphrase_file
                      ? passphrase_in(*passphrase_file)
                      : ask_passphrase("Passphrase of " + path().string() + ": ", "--passphrase-file");
  }
  return *passphrase_;
}

std::optional<std::string> new_passphrase(bool protect, const std::optional<std::string>& file,
                                          std::string_view file_flag) {
  if (!protect && !file) return std::nullopt;
  std::string passphrase = file ? passphrase_in(*file) : ask_passphrase("New passphrase: ", file_flag);
  if (passphrase.empty()) throw BadInput("the new passphrase is empty, so nothing was written");
  if (!file && ask_passphrase("The same again: ", file_flag) != passphrase)
    throw BadInput("the two passphrases differ, so nothing was written");
  return passphrase;
}

}  // namespace client::cli
