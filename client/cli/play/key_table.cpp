#include "client/cli/play/key_table.hpp"

#include <fmt/format.h>

#include "client/cli/play/describe.hpp"

namespace client::cli {

std::string key_table(const contract::KeyList& keys, const Account& account, std::uint64_t now_ms,
                      const std::optional<PublicKey>& own) {
  constexpr std::string_view columns = "{:<64}  {:<5}  {}";
  std::string table = fmt::format(columns, "key", "role", "expires");
  for (const auto& [key, rights] : keys) {
    std::vector<std::string_view> remarks;
    if (rights.has_expired(now_ms)) remarks.emplace_back("expired");
    if (key == account) remarks.emplace_back("first key");
    if (key == own) remarks.emplace_back("this wallet");
    table += '\n' + fmt::format(columns, key.hex(), name_of(rights.role),
                                rights.until ? describe_time(*rights.until) : "never");
    if (!remarks.empty()) table += fmt::format("  ({})", fmt::join(remarks, ", "));
  }
  return table;
}

void note_keys_after_succession(const std::shared_ptr<Session>& session, const WalletFlags& wallet) {
  note("A succession that leaves entries behind can bring a revoked key back.");
  try {
    const Account account = wallet.account();
    SealedState state(session, std::nullopt);
    const auto [keys, assurance] = assured_keys(state, account);
    note(fmt::format(
        "These keys can now sign for account {}:\n{}\n{}\nRemove any that should not with: lifeledger revoke "
        "KEY",
        account.hex(), key_table(keys, account, state.session().now_ms()), sentence(describe(assurance))));
  } catch (const Distrust&) {
    throw;
  } catch (const std::runtime_error& error) {
    note(fmt::format("Your account's keys cannot be shown: {}\nCheck them with: lifeledger keys ACCOUNT",
                     error.what()));
  }
}

}  // namespace client::cli
