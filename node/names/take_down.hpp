#pragma once

#include <algorithm>

#include "ledger/base/pasted.hpp"
#include "node/core/options.hpp"
#include "node/core/role.hpp"
#include "node/names/names.hpp"

namespace node {

/// `--take-down`, whether or not a node runs on the folder. Returns the name that is gone. Throws `Refused`
/// if there is none.
[[nodiscard]] inline std::string take_down(const TakeDownOptions& options) {
  const std::string& subject = options.subject;
  const std::optional<Account> account = Account::parse(ledger::pasted_hex(subject));
  const std::optional<std::uint64_t> game = ledger::parse_number(subject);
  if (!account && !game)
    throw BadInput("--take-down takes an account's 64 hex digits or a game's number, and not '{}'", subject);
  const fs::path path = NameFile::in(options.data);
  if (!fs::exists(path)) throw BadInput(options.data + " has no names.db");

  NameFile file(path, ledger::Database::Mode::read_write);
  std::vector<Naming> held =
      account ? std::vector{file.find(*account, {}).value_or(Naming{})} : file.namings_of(*game);
  std::erase_if(held, [](const Naming& naming) { return naming.name.empty(); });
  if (held.empty()) throw Refused("{} {} has no name", account ? "account" : "game", subject);

  std::string name = held.front().name;
  for (Naming& naming : held) {
    naming.time_ms = std::max(naming.time_ms, now_ms());
    naming.name.clear();
    naming.signer.reset();
    naming.signature.reset();
  }
  file.merge(held);
  return name;
}

}  // namespace node
