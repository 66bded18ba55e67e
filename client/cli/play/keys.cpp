// The commands for an account's keys: keys, grant and revoke.

#include <fmt/format.h>

#include "client/api/past.hpp"
#include "client/cli/play/describe.hpp"
#include "client/cli/play/duration.hpp"
#include "client/cli/play/mover.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/local_fork.hpp"

namespace client::cli {
namespace {

void list_keys(const AccountAtFlags& options) {
  const Account account = options.load();
  std::optional<PublicKey> own;
  if (!options.account && (options.wallet.passphrase_file || !options.wallet.file().is_protected()))
    own = options.wallet.load().key.public_key();
  SealedState state = options.connect();
  const auto [assured, now_ms] = options.at
                                     ? past_keys(state.session(), account, *options.at)
                                     : PastKeys{assured_keys(state, account), state.session().now_ms()};
  const auto& [keys, assurance] = assured;
  Json list = Json::array();
  for (const auto& [key, rights] : keys) {
    list.push_back(ledger::object("key", key.hex(), "role", name_of(rights.role), "until",
                                  ledger::or_null(rights.until), "expired", rights.has_expired(now_ms)));
  }
  say_result(options.node.json,
             with_entry(ledger::object("account", account.hex(), "keys", list, "seal", seal_json(assurance)),
                        options.at),
             key_table(keys, account, now_ms, own) + '\n' + sentence(describe(assurance)));
  if (own && !options.at && !keys.contains(*own))
    note(fmt::format("This wallet's key, {}, is not among them: it was revoked, or never granted.",
                     own->hex()));
  state.require_policy_met(assurance);
}

/// Takes 64 hex digits, or a file with those digits, a public key or an unprotected wallet.
PublicKey public_key_flag(const std::string& text) {
  if (const auto key = PublicKey::parse(ledger::pasted_hex(text))) return *key;
  const std::string path = ledger::pasted_path(text);
  // The text is not quoted, because it may be a secret that was pasted by mistake.
  if (std::error_code absent; path != "-" && !std::filesystem::exists(path, absent))
    throw BadInput(
        "KEY is neither a public key, which is 64 hex digits, nor a file; 'lifeledger wallet' shows a "
        "wallet's key");
  const std::string contents = ledger::read_key_file(path);
  if (const auto key = PublicKey::parse(ledger::pasted_hex(contents))) return *key;
  if (ledger::is_encrypted_pem(contents))
    throw BadInput("{0} has a passphrase; see its public key with: lifeledger wallet --wallet {0}", path);
  if (const auto secret = ledger::SigningKey::from_pem(contents)) return secret->public_key();
  const auto key = ledger::public_key_from_pem(contents);
  if (!key) throw BadInput("cannot use {} as a public key: {}", path, key.error());
  return *key;
}

bool is_wallet_of(const Account& account, const std::string& key_flag) {
  const std::string path = ledger::pasted_path(key_flag);
  return std::filesystem::is_regular_file(path) &&
         account_line_in(ledger::read_key_file(path)).value_or(std::nullopt) == account;
}

struct GrantOptions {
  MoveFlags move;
  std::optional<std::string> key;
  std::optional<std::string> output;
  std::string role;
  std::optional<std::string> lifetime;
  NewPassphraseFlags protection;
};

/// The wallet is on the disk before its key is granted, so that no interruption leaves a granted key that
/// nobody has.
void save_granted_wallet(const Wallet& wallet, const GrantOptions& options) {
  if (!wallet.save_new(*options.output, options.protection.passphrase()))
    throw Refused("{} exists, and a wallet is never overwritten", *options.output);
  note(
      fmt::format("The new wallet is in {}. Its key is {}.", *options.output, wallet.key.public_key().hex()));
  ledger::warn_if_exposed(*options.output, note);
}

void grant(const GrantOptions& options) {
  const std::optional<contract::KeyRole> role = contract::parse_role(ledger::lowercase(options.role));
  if (!role) throw BadInput("--role is '{}'; it can be owner, full or play", options.role);
  if (role == contract::KeyRole::owner && options.lifetime)
    throw BadInput("an owner key cannot expire; leave out --for, or choose --role full");
  const std::uint64_t lifetime_ms = options.lifetime ? duration_ms_flag(*options.lifetime) : 0;
  if (!options.key && !options.output)
    throw BadInput("give the KEY to grant, or --output FILE to make a new one");
  if (options.output == "-")
    throw BadInput("name a file for the wallet: a secret key is never written to standard output");
  if (options.output && std::filesystem::exists(*options.output)) {
    throw Refused(
        "{0} exists, and a wallet is never overwritten. Name another file, or grant that one with:\n"
        "  lifeledger grant {0} --role {1}",
        *options.output, name_of(*role));
  }
  const auto new_key = ledger::SigningKey::generate();
  contract::Grant call{options.key ? public_key_flag(*options.key) : new_key.public_key(), *role};
  if (!ledger::has_prime_order(call.key))
    throw Refused("no wallet has the key {}, so a digit is probably wrong", call.key.hex());

  Mover mover(options.move);
  if (options.lifetime) call.until = std::min(mover.now_ms() + lifetime_ms, limits::max_number);
  const bool writes_wallet = options.output && !options.move.dry_run;
  if (writes_wallet) {
    if (!options.move.sign_only) mover.simulate({call});  // A refusal should leave no useless wallet.
    save_granted_wallet({new_key, mover.account()}, options);
  }
  try {
    mover.make({call});
    mover.finish(ledger::object("account", mover.account().hex(), "key", call.key.hex(), "role",
                                name_of(call.role), "until", ledger::or_null(call.until), "wallet",
                                ledger::or_null(options.output)));
  } catch (const std::runtime_error&) {
    if (writes_wallet) {
      note(fmt::format(
          "The wallet is kept. If 'lifeledger keys' does not list its key, grant it with:\n"
          "  lifeledger grant {} --role {}{}",
          call.key.hex(), name_of(call.role), options.lifetime ? " --for '" + *options.lifetime + "'" : ""));
    }
    throw;
  }
  if (writes_wallet && !mover.offline() && ledger::is_local_fork(mover.session().log().lineage().key()))
    note("That wallet works only on this local fork. Keep the wallet that you have for the real ledger.");
  if (options.key && !options.move.dry_run && call.key != mover.account() &&
      !is_wallet_of(mover.account(), *options.key)) {
    note(fmt::format(
        "If that key's wallet does not name this account yet, run there:\n  lifeledger wallet --account {}",
        mover.account().hex()));
  }
}

struct RevokeOptions {
  MoveFlags move;
  std::string key;
  std::uint64_t nonces = 1;
};

PublicKey key_starting_with(const std::string& start, Mover& mover) {
  const Account& account = mover.account();
  SealedState state = mover.sealed_state();
  contract::KeyList matches = assured_keys(state, account, mover.ask(keys_question(state, account))).keys;
  std::erase_if(matches, [&](const auto& item) { return !item.first.hex().starts_with(start); });
  if (matches.empty())
    throw Refused("none of the account's keys starts with {}; list them with: lifeledger keys", start);
  if (matches.size() > 1) {
    throw BadInput("{} keys start with {}, so give more digits:\n{}", matches.size(), start,
                   key_table(matches, account, state.session().now_ms()));
  }
  return matches.begin()->first;
}

void revoke_key(const RevokeOptions& options) {
  std::string digits = ledger::pasted_hex(options.key);
  // A shortened key is often shown with an ellipsis.
  for (const std::string_view ellipsis : {"...", "…"}) {
    if (digits.ends_with(ellipsis)) digits.resize(digits.size() - ellipsis.size());
  }
  const bool is_start = !digits.empty() && digits.size() < 2 * PublicKey::size &&
                        digits.find_first_not_of("0123456789abcdef") == std::string::npos;
  contract::Revoke call;
  if (!is_start) call.key = public_key_flag(options.key);

  Mover mover(options.move, Mover::Turn::skip);
  if (is_start && mover.offline()) throw BadInput("with no node to ask, give all 64 digits of the key");
  if (is_start) call.key = key_starting_with(digits, mover);
  for (std::uint64_t i = 0; i < options.nonces; ++i) mover.make({call});
  mover.finish(ledger::object("account", mover.account().hex(), "key", call.key.hex()));
}

}  // namespace

void add_key_commands(const Command& program) {
  const Command listing = program.subcommand(keys_group, "keys", "List the keys that can sign for an account",
                                             "  lifeledger keys\n  lifeledger keys --at 40");
  listing.runs(list_keys).declare_with_at(listing);

  const Command granting = program.subcommand(
      keys_group, "grant", "Let another key sign for your account, or change its role",
      "  lifeledger grant --role play --for 30d --output bot.pem\n  lifeledger grant \"$key\" --role full\n"
      "  lifeledger grant --role owner --output new-owner.pem --protect");
  GrantOptions& granted = granting.runs(grant);
  const Flag existing =
      granting.flag("KEY", &granted.key, "A key made elsewhere: 64 hex digits, or a public key file");
  const Flag output =
      granting.flag("--output FILE", &granted.output, "Make a new key, and write its wallet there")
          .excludes(existing);
  granting
      .flag("--role ROLE", &granted.role,
            "owner (everything), full (all but managing keys), or play (no transfers either)")
      .required();
  granting.flag("--for TIME", &granted.lifetime,
                "How long it can sign, such as 12h or 30d (default: until it is revoked)");
  const auto [asked, from_file] = granted.protection.declare(granting);
  asked.needs(output);
  from_file.needs(output);
  granted.move.declare(granting);

  const Command revoking = program.subcommand(
      keys_group, "revoke", "Stop a key from signing for your account", "  lifeledger revoke 3fa85c1e");
  RevokeOptions& revoked = revoking.runs(revoke_key);
  revoking.flag("KEY", &revoked.key, "The key, or its first digits, from 'lifeledger keys'").required();
  const Flag signing = revoked.move.declare(revoking);
  revoking.flag("--nonces N", &revoked.nonces, "Sign it for this many nonces, in case the key keeps moving")
      .needs(signing)
      .within(1, 50'000);
}

}  // namespace client::cli
