#include "client/cli/play/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace client::cli {

void ListFlags::declare(const Command& command) {
  command.flag("--limit N", &limit, "At most this many").within(1, 100'000);
  node.declare(command);
}

std::pair<Flag, Flag> WhoseFlags::declare(const Command& command, const char* account_flag_name) {
  const Flag named = command.flag(account_flag_name, &account, "Only this account's");
  const Flag own = command.flag("--mine", &mine, "Only the wallet's").excludes(named);
  wallet.declare(command);
  command.refuse_unless({"--wallet"}, [this] { return mine; }, "only --mine filters the list by wallet");
  return {named, own};
}

std::optional<Account> WhoseFlags::load() const {
  if (mine) return wallet.load().public_key();
  return account ? std::optional(account_flag(*account)) : std::nullopt;
}

std::string ranking_query(const std::string& sort, const std::vector<std::string_view>& choices,
                          const life::Rule& rule) {
  if (std::ranges::count(choices, sort) == 0)
    throw BadInput(fmt::format("--sort is '{}'; it can be {}", sort, fmt::join(choices, ", ")));
  return fmt::format("?sort={}&rule={}", sort, protocol_spelling(rule));
}

void note_unscored(Session& session) {
  const std::optional<std::uint64_t> unscored = number_if_any(session.get("/v1/ledger"), "unscored");
  if (!unscored) throw Refused("this node's release has no rankings");
  if (*unscored > 0) note(fmt::format("The node has not yet scored {}.", counted(*unscored, "game")));
}

}  // namespace client::cli
