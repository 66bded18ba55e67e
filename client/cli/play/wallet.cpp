// The commands that make, change and back up a wallet: keygen, wallet, backup and recover.

#include <fmt/format.h>

#include "client/api/words.hpp"
#include "client/cli/play/flags.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/local_fork.hpp"

namespace client::cli {
namespace {

Account account_to_play_as(const std::string& text) {
  const auto account = checked_account(text);
  if (!account) throw BadInput("--account is not an account: {}", account.error());
  return *account;
}

Json wallet_json(const Wallet& wallet, const std::string& path, bool is_protected) {
  return ledger::object("account", wallet.account.hex(), "key", wallet.key.public_key().hex(), "wallet", path,
                        "protected", is_protected);
}

std::string how_to_grant(const Wallet& wallet) {
  return fmt::format(
      "It can play as account {} once an owner of that account has run:\n  lifeledger grant {} --role full",
      wallet.account.hex(), wallet.key.public_key().hex());
}

Refused wallet_exists(const std::string& path) {
  return Refused(path + " exists, and a wallet is never overwritten; name another with --wallet");
}

struct NewWalletOptions : NewWalletFlags {
  std::optional<std::string> account;
  bool json = false;
};

void keygen(const NewWalletOptions& options) {
  const std::string path = options.wallet.new_path();
  Wallet wallet{ledger::SigningKey::generate()};
  if (options.account) wallet.account = account_to_play_as(*options.account);
  if (std::filesystem::exists(path)) throw wallet_exists(path);
  const std::optional<std::string> passphrase = options.passphrase();
  if (!wallet.save_new(path, passphrase)) throw wallet_exists(path);
  say_result(options.json, wallet_json(wallet, path, passphrase.has_value()), wallet.key.public_key().hex());
  note(wallet.signer() ? fmt::format("That is the public key of {}. {}", path, how_to_grant(wallet))
                       : fmt::format("That is your account. Its key is in {}. Nobody can replace it, so back "
                                     "it up with: lifeledger backup",
                                     path));
  ledger::warn_if_exposed(path, note);
}

struct WalletOptions {
  WalletFlags wallet;
  NewPassphraseFlags protection;
  std::optional<std::string> account;
  bool unprotect = false;
  bool json = false;
};

void show_or_change_wallet(const WalletOptions& options) {
  const WalletFile& file = options.wallet.file();
  const Wallet before = options.wallet.load();
  const Wallet wallet{before.key, options.account ? account_to_play_as(*options.account) : before.account};
  std::optional<std::string> passphrase = options.protection.passphrase();
  const bool is_changed = passphrase || options.unprotect || wallet.account != before.account;
  if (!passphrase && !options.unprotect && file.is_protected()) passphrase = options.wallet.passphrase();
  if (is_changed) file.rewrite(wallet, passphrase);

  const std::string path = options.wallet.path();
  say_result(options.json, wallet_json(wallet, path, passphrase.has_value()),
             fmt::format("wallet      {}\nkey         {}\naccount     {}\npassphrase  {}", path,
                         wallet.key.public_key().hex(), wallet.account.hex(), passphrase ? "yes" : "no"));
  if (wallet.account == before.account) return;
  note(fmt::format("Until now it played as account {}.", before.account.hex()));
  if (wallet.signer()) note(how_to_grant(wallet));
}

struct BackupOptions {
  NodeFlags node;
  WalletFlags wallet;
  bool offline = false;
};

/// The words of any other key would give false comfort, since they cannot bring the account back. A backup
/// must not depend on a node, so only a clear answer stops it.
void require_owner(const Wallet& wallet, const BackupOptions& options) {
  contract::KeyList keys;
  try {
    SealedState state(options.node.connect(options.wallet), std::nullopt);
    if (ledger::is_local_fork(state.session().log().lineage().key()))
      throw Refused("a local fork may have other keys than the real ledger");
    keys = assured_keys(state, wallet.account).keys;
  } catch (const BadInput&) {
    throw;
  } catch (const std::runtime_error& error) {
    return note(
        fmt::format("No node could confirm that this key is an owner of the account: {}\nCheck later with: "
                    "lifeledger keys",
                    error.what()));
  }
  const auto found = keys.find(wallet.key.public_key());
  if (found != keys.end() && found->second.role == contract::KeyRole::owner) return;
  throw Refused(
      "this wallet's key is {} of account {}, so its words could not bring the account back. Back up an "
      "owner "
      "wallet instead, or give --offline to print them all the same",
      found == keys.end() ? "not one of the keys" : fmt::format("only a {} key", name_of(found->second.role)),
      wallet.account.hex());
}

void backup(const BackupOptions& options) {
  const Wallet wallet = options.wallet.load();
  if (!options.offline) require_owner(wallet, options);
  const std::string words = words_of(wallet.key);
  say_result(
      options.node.json,
      ledger::object("words", words, "account", wallet.account.hex(), "key", wallet.key.public_key().hex()),
      wallet.signer() ? fmt::format("{}\naccount {}", words, wallet.account.hex()) : words);
  note(fmt::format("Write down {}. Anyone who has them can sign as this key, with no passphrase.",
                   wallet.signer() ? "the 24 words in order, and the account too" : "the 24 words in order"));
}

Wallet read_backup(const NewWalletOptions& options) {
  if (someone_is_there())
    note("Type or paste the 24 words, and the account line if there is one. Then press Enter and Ctrl-D.");
  std::string text = ledger::read_text_file("-", limits::key_file_bytes);
  // It may be what `backup --json` wrote.
  if (const auto json = ledger::parse_json(text); json && json->contains("words"))
    text = ledger::dump(json->at("words")) + '\n' + ledger::dump(json->value("account", Json("")));
  auto wallet = wallet_from_words(text);
  if (!wallet) throw BadInput("nothing was recovered: " + wallet.error());
  if (!options.account) return *wallet;
  const Account account = account_to_play_as(*options.account);
  if (wallet->signer() && wallet->account != account)
    throw BadInput("the backup names another account than --account");
  return {wallet->key, account};
}

void recover(const NewWalletOptions& options) {
  const std::string path = options.wallet.new_path();
  const Wallet wallet = read_backup(options);
  bool is_protected = options.protect || options.wallet.passphrase_file;
  if (!std::filesystem::exists(path) && wallet.save_new(path, options.passphrase())) {
    note(fmt::format("That is the account. Its wallet is now in {}.", path));
    if (!wallet.signer() && !options.account)
      note(
          "If your backup also has an account line, this is not your account yet. Add it with: lifeledger "
          "wallet --account ACCOUNT");
    ledger::warn_if_exposed(path, note);
  } else {
    const auto holds_it = [&] {
      try {
        return options.wallet.account() == wallet.account &&
               options.wallet.load().key.public_key() == wallet.key.public_key();
      } catch (const BadInput&) {
        return false;
      }
    };
    if (!holds_it() || (is_protected && !options.wallet.file().is_protected())) throw wallet_exists(path);
    is_protected = options.wallet.file().is_protected();
    note(fmt::format("The words are right: {} already holds that wallet, and is unchanged.", path));
  }
  say_result(options.json, wallet_json(wallet, path, is_protected), wallet.account.hex());
}

void add_new_wallet_flags(const Command& command, NewWalletOptions& options,
                          const std::string& account_help) {
  command.flag("--account ACCOUNT", &options.account, account_help);
  options.declare(command);
  declare_json(command, options.json);
}

}  // namespace

void add_wallet_commands(const Command& program) {
  const Command making = program.subcommand(keys_group, "keygen", "Make a wallet",
                                            "  lifeledger keygen\n  lifeledger keygen --protect\n"
                                            "  lifeledger keygen --account \"$account\"   # on a second "
                                            "computer; then grant the key that it prints");
  add_new_wallet_flags(making, making.runs(keygen),
                       "Make a key for this account, which an owner must then grant");

  const Command changing =
      program.subcommand(keys_group, "wallet", "Show a wallet, or change its passphrase or its account",
                         "  lifeledger wallet\n  lifeledger wallet --protect\n  lifeledger wallet --wallet "
                         "key.pem --account \"$account\"");
  WalletOptions& changed = changing.runs(show_or_change_wallet);
  changing.flag("--account ACCOUNT", &changed.account, "Play as this account from now on");
  const auto [asked, from_file] = changed.protection.declare(changing);
  changing.flag("--unprotect", &changed.unprotect, "Remove the passphrase")
      .excludes(asked)
      .excludes(from_file);
  changed.wallet.declare(changing);
  declare_json(changing, changed.json);

  const Command saving =
      program.subcommand(keys_group, "backup", "Print an owner key as 24 words", "  lifeledger backup");
  BackupOptions& saved = saving.runs(backup);
  saving.flag("--offline", &saved.offline, "Do not ask a node whether the key is an owner");
  saved.wallet.declare(saving);
  saved.node.declare(saving);
  saving.refuse_unless(
      {"--node", "--key", "--timeout"}, [&saved] { return !saved.offline; }, "--offline asks no node");

  const Command recovering = program.subcommand(
      keys_group, "recover", "Make a wallet from its 24 words, which are read from standard input",
      "  lifeledger recover\n  lifeledger recover --wallet owner.pem --protect < words.txt");
  add_new_wallet_flags(recovering, recovering.runs(recover),
                       "The account, if the words lack their account line");
}

}  // namespace client::cli
