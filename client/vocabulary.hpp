#pragma once

#include "ledger/json.hpp"
#include "ledger/vocabulary.hpp"

namespace client {
using namespace ledger::vocabulary;
using ledger::Json;
}  // namespace client
