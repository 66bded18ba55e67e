// fate: runs a pattern, a stream of patterns, or a game's start. For a game it also checks the node's score.

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <optional>

#include "client/cli/lab/start.hpp"
#include "client/cli/play/describe.hpp"
#include "client/cli/play/flags.hpp"
#include "client/cli/play/score_check.hpp"
#include "client/lab/contest.hpp"
#include "client/lab/outlook.hpp"
#include "client/patterns/read.hpp"
#include "contract/life/board.hpp"
#include "contract/life/rule.hpp"
#include "contract/life/step.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"

namespace client::cli {
namespace {

/// The first generation, up to 100, in which the pattern spans the torus and so can interact with itself
/// across the edge.
std::optional<std::uint64_t> first_wraparound(const life::Board& board, const life::Rule& rule) {
  constexpr int generations = 100;
  // Under B0 the empty space around it comes alive, and a pattern has no extent.
  const int last = (rule.birth & 1) == 0 ? generations : 0;
  const int margin = (last + 1) * rule.radius();
  life::Board padded(board.width() + 2 * margin, board.height() + 2 * margin);
  life::for_each_live_cell(board, [&](life::Cell cell) { padded.set({cell.x + margin, cell.y + margin}); });

  for (int generation = 0; generation <= last; ++generation, padded = life::step(padded, rule)) {
    life::Cell least{padded.width(), padded.height()};
    life::Cell most;
    life::for_each_live_cell(padded, [&](life::Cell cell) {
      least = {std::min(least.x, cell.x), std::min(least.y, cell.y)};
      most = {std::max(most.x, cell.x), std::max(most.y, cell.y)};
    });
    const int gap = std::min(board.width() - (most.x - least.x + 1), board.height() - (most.y - least.y + 1));
    if (gap < 2 * rule.radius()) return generation;
  }
  return std::nullopt;
}

/// The default limit depends on the board's size, so that the wait is about the same for most boards.
lab::FateReport seek_fate(const Start& start, std::optional<std::uint64_t> limit) {
  const auto default_limit =
      std::clamp<std::uint64_t>(10'000'000'000 / start.board.words().size(), 100'000, 20'000'000);
  return lab::fate_report_of(start.board, start.rule, limit.value_or(default_limit),
                             [progress = show_progress("Looking for a repeat", "steps")](
                                 std::uint64_t steps) { progress(steps, 0); });
}

/// Returns a warning if the default torus is small enough to change the pattern's fate.
std::optional<std::string> torus_warning(const Start& start) {
  const auto generation = start.is_tight_fit ? first_wraparound(start.board, start.rule) : std::nullopt;
  if (!generation) return std::nullopt;
  return fmt::format(
      "the default {}x{} torus makes the pattern meet itself across the edge{}, so this may not be its fate "
      "in open space. Give a larger --size",
      start.board.width(), start.board.height(),
      *generation == 0 ? "" : fmt::format(" in generation {}", *generation));
}

Json fate_json(const Start& start, const lab::FateReport& outlook) {
  Json json = ledger::object("width", start.board.width(), "height", start.board.height(), "rule",
                             patterns::spell(start.rule), "fate", outlook.kind());
  json.update(to_json(outlook));
  return json;
}

void print_fate(const Start& start, const lab::FateReport& outlook) {
  const lab::Fate& fate = outlook.fate;
  say(fmt::format("Under {} on {}x{}, the pattern {}.", patterns::spell(start.rule), start.board.width(),
                  start.board.height(), outlook.summary()));
  if (fate.cycle) {
    say(fmt::format("  lifespan    {}\n  period      {}{}", fate.cycle->lifespan, fate.cycle->period,
                    outlook.ship ? ", to travel around the torus" : ""));
  }
  say(fmt::format("  population  {}\n  peak        {} at generation {}", fate.board.population(),
                  fate.peak_population, fate.peak_generation));
  if (!fate.cycle) return note("Raise --max-steps to look further.");
  if (outlook.ship) return;
  for (const lab::Ship& ship : lab::ships_on(fate.board, start.rule, fate.cycle->period)) {
    say(fmt::format("  holds       a ship, {}, that moves ({},{})", ship.speed(), ship.dx, ship.dy));
  }
}

/// Reads patterns from the file or standard input, and prints each fate as a line of JSON as soon as it is
/// known.
void print_fates_of_stream(const StartFlags& flags, std::optional<std::uint64_t> limit) {
  (void)flags.torus();  // Report a bad flag now, not as an error in each pattern.
  patterns::Choices choices = flags.reading.parse(flags.rule.rule.has_value());
  const std::string path = flags.file.value_or("-");
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  std::istream& input = path == "-" ? std::cin : file;
  for (std::size_t left = std::exchange(choices.skip_lines, 0); left > 0 && input; --left)
    input.ignore(std::numeric_limits<std::streamsize>::max(), '\n');

  std::uint64_t count = 0;
  std::uint64_t failures = 0;
  while (std::optional<std::string> text = patterns::take_pattern(input)) {
    const std::string source = fmt::format("pattern {}", ++count);
    try {
      patterns::Pattern pattern = patterns::read_pattern(std::move(*text), source, choices);
      Json reading = ledger::object("read_as", pattern.read_as, "warnings", pattern.warnings);
      const Start start = flags.from(std::move(pattern), source);
      if (const auto warning = torus_warning(start)) reading["warnings"].push_back(*warning);
      Json json = fate_json(start, seek_fate(start, limit));
      json.update(reading);
      say_json(json);
    } catch (const BadInput& error) {
      ++failures;
      say_json(ledger::object("error", ledger::printable(error.what())));
    }
  }
  if (!input.eof())
    throw IoError("cannot read {}: {}", patterns::source_name(path), std::generic_category().message(errno));
  if (failures > 0) throw BadInput("{} of {} could not be read", failures, counted(count, "pattern"));
}

struct FateOptions {
  StartFlags start;
  std::optional<std::uint64_t> limit;
  bool stream = false;
  std::optional<std::string> game;
  NodeFlags node;
};

void print_ranks(const Json& standing) {
  const auto rank_in = [](const Json& ranking) {
    if (const auto original = number_if_any(ranking, "copy_of"))
      return fmt::format("it is a copy of game {}, and so is not ranked", *original);
    const std::optional<std::uint64_t> rank = number_if_any(ranking, "rank");
    return rank ? fmt::format("the node ranks it {} of {}", *rank, number_of(ranking, "ranked"))
                : "it is listed outside the ranking";
  };
  say("The node's score agrees. " + sentence(rank_in(standing)));
  for (const Json& in_class : standing.value("classes", Json::array()))
    say(fmt::format("Among starts of at most {} cells, {}.", number_of(in_class, "max_cells"),
                    rank_in(in_class)));
}

void check_game(const FateOptions& options) {
  const GameId id = game_flag(*options.game);
  SealedState state(options.node.connect(), std::nullopt);
  Session& session = state.session();
  const auto number = id == GameId::infinite ? std::nullopt : std::optional<std::uint64_t>(0);
  const Generation first = assured_generation(state, id, number).generation;
  const auto logged = number ? std::optional(found_start(session, first)) : std::nullopt;
  const Start start{first.board, first.rule};
  const std::uint64_t bound = lab::contest_limit(first.board.width());
  const lab::FateReport outlook = seek_fate(start, options.limit.value_or(bound));

  const std::string path = "/v1/games/" + to_string(id);
  const Json game = session.get(path);
  const bool is_scored = logged && game.contains("fate") && !game["fate"].is_null();
  const Json standing = is_scored ? session.get(path + "/rank") : Json::object();
  const std::optional<std::string> error =
      logged ? score_error(session, *logged, outlook.limit == bound ? outlook : seek_fate(start, bound), game,
                           standing)
             : std::nullopt;
  if (options.node.json) {
    using ledger::or_null;
    Json json = fate_json(start, outlook);
    json.update(ledger::object(
        "game", ledger::to_json(id), "found", logged ? Json(logged->found) : Json(), "copy_of",
        or_null(number_if_any(game, "copy_of")), "rank", or_null(number_if_any(standing, "rank")), "classes",
        standing.value("classes", Json::array()), "node_agrees", is_scored || error ? Json(!error) : Json()));
    say_json(json);
  } else {
    say(fmt::format("From generation {} of {}:", first.number, describe(id, name_in(game, "name"))));
    print_fate(start, outlook);
    if (logged) say(fmt::format("The signed log shows that it was found in entry {}.", logged->found));
    if (first.is_hidden) say("The node's operator hides it, so it is not ranked.");
    if (is_scored && !error && !first.is_hidden) print_ranks(standing);
    if (!is_scored && logged) say("The node has not scored it.");
  }
  if (error) throw Refused("the node's score of {} is false: {}", describe(id), *error);
}

void fate(const FateOptions& options) {
  const StartFlags& given = options.start;
  if (options.game) {
    if (given.file || given.random || given.size || given.rule.rule || given.placement.is_given())
      throw BadInput("--game takes its board and rule from the ledger, so give neither");
    return check_game(options);
  }
  if (options.stream) {
    if (given.random) throw BadInput("choose one of --stream and --random");
    return print_fates_of_stream(given, options.limit);
  }
  const Start start = given.load();
  if (const auto warning = torus_warning(start)) note(fmt::format("Warning: {}.", *warning));
  const lab::FateReport outlook = seek_fate(start, options.limit);
  options.node.json ? say_json(fate_json(start, outlook)) : print_fate(start, outlook);
}

}  // namespace

void add_fate_command(const Command& program) {
  const Command command = program.subcommand(lab_group, "fate", "Run a pattern until a board repeats exactly",
                                             "  lifeledger fate acorn.rle\n"
                                             "  lifeledger fate xq4_153 --size 8x6 --json\n"
                                             "  cat *.rle | lifeledger fate --stream --size 32x32\n"
                                             "  lifeledger fate --game 0");
  FateOptions& options = command.runs(fate);
  options.start.declare(command);
  command
      .flag("--max-steps,--steps N", &options.limit,
            "Give up at this generation (default: 20000000, less on large boards)")
      .within(1, lab::max_step_limit);
  const Flag streaming = command.flag("--stream", &options.stream,
                                      "Read many patterns, and answer each at once with a line of JSON");
  command.flag("--game G", &options.game, "Take a game's start from a node, and check the node's score of it")
      .excludes(streaming);
  options.node.declare(command);
}

}  // namespace client::cli
