#include <fmt/core.h>

#include <cstddef>
#include <nlohmann/json.hpp>

#include "client/cli/commands.hpp"
#include "client/cli/lab/input.hpp"
#include "client/cli/play/mover.hpp"
#include "client/cli/play/suggestions.hpp"
#include "contract/life/board.hpp"

namespace client::cli {
namespace {

/// One call of the transaction is its `expect`.
constexpr std::size_t max_cells = limits::transaction_calls - 1;

struct GiveLifeOptions {
  MoveFlags move;
  std::vector<std::string> cells;
  std::optional<std::string> tokens;
  std::optional<std::uint64_t> generation;
  std::optional<std::string> pattern;
  ReadingFlags reading;
  PlacementFlags placement;
  bool any_board = false;
  bool suggest = false;
  std::uint64_t top = 10;
};

std::vector<std::uint64_t> numbers_in(const std::vector<std::string>& words, std::string_view what) {
  std::vector<std::uint64_t> numbers;
  for (const std::string& word : words) {
    for (const std::string_view digits : ledger::split(word, ',')) {
      if (!digits.empty()) numbers.push_back(number_flag(digits, what));
    }
  }
  return numbers;
}

std::vector<contract::GiveLife> named_cells(const GiveLifeOptions& options) {
  const std::vector<std::uint64_t> numbers = numbers_in(options.cells, "a row or a column");
  if (numbers.empty() || numbers.size() % 2 != 0)
    throw BadInput("give each cell as ROW COL, as in: lifeledger give-life 9 9");
  std::vector<contract::GiveLife> cells;
  for (std::size_t i = 0; i < numbers.size(); i += 2)
    cells.push_back({.row = numbers[i], .col = numbers[i + 1]});
  return cells;
}

/// The cells of the shape that are not alive already.
std::vector<contract::GiveLife> missing_cells(const GiveLifeOptions& options, patterns::Pattern shape,
                                              const std::optional<Generation>& now) {
  if (!now) throw BadInput("--pattern needs a node, to see which cells are alive");
  const life::Board wanted = options.placement.place(std::move(shape), now->board.size(), *options.pattern);
  if (wanted.population() == 0) throw BadInput("the pattern has no live cells");
  std::vector<contract::GiveLife> cells;
  life::for_each_live_cell(wanted, [&](life::Cell cell) {
    if (now->board.alive(cell)) return;
    cells.push_back({.row = static_cast<std::uint64_t>(cell.y), .col = static_cast<std::uint64_t>(cell.x)});
  });
  if (cells.empty()) throw Refused("every cell of the pattern is alive already");
  const std::uint64_t skipped = wanted.population() - cells.size();
  if (skipped > 0)
    note(fmt::format("Skipping {}.",
                     counted(skipped, "cell that is alive already", "cells that are alive already")));
  return cells;
}

std::vector<TokenId> choose_tokens(const GiveLifeOptions& options, Mover& mover,
                                   std::optional<Answer>& answer, std::size_t count) {
  if (options.tokens) {
    std::vector<TokenId> tokens = numbers_in({*options.tokens}, "a token");
    if (tokens.size() != count)
      throw BadInput("--token names {} for {}", counted(tokens.size(), "token"), counted(count, "cell"));
    return tokens;
  }
  if (!answer) throw BadInput("with no node to ask, name the tokens with --token");
  return mover.choose_tokens(*answer, mover.unused_tokens(max_cells), count);
}

/// Makes the move valid only on the board that the player saw, if that is known.
std::optional<contract::Expect> expectation(const GiveLifeOptions& options,
                                            const std::optional<Generation>& now) {
  if (options.generation) return contract::Expect{GameId::infinite, *options.generation};
  if (!now || options.any_board) return std::nullopt;
  return contract::Expect{GameId::infinite, now->number, contract::hash_of(now->board)};
}

/// Leaves out each cell that has come alive meanwhile, and says which generation the others changed.
Mover::Review skip_living_cells(const Generation& seen) {
  return [&seen](const OrProblem<ledger::Receipt>& outcome, std::vector<Call>& calls) {
    if (outcome && !outcome->events.empty()) {
      const std::uint64_t applied_to = outcome->events.front().generation;
      note(applied_to > seen.number
               ? fmt::format("It landed on generation {}, {} after the one that was read.", applied_to,
                             applied_to - seen.number)
               : fmt::format("It landed on generation {}, the one that was read.", applied_to));
    }
    if (outcome || !outcome.error().is(Code::cell_alive) || calls.size() == 1) return false;
    const std::uint64_t position = outcome.error().call.value_or(calls.size());
    if (position >= calls.size()) return false;
    const auto& alive = std::get<contract::GiveLife>(calls[position]);
    note(fmt::format("Row {}, column {} is alive by now, so token {} is kept.", alive.row, alive.col,
                     alive.token));
    calls.erase(calls.begin() + static_cast<std::ptrdiff_t>(position));
    return true;
  };
}

void give_life(const GiveLifeOptions& options) {
  if (options.suggest) {
    const auto session = options.move.node.connect(options.move.wallet);
    return print_suggestions(fetch_generation(*session, GameId::infinite, options.generation), options.top,
                             options.move.node.json);
  }
  if (!options.pattern && options.placement.is_given()) {
    throw BadInput("--at, --rotate and --flip place a --pattern");
  }
  std::vector<contract::GiveLife> cells;
  patterns::Pattern shape;
  if (options.pattern) {
    shape = options.reading.load(*options.pattern, /*has_own_rule=*/true);
  } else {
    cells = named_cells(options);
  }

  Mover mover(options.move);
  std::optional<Generation> now;
  std::optional<Answer> answer;
  if (!mover.offline()) {
    Question question = generation_question(GameId::infinite);
    if (!options.tokens) question.reads.push_back(mover.unused_tokens(max_cells).page());
    now = generation_in(answer.emplace(mover.ask(question)), GameId::infinite);
  }
  if (options.pattern) cells = missing_cells(options, std::move(shape), now);
  if (cells.size() > max_cells)
    throw BadInput("one transaction holds at most {} cells, and these are {}", max_cells, cells.size());
  const std::vector<TokenId> tokens = choose_tokens(options, mover, answer, cells.size());

  std::vector<Call> calls;
  if (const auto expected = expectation(options, now)) calls.emplace_back(*expected);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i].token = tokens[i];
    calls.emplace_back(cells[i]);
  }
  mover.make(calls, options.any_board && now ? skip_living_cells(*now) : nullptr);
  mover.finish();
}

}  // namespace

