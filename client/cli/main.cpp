#include "client/cli/lab/commands.hpp"
#include "client/cli/play/commands.hpp"
#include "ledger/console/command.hpp"

int main(int argc, char** argv) {
  client::cli::Program program("lifeledger", "Play, design and audit Conway's Game of Life on a ledger.",
                               "  lifeledger keygen\n"
                               "  lifeledger evolve --times 3\n"
                               "  lifeledger give-life 9 9\n"
                               "  lifeledger audit http://127.0.0.1:8620");
  client::cli::add_play_commands(program.root());
  client::cli::add_lab_commands(program.root());
  return program.run(argc, argv);
}
