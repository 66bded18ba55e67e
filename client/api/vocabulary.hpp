#pragma once

#include "ledger/base/json.hpp"
#include "ledger/format/problem.hpp"

namespace client {
using namespace ledger::vocabulary;
using ledger::Json;
namespace limits = ledger::limits;
}  // namespace client
