#pragma once

// The store's records as the API shows them.

#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"
#include "ledger/store/indexes.hpp"
#include "node/routes/routes.hpp"

namespace node {

[[nodiscard]] inline Json to_json(const ledger::RevivalRecord& revival) {
  return ledger::object("index", revival.index, "token", revival.call.token, "generation", revival.generation,
                        "row", revival.call.row, "col", revival.call.col, "by", revival.by.hex(), "entry",
                        revival.entry);
}

[[nodiscard]] inline Json to_json(const ledger::TokenRecord& token, const ledger::Indexes& indexes) {
  return ledger::object("token", token.id, "owner", token.owner.hex(), "minted_by", token.minted_by.hex(),
                        "used",
                        token.revival ? to_json(indexes.revival_record(*token.revival).value()) : Json());
}

[[nodiscard]] inline Json to_json(const contract::Holdings& account, const Account& key) {
  return ledger::object("account", key.hex(), "nonce", account.nonce, "credits", account.credits, "tokens",
                        account.tokens, "unused_tokens", account.unused_tokens, "games", account.games);
}

}  // namespace node
