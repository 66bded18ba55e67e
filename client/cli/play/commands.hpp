#pragma once

#include "ledger/console/command.hpp"

namespace client::cli {

/// The commands that use a ledger.
void add_play_commands(const Command& program);

inline constexpr const char* play_group = "Play";
inline constexpr const char* look_group = "Look";
inline constexpr const char* check_group = "Check";

void add_wallet_commands(const Command& program);
void add_move_commands(const Command& program);
void add_give_life_command(const Command& program);
void add_spawn_command(const Command& program);
void add_board_commands(const Command& program);
void add_list_commands(const Command& program);
void add_audit_commands(const Command& program);
void add_proof_commands(const Command& program);

}  // namespace client::cli
