#pragma once

// Names that are used so often that the higher layers import them unqualified.

#include "contract/transition.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/base/limits.hpp"

namespace ledger::vocabulary {

namespace records = contract::records;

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
using ledger::BadInput;
using ledger::Corruption;
using ledger::DiskError;
using ledger::IoError;
using ledger::Refused;

}  // namespace ledger::vocabulary

namespace ledger {
using namespace vocabulary;
}
