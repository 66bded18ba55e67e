#pragma once

// The contract's words that the rooms above it use on almost every line.

#include "contract/transition.hpp"
#include "ledger/base/limits.hpp"

namespace ledger::vocabulary {

using contract::Account;
using contract::Call;
using contract::Code;
using contract::Event;
using contract::GameId;
using contract::Hash;
using contract::Refusal;
using contract::refuse;
using contract::Result;
using contract::TokenId;

}  // namespace ledger::vocabulary

namespace ledger {
using namespace vocabulary;
}
