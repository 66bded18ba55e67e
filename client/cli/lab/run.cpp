#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "client/cli/commands.hpp"
#include "client/cli/lab/output.hpp"
#include "client/cli/lab/start.hpp"
#include "client/lab/evolution.hpp"
#include "contract/life/step.hpp"

namespace client::cli {
namespace {

struct RunOptions {
  StartFlags start;
  OutputFlags output;
  std::optional<std::uint64_t> steps;
  std::uint64_t threads = 0;
  bool animate = false;
  bool json = false;
};

std::string caption(const life::Board& board, const life::Rule& rule, std::uint64_t generation) {
  return fmt::format("{} on {}x{}, generation {}, population {}", patterns::spell(rule), board.width(),
                     board.height(), generation, board.population());
}

/// Draws each frame over the one before, so that the last stays on the screen.
void animate(const FrameSequence& frames, const OutputFlags& flags) {
  catch_interrupts();
  const bool in_place = output_is_terminal();
  std::string rewind;
  for (std::uint64_t generation = frames.first; !interrupted();
       generation = flags.after(generation, frames)) {
    const patterns::DrawOptions drawing = terminal_drawing(/*on_one_screen=*/true);
    const life::Board board = frames.frame(generation).board;
    const std::string text = patterns::draw(board, drawing) +
                             caption(board, frames.rule, generation).substr(0, drawing.columns) + '\n';
    emit(rewind + text);
    if (generation == frames.last) return;
    if (!in_place) continue;
    rewind = fmt::format("\r\x1b[{}A\x1b[J", std::ranges::count(text, '\n'));
    std::this_thread::sleep_for(std::chrono::milliseconds(1000 / flags.fps));
  }
}

void run(const RunOptions& options) {
  std::string format = options.output.choose_format(output_is_terminal() ? "text" : "rle");
  // Converting a pattern to FILE.csv keeps its board.
  if (format == "csv" && !options.output.format && !options.steps) format = "sheet";
  const bool shares_stdout = options.json && options.output.format && !options.output.to_file();
  if (shares_stdout && (format == "png" || format == "gif")) {
    throw BadInput("JSON cannot hold that format; add --output FILE");
  }
  if (options.animate && (options.output.output || options.output.format)) {
    throw BadInput("--animate draws in the terminal; for a file, use --output FILE.gif without it");
  }
  Start start = options.start.load();
  life::Board& board = start.board;
  const bool endless = options.animate && output_is_terminal();
  const std::uint64_t steps = options.steps.value_or(endless ? ~std::uint64_t{0} : 0);

  std::uint64_t reached = 0;
  const auto reach = [&](std::uint64_t generation) {
    const std::uint64_t more = generation - std::exchange(reached, generation);
    if (more == 1) {
      board = life::step(board, start.rule);
    } else {
      board = lab::evolve(std::move(board), start.rule, more,
                          {options.threads, show_progress("Running", "generations")});
    }
    return Frame{board};
  };
  const FrameSequence frames{start.rule, 0, steps, reach};

  if (options.animate) {
    animate(frames, options.output);
  } else if (!options.json) {
    options.output.deliver(options.output.render(format, frames));
    if (format == "text" && !options.output.to_file()) say(caption(board, start.rule, steps));
  } else {
    if (options.output.to_file()) options.output.deliver(options.output.render(format, frames));
    const std::string text = shares_stdout ? options.output.render(format, frames) : "";
    reach(steps);
    Json json{{"width", board.width()},
              {"height", board.height()},
              {"rule", patterns::spell(start.rule)},
              {"generation", steps},
              {"population", board.population()}};
    if (shares_stdout) json["output"] = text;
    say_json(json);
  }
}

}  // namespace

void add_run_command(const Command& program) {
  const Command command =
      program.subcommand(lab_group, "run", "Evolve or convert a pattern",
                         "  lifeledger run glider.rle --steps 100 --output glider.gif\n"
                         "  lifeledger run xq4_153 --size 16x16 --animate\n"
                         "  lifeledger run --random --rule HighLife --steps 500 --format csv");
  RunOptions& options = command.runs(run);
  options.start.declare(command);
  command.flag("--steps N", &options.steps, "Generations to run (default: 0, or unlimited when animating)");
  options.output.declare(command, &options.animate);
  const Flag animated = command.flag("--animate", &options.animate, "Play the generations in the terminal");
  declare_threads(command, options.threads);
  command.flag("--json", &options.json, "Print the size, rule, generation and population as JSON")
      .excludes(animated);
}

}  // namespace client::cli
