#pragma once

#include "ledger/console/command.hpp"

namespace client::cli {

/// The commands that need no node.
void add_lab_commands(const Command& program);

inline constexpr const char* lab_group = "Design offline";

void add_run_command(const Command& program);
void add_fate_command(const Command& program);
void add_rule_command(const Command& program);
void add_scan_command(const Command& program);
void add_search_command(const Command& program);

}  // namespace client::cli
