#pragma once

#include "ledger/base/json.hpp"
#include "ledger/format/vocabulary.hpp"

namespace node {
using namespace ledger::vocabulary;
using ledger::Json;
}  // namespace node
