#pragma once

#include <chrono>
#include <filesystem>

#include "ledger/base/clock.hpp"
#include "ledger/base/json.hpp"
#include "ledger/format/problem.hpp"
#include "node/core/limits.hpp"

namespace node {

using namespace ledger::vocabulary;
using namespace std::chrono_literals;
namespace fs = std::filesystem;
using ledger::Json;
using ledger::now_ms;
using Clock = std::chrono::steady_clock;

[[nodiscard]] inline Problem unavailable(std::string why) {
  return {RequestError::unavailable, std::move(why)};
}

}  // namespace node
