#pragma once

#include "ledger/console/command.hpp"
#include "node/core/options.hpp"

namespace node {

/// Declares the flags of `lifeledgerd`, and makes the command call `run` with the task that they describe.
void declare_flags(const ledger::console::Command& command, void (*run)(const Task&));

}  // namespace node
