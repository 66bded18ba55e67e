#include "client/cli/play/flags.hpp"

#include <fmt/core.h>

#include "client/patterns/read.hpp"
#include "ledger/base/pasted.hpp"

namespace client::cli {
namespace {

template <typename Bytes>
Bytes hex_flag(std::string_view text, std::string_view what) {
  const auto value = Bytes::parse(ledger::pasted_hex(text));
  if (!value) throw BadInput(fmt::format("'{}' is not {}, which is 64 hex digits", text, what));
  return *value;
}

}  // namespace

void NodeFlags::declare_url(const Command& command) {
  command.flag("--node URL", &url, "The node, with USER:PASSWORD@ before the host if it needs them")
      .from_environment("LIFELEDGER_NODE");
}

void NodeFlags::declare(const Command& command) {
  declare_url(command);
  command.flag("--key VKEY", &key,
               "The node's key, or a successor's key to follow it (default: the first key seen)");
  command.flag("--timeout SECONDS", &timeout_seconds, "How long to wait for each answer");
  declare_json(command, json);
}

std::unique_ptr<Session> NodeFlags::connect() const {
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
    throw IoError(fmt::format("{}\nIs a node running there? Name another with --node URL.", error.what()));
  }
}

void PolicyFlag::declare(const Command& command) {
  command.flag("--policy FILE", &file,
               "The validators and witnesses that you trust; remembered for this ledger");
}

std::optional<ledger::Policy> PolicyFlag::load() const {
  return file ? std::optional(ledger::Policy::load(*file)) : std::nullopt;
}

void WalletFlag::declare(const Command& command) {
  command.flag("--wallet FILE", &file, "The key file (default: wallet.pem in ~/.local/share/lifeledger)")
      .from_environment("LIFELEDGER_WALLET");
}

std::filesystem::path WalletFlag::path() const {
  return file ? std::filesystem::path(*file) : data_home() / "wallet.pem";
}

ledger::SigningKey WalletFlag::load() const {
  if (file != "-" && !std::filesystem::exists(path())) {
    throw BadInput(fmt::format(
        "there is no wallet at {}; make one with 'lifeledger keygen', or name yours with --wallet",
        path().string()));
  }
  ledger::warn_if_exposed(path(), note);
  return ledger::SigningKey::load(path());
}

void declare_json(const Command& command, bool& json) {
  command.flag("--json", &json, "Write the result as JSON");
}

GameId game_flag(std::string_view text) {
  const std::optional<GameId> game = ledger::parse_game(text == "Infinite" ? "infinite" : text);
  if (!game)
    throw BadInput(
        fmt::format("'{}' is not a game: give 'infinite', or a number from 'lifeledger games'", text));
  return *game;
}

std::uint64_t number_flag(std::string_view text, std::string_view what) {
  while (text.size() > 1 && text.starts_with('0')) text.remove_prefix(1);
  const std::optional<std::uint64_t> number = ledger::parse_number(text);
  if (!number) throw BadInput(fmt::format("'{}' is not {}, which is a whole number below 2^53", text, what));
  return *number;
}

Account account_flag(std::string_view text) { return hex_flag<Account>(text, "an account"); }

Hash hash_flag(std::string_view text, std::string_view what) { return hex_flag<Hash>(text, what); }

std::optional<ledger::VerifierKey> key_flag(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  auto key = ledger::VerifierKey::parse(*text);
  if (!key)
    throw BadInput(fmt::format("'{}' is not a verifier key, which reads NAME+8 hex digits+base64", *text));
  return key;
}

std::string read_pasted_file(const std::string& path, std::size_t max_bytes,
                             bool (*is_verbatim)(std::string_view)) {
  std::string bytes = ledger::read_file(path, 2 * max_bytes);
  try {
    const std::string text =
        is_verbatim != nullptr && is_verbatim(bytes) ? bytes : patterns::decode(std::move(bytes));
    const std::size_t begin = text.find_first_not_of('\n');
    if (begin == std::string::npos) throw BadInput("it is empty");
    return text.substr(begin, text.find_last_not_of('\n') + 1 - begin) + '\n';
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("cannot read {}: {}", path, error.what()));
  }
}

}  // namespace client::cli
