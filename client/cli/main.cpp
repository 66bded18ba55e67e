#include "client/cli/command.hpp"

int main(int argc, char** argv) {
  client::cli::Program program("lifeledger", "Play, design and audit Conway's Game of Life on a ledger.",
                               "  lifeledger keygen\n"
                               "  lifeledger evolve --times 3\n"
                               "  lifeledger give-life 9 9\n"
                               "  lifeledger audit http://127.0.0.1:8620");
  return program.run(argc, argv);
}
