// fate: runs a pattern, a stream of patterns, or a game's start. For a game it also checks the node's score.

#include <fmt/core.h>

#include "client/cli/lab/fate.hpp"
#include "client/cli/play/assurance.hpp"
#include "client/cli/play/describe.hpp"
#include "client/cli/play/flags.hpp"
#include "client/lab/shape.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"

namespace client::cli {
namespace {

struct FateOptions {
  StartFlags start;
  std::optional<std::uint64_t> limit;
  bool stream = false;
  std::optional<std::string> game;
  NodeFlags node;
};

/// Why the node's score of a game is false, if it is. An unreported copy cannot be detected here.
std::optional<std::string> score_error(SealedState& state, const Json& game, const Start& start,
                                       const lab::FateReport& outlook) {
  const Json computed = to_json(outlook);
  for (const auto& [key, value] : computed.items()) {
    if (const Json& reported = field_of(game["fate"], key.c_str()); reported != value)
      return fmt::format("it gives {} as {}, and not {}", key, ledger::dump(reported), ledger::dump(value));
  }
  const std::optional<std::uint64_t> original = number_if_any(game, "copy_of");
  if (!original) return std::nullopt;
  const Generation theirs = assured_generation(state, contract::creator_game(*original), 0).generation;
  const bool is_copy = *original < number_of(game, "game") &&
                       lab::shape_of(theirs.board, theirs.rule) == lab::shape_of(start.board, start.rule);
  return is_copy ? std::nullopt : std::optional(fmt::format("it is not a copy of game {}", *original));
}

std::string describe_rank(Session& session, const Json& game) {
  if (const auto original = number_if_any(game, "copy_of"))
    return fmt::format("It is a copy of game {}, and so is not ranked.", *original);
  const Json place = session.get(fmt::format("/v1/games/{}/rank", number_of(game, "game")));
  const std::optional<std::uint64_t> rank = number_if_any(place, "rank");
  return rank ? fmt::format("The node ranks it {} of {}.", *rank, number_of(place, "ranked"))
              : "It is listed outside the ranking.";
}

void check_game(const FateOptions& options) {
  const GameId id = game_flag(*options.game);
  const auto session = options.node.connect();
  SealedState state(*session, std::nullopt);
  const auto number = id == GameId::infinite ? std::nullopt : std::optional<std::uint64_t>(0);
  const Generation first = assured_generation(state, id, number).generation;
  const Start start{first.board, first.rule};
  const std::uint64_t bound = lab::contest_limit(first.board.width());
  const lab::FateReport outlook = seek_fate(start, options.limit.value_or(bound));

  const Json game = session->get("/v1/games/" + to_string(id));
  const bool is_scored = game.contains("fate") && !game["fate"].is_null();
  const std::optional<std::string> error =
      is_scored ? score_error(state, game, start, outlook.limit == bound ? outlook : seek_fate(start, bound))
                : std::nullopt;
  if (options.node.json) {
    Json json = fate_json(start, outlook);
    json.update(ledger::object("game", ledger::to_json(id), "copy_of",
                               ledger::or_null(number_if_any(game, "copy_of")), "node_agrees",
                               is_scored ? Json(!error) : Json()));
    say_json(json);
  } else {
    say(fmt::format("From generation {} of {}:", first.number, describe(id, name_in(game, "name"))));
    print_fate(start, outlook);
    if (is_scored && !error) say("The node's score agrees. " + describe_rank(*session, game));
    if (!is_scored && number) say("The node has not scored it.");
  }
  if (error) throw Refused(fmt::format("the node's score of {} is false: {}", describe(id), *error));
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
