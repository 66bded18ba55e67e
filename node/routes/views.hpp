#pragma once

// The store's records as the API shows them.

#include "ledger/store/indexes.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

[[nodiscard]] Json to_json(const ledger::GameRecord& game);
[[nodiscard]] Json to_json(const ledger::GenerationRecord& generation);
[[nodiscard]] Json to_json(const ledger::RevivalRecord& revival);
[[nodiscard]] Json to_json(const ledger::TokenRecord& token, const ledger::Reader& state);
[[nodiscard]] Json to_json(const ledger::AccountRecord& account, const Account& key);

}  // namespace node