void add_give_life_command(const Command& program) {
  const Command command = program.subcommand(
      play_group, "give-life", "Spend tokens to bring cells of Infinite to life, all at once",
      "  lifeledger give-life 9 9\n  lifeledger give-life 4,4 4,5 4,6 --generation 12\n"
      "  lifeledger give-life --pattern glider.rle --at 2,2\n"
      "  lifeledger give-life --suggest");
  GiveLifeOptions& options = command.runs(give_life);
  const Flag cells =
      command.flag("CELLS", &options.cells, "ROW COL for each cell, counted from 0 at the top left");
  const Flag pattern = command
                           .flag("--pattern FILE", &options.pattern,
                                 "A shape in any format; cells that are alive already are skipped")
                           .excludes(cells);
  options.reading.declare(command);
  options.placement.declare(command);
  const Flag suggesting = command
                              .flag("--suggest", &options.suggest,
                                    "Spend nothing, and find cells or a shape that keep Infinite active")
                              .excludes(cells)
                              .excludes(pattern);
  command.flag("--top N", &options.top, "How many cells to suggest").within(1, 10'000).needs(suggesting);
  command.flag("--token ID,...", &options.tokens, "One token for each cell (default: the lowest unused)");
  const Flag pinning =
      command.flag("--generation N", &options.generation, "Only if Infinite is still at this generation")
          .within(0, limits::max_number);
  command
      .flag("--any-board", &options.any_board,
            "Move even if the board has changed; cells that are alive by then are skipped")
      .excludes(pinning);
  options.move.declare(command);
}

}  // namespace client::cli
