#include "client/lab/suggest.hpp"

#include <array>
#include <map>

#include "client/lab/stack.hpp"

namespace client::lab {
namespace {

struct NamedShape {
  std::string_view name;
  std::array<std::string_view, 3> rows;
};

constexpr auto long_lived_shapes = std::to_array<NamedShape>({{"R-pentomino", {".oo", "oo.", ".o."}},
                                                              {"pi-heptomino", {"ooo", "o.o", "o.o"}},
                                                              {"B-heptomino", {"o.oo", "ooo.", ".o.."}},
                                                              {"acorn", {".o.....", "...o...", "oo..ooo"}}});

struct PlacedShape {
  const NamedShape* shape;
  bool is_mirrored;
  int quarter_turns;
  life::Cell origin;

  [[nodiscard]] std::vector<life::Cell> dead_cells(const life::Board& board) const {
    std::vector<life::Cell> cells;
    for (int y = 0; const std::string_view row : shape->rows) {
      for (int x = 0; const char mark : row) {
        life::Cell offset{x++, y};
        if (mark != 'o') continue;
        if (is_mirrored) offset.x = -offset.x;
        for (int turn = 0; turn < quarter_turns; ++turn) offset = {-offset.y, offset.x};
        const life::Cell cell{(origin.x + offset.x + board.width()) % board.width(),
                              (origin.y + offset.y + board.height()) % board.height()};
        if (!board.alive(cell)) cells.push_back(cell);
      }
      ++y;
    }
    return cells;
  }
};

/// Starts in the middle, so that among equal places one that is easy to see comes first.
std::map<std::size_t, std::vector<PlacedShape>> shapes_by_price(const life::Board& board) {
  std::map<std::size_t, std::vector<PlacedShape>> by_price;
  const auto [width, height] = board.size();
  for (const NamedShape& shape : long_lived_shapes) {
    for (int orientation = 0; orientation < 8; ++orientation) {
      for (int i = 0; i < width * height; ++i) {
        const PlacedShape placed{&shape,
                                 orientation >= 4,
                                 orientation % 4,
                                 {(i + width / 2) % width, (i / width + height / 2) % height}};
        if (const std::size_t price = placed.dead_cells(board).size(); price > 0)
          by_price[price].push_back(placed);
      }
    }
  }
  return by_price;
}

/// A board that is too large for the lanes is slow to step, and lives longer too.
std::size_t max_tries_for_each_price(const life::Board& board) {
  constexpr int cells_to_try = 2'000'000;
  return board.width() <= Stack::side ? SIZE_MAX : 1 + cells_to_try / (board.width() * board.height());
}

std::vector<Suggestion> helpful_choices(const life::Board& board, std::uint64_t lifespan, std::size_t count,
                                        const std::function<Suggestion(std::uint64_t)>& choice,
                                        const RankingOptions& options, const JobOptions& job) {
  const auto revive = [&](std::uint64_t index) {
    life::Board revived = board;
    for (const life::Cell cell : choice(index).cells) revived.set(cell);
    return revived;
  };
  const Ranking ranking = rank_changes(count, revive, options, job);

  std::vector<Suggestion> best;
  best.reserve(ranking.still_active.size() + ranking.best.size());
  for (const std::uint64_t index : ranking.still_active) best.push_back(choice(index));
  for (const RankedStart& start : ranking.best) best.emplace_back(choice(start.index)).cycle = start.cycle;
  std::erase_if(best, [&](const Suggestion& each) {
    return (each.cycle ? each.cycle->lifespan : options.limit) < lifespan + min_helpful_generations;
  });
  best.resize(std::min(best.size(), options.places));
  return best;
}

}  // namespace

std::vector<Suggestion> suggest_cells(const life::Board& board, std::uint64_t lifespan,
                                      const RankingOptions& options, const JobOptions& job) {
  // In Life, a cell with no live cell within two steps dies at once, and changes nothing.
  life::Board near(board.size());
  life::for_each_live_cell(board, [&](life::Cell cell) {
    for (int y = cell.y - 2; y <= cell.y + 2; ++y) {
      for (int x = cell.x - 2; x <= cell.x + 2; ++x)
        near.set({(x + board.width()) % board.width(), (y + board.height()) % board.height()});
    }
  });
  std::vector<life::Cell> dead;
  life::for_each_live_cell(near, [&](life::Cell cell) {
    if (!board.alive(cell)) dead.push_back(cell);
  });
  const auto choice = [&](std::uint64_t index) { return Suggestion{.cells = {dead[index]}}; };
  return helpful_choices(board, lifespan, dead.size(), choice, options, job);
}

std::optional<Suggestion> suggest_shape(const life::Board& board, std::uint64_t lifespan,
                                        const RankingOptions& options, const JobOptions& job) {
  for (const auto& priced : shapes_by_price(board)) {
    const std::vector<PlacedShape>& shapes = priced.second;
    const std::size_t tries = std::min(shapes.size(), max_tries_for_each_price(board));
    const auto choice = [&](std::uint64_t index) {
      const PlacedShape& placed = shapes[index * shapes.size() / tries];
      return Suggestion{placed.dead_cells(board), placed.shape->name};
    };
    const std::vector<Suggestion> best = helpful_choices(board, lifespan, tries, choice, options, job);
    if (!best.empty()) return best.front();
  }
  return std::nullopt;
}

}  // namespace client::lab
