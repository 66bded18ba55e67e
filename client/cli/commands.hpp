#pragma once

// Declares the function that adds each command to the program, and the groups in which the help lists them.

#include "client/api/vocabulary.hpp"
#include "ledger/base/text.hpp"
#include "ledger/console/command.hpp"
#include "ledger/console/terminal.hpp"

namespace client::cli {

using namespace ledger::console;
using ledger::counted;

inline constexpr const char* play_group = "Play";
inline constexpr const char* keys_group = "Wallets and keys";
inline constexpr const char* look_group = "Look";
inline constexpr const char* check_group = "Check";
inline constexpr const char* lab_group = "Design offline";

inline void say_result(bool wants_json, const Json& json, std::string_view text) {
  wants_json ? say_json(json) : say(text);
}

// Commands that use a ledger, in play/.
void add_wallet_commands(const Command& program);
void add_key_commands(const Command& program);
void add_evolve_command(const Command& program);
void add_give_life_command(const Command& program);
void add_spawn_command(const Command& program);
void add_send_commands(const Command& program);
void add_name_command(const Command& program);
void add_submit_command(const Command& program);
void add_account_commands(const Command& program);
void add_tokens_command(const Command& program);
void add_board_commands(const Command& program);
void add_games_command(const Command& program);
void add_players_command(const Command& program);
void add_log_command(const Command& program);
void add_fate_command(const Command& program);
void add_statement_command(const Command& program);
void add_audit_commands(const Command& program);
void add_validate_command(const Command& program);
void add_proof_command(const Command& program);
void add_verify_command(const Command& program);

// Commands that need no node, in lab/.
void add_run_command(const Command& program);
void add_rule_command(const Command& program);
void add_scan_command(const Command& program);
void add_search_command(const Command& program);

}  // namespace client::cli
