#include "node/routes/views.hpp"

#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"

namespace node {

using ledger::object;

Json to_json(const ledger::RevivalRecord& revival) {
  return object("index", revival.index, "token", revival.call.token, "generation", revival.generation, "row",
                revival.call.row, "col", revival.call.col, "by", revival.by.hex(), "entry", revival.entry);
}

Json to_json(const ledger::TokenRecord& token, const ledger::Indexes& indexes) {
  return object("token", token.id, "owner", token.owner.hex(), "minted_by", token.minted_by.hex(), "used",
                token.revival ? to_json(indexes.revival_record(*token.revival).value()) : Json());
}

Json to_json(const contract::Holdings& account, const Account& key) {
  return object("account", key.hex(), "nonce", account.nonce, "credits", account.credits, "tokens",
                account.tokens, "unused_tokens", account.unused_tokens, "games", account.games);
}

}  // namespace node
