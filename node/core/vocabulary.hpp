#pragma once

#include "ledger/base/json.hpp"
#include "ledger/format/problem.hpp"
#include "node/core/limits.hpp"

namespace node {
using namespace ledger::vocabulary;
using ledger::Json;
}  // namespace node
