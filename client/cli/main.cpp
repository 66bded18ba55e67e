#include "client/cli/commands.hpp"
#include "client/lab/instruction_set.hpp"

int main(int argc, char** argv) {
  using namespace client::cli;
  Program program("lifeledger", "Play, design and audit Conway's Game of Life on a ledger.",
                  "  lifeledger keygen\n"
                  "  lifeledger evolve --times 3\n"
                  "  lifeledger give-life 9 9\n"
                  "  lifeledger audit http://127.0.0.1:8620");
  program.root().check(client::lab::choose_instruction_set);
  for (const auto add :
       {add_wallet_commands,  add_key_commands,   add_evolve_command,    add_give_life_command,
        add_spawn_command,    add_send_commands,  add_name_command,      add_submit_command,
        add_account_commands, add_tokens_command, add_board_commands,    add_games_command,
        add_players_command,  add_log_command,    add_statement_command, add_audit_commands,
        add_validate_command, add_proof_command,  add_verify_command,    add_run_command,
        add_fate_command,     add_rule_command,   add_scan_command,      add_search_command}) {
    add(program.root());
  }
  return program.run(argc, argv);
}
