#pragma once

// The store's records as the API shows them.

#include "ledger/store/indexes.hpp"
#include "node/routes/routes.hpp"

namespace node {

[[nodiscard]] Json to_json(const ledger::RevivalRecord& revival);
[[nodiscard]] Json to_json(const ledger::TokenRecord& token, const ledger::Indexes& indexes);
[[nodiscard]] Json to_json(const contract::Holdings& account, const Account& key);

}  // namespace node
