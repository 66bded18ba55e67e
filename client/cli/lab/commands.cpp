#include "client/cli/lab/commands.hpp"

namespace client::cli {

void add_lab_commands(const Command& program) {
  add_run_command(program);
  add_fate_command(program);
  add_rule_command(program);
  add_scan_command(program);
  add_search_command(program);
}

}  // namespace client::cli
