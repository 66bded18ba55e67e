#include <fmt/core.h>

#include <csignal>

#include "client/cli/terminal.hpp"
#include "node/log.hpp"
#include "node/node.hpp"

namespace {

using client::cli::Exit;

Exit serve(const node::Options& options) {
  // Blocked before any thread starts, so that only `sigwait` below receives them.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGINT);
  sigaddset(&stop_signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);

  {
    const node::Node node(options);
    node::log::info(fmt::format("serving {} on {}", options.data, node.url()));
    client::cli::say(
        fmt::format("Lifeledger is at {}\nIts key is {}", node.url(), node.genesis().key.text()));
    int signal = 0;
    sigwait(&stop_signals, &signal);
    node::log::info("stopping");
  }
  node::log::info("stopped");
  return Exit::done;
}

}  // namespace

int main(int argc, char** argv) {
  client::cli::Program program(
      "lifeledgerd", "A Lifeledger node: checks moves, and keeps them in a signed log.",
      "  lifeledgerd --data ./life\n"
      "  lifeledgerd --data ./life --listen 0.0.0.0:8620 --origin example.org/life --pace 5");
  node::declare_flags(program.root(), program.root().runs(serve));
  return program.run(argc, argv);
}
