#include "client/cli/play/commands.hpp"

namespace client::cli {

void add_play_commands(const Command& program) {
  add_wallet_commands(program);
  add_move_commands(program);
  add_give_life_command(program);
  add_spawn_command(program);
  add_board_commands(program);
  add_list_commands(program);
  add_audit_commands(program);
  add_proof_commands(program);
}

}  // namespace client::cli
