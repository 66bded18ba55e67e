#pragma once

#include "ledger/base/json.hpp"
#include "ledger/format/vocabulary.hpp"

namespace client {
using namespace ledger::vocabulary;
using ledger::Json;
}  // namespace client
