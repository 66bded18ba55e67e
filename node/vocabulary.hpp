#pragma once

#include "ledger/json.hpp"
#include "ledger/vocabulary.hpp"

namespace node {
using namespace ledger::vocabulary;
using ledger::Json;
}  // namespace node
