#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "client/cli/play/commands.hpp"
#include "client/cli/play/mover.hpp"
#include "client/text.hpp"
#include "contract/contract.hpp"

namespace client::cli {
namespace {

using ledger::BadInput;

/// One call of the transaction is its `expect`.
constexpr std::size_t most_cells = limits::transaction_calls - 1;

struct Options {
  MoveFlags move;
  std::vector<std::string> cells;
  std::optional<std::string> tokens;
  std::optional<std::uint64_t> generation;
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

std::vector<contract::GiveLife> named_cells(const Options& options) {
  const std::vector<std::uint64_t> numbers = numbers_in(options.cells, "a row or a column");
  if (numbers.empty() || numbers.size() % 2 != 0)
    throw BadInput("give each cell as ROW COL, as in: lifeledger give-life 9 9");
  std::vector<contract::GiveLife> cells;
  for (std::size_t i = 0; i < numbers.size(); i += 2)
    cells.push_back({.row = numbers[i], .col = numbers[i + 1]});
  return cells;
}

std::vector<TokenId> choose_tokens(const Options& options, Mover& mover, std::size_t count) {
  if (options.tokens) {
    std::vector<TokenId> tokens = numbers_in({*options.tokens}, "a token");
    if (tokens.size() != count)
      throw BadInput(
          fmt::format("--token names {} for {}", counted(tokens.size(), "token"), counted(count, "cell")));
    return tokens;
  }
  if (mover.offline()) throw BadInput("with no node to ask, name the tokens with --token");
  std::vector<TokenId> tokens;
  for (const Json& token : mover.session().list(
           "/v1/accounts/" + mover.account().hex() + "/tokens?unused=true", "tokens", count)) {
    tokens.push_back(number_of(token, "token"));
  }
  if (tokens.size() < count) {
    throw Refused(
        fmt::format("this takes {0} and you have {1} unused; earn {2} with: lifeledger evolve --times {2}",
                    counted(count, "token"), tokens.size(), count - tokens.size()));
  }
  return tokens;
}

/// Pins the move to the board that the player saw, where that is known.
std::optional<contract::Expect> expectation(const Options& options, Mover& mover) {
  if (options.generation) return contract::Expect{GameId::infinite, *options.generation};
  if (mover.offline()) return std::nullopt;
  const Generation now = mover.session().generation(GameId::infinite);
  return contract::Expect{GameId::infinite, now.number, contract::hash_of(now.board)};
}

Exit give_life(const Options& options) {
  std::vector<contract::GiveLife> cells = named_cells(options);
  if (cells.size() > most_cells)
    throw BadInput(
        fmt::format("one transaction holds at most {} cells, and these are {}", most_cells, cells.size()));
  Mover mover(options.move);
  const std::vector<TokenId> tokens = choose_tokens(options, mover, cells.size());

  std::vector<Call> calls;
  if (const auto expected = expectation(options, mover)) calls.emplace_back(*expected);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i].token = tokens[i];
    calls.emplace_back(cells[i]);
  }
  return mover.make_only(calls);
}

}  // namespace

void add_give_life_command(const Command& program) {
  const Command command = program.subcommand(
      play_group, "give-life", "Spend tokens to bring cells of Infinite to life, all at once",
      "  lifeledger give-life 9 9\n  lifeledger give-life 4,4 4,5 4,6 --generation 12");
  Options& options = command.runs(minding_the_node<give_life, Options>);
  command.flag("CELLS", &options.cells, "ROW COL for each cell, counted from 0 at the top left");
  command.flag("--token ID,...", &options.tokens, "One token for each cell (default: the lowest unused)");
  command.flag("--generation N", &options.generation, "Only if Infinite is still at this generation")
      .within(0, limits::max_number);
  options.move.declare(command);
}

}  // namespace client::cli
