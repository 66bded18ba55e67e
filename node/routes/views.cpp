#include "node/routes/views.hpp"

#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"

namespace node {
namespace {

using ledger::object;

Json account_or_null(const std::optional<Account>& account) {
  return account ? Json(account->hex()) : Json();
}

}  // namespace

Json to_json(const ledger::GenerationRecord& generation) {
  // clang-format off
  return object("generation", generation.generation,
                "rows", ledger::to_json(generation.board),
                "board_hash", contract::hash_of(generation.board).hex(),
                "population", generation.board.population(),
                "evolved_by", account_or_null(generation.evolved_by),
                "entry", generation.entry,
                "revived", ledger::array_of(generation.revived, [](const auto& one) { return to_json(one); }));
  // clang-format on
}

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
