#include "client/lab/evolution.hpp"

#include <algorithm>
#include <barrier>
#include <bit>

#include "contract/base/invariant.hpp"

namespace client::lab {
namespace {

using Square = std::array<std::uint64_t, 64>;

/// Transposes a 64x64 bit matrix by swapping the off-diagonal blocks, from the largest to the smallest.
template <int side = 32>
void transpose(Square& square) {
  constexpr std::uint64_t low_halves = ~std::uint64_t{0} / ((std::uint64_t{1} << side) + 1);
  for (int top = 0; top < 64; top += 2 * side) {
    for (int i = top; i < top + side; ++i) {
      const std::uint64_t differences = (square[i] >> side ^ square[i + side]) & low_halves;
      square[i] ^= differences << side;
      square[i + side] ^= differences;
    }
  }
  if constexpr (side > 1) transpose<side / 2>(square);
}

/// The threads synchronise after every generation, so each needs at least this much work.
constexpr std::size_t min_words_per_thread = 1 << 15;

void advance_in_parallel(Evolution& evolution, std::uint64_t generations, std::size_t threads) {
  std::barrier barrier(static_cast<std::ptrdiff_t>(threads), [&]() noexcept { evolution.end_generation(); });
  const auto step_part = [&](std::uint64_t part) {
    for (std::uint64_t done = 0; done < generations; ++done) {
      evolution.step_part(part, threads);
      barrier.arrive_and_wait();
    }
  };
  ledger::parallel_for(threads, step_part, {.threads = threads});
}

}  // namespace

Evolution::Evolution(const life::Board& board, const life::Rule& rule)
    : size_(board.size()),
      rule_(rule),
      tiles_{.rows = (size_.height + 63) / 64,
             .columns = (size_.width + kernels::lanes() - 1) / kernels::lanes(),
             .halo = rule.radius(),
             .lanes = kernels::lanes(),
             .height = size_.height} {
  for (std::vector<Line>& lines : boards_)
    lines.resize(tiles_.size() * sizeof(std::uint64_t) / sizeof(Line) + 1);
  const auto wrapped = [&](int x) { return offset_of((x + 2 * size_.width) % size_.width); };
  for (int lane = 0; lane < tiles_.lanes; ++lane) {
    for (int out = 1; out <= tiles_.halo; ++out) {
      for (const int column : {-out, tiles_.columns - 1 + out})
        halo_copies_.push_back({wrapped(lane * tiles_.columns + column), column * tiles_.lanes + lane});
    }
  }

  for (int row = 0; row < tiles_.rows; ++row) {
    std::uint64_t* const cells = words(0) + tiles_.at(row, 0);
    for (int word = 0, x = size_.width; x > 0; ++word) {
      Square square;
      for (int tile = 0; tile < 64; ++tile)
        square[tile] = board.row((tile * tiles_.rows + row) % size_.height)[word];
      transpose(square);
      for (int bit = 0; bit < 64 && x > 0; ++bit) cells[offset_of(--x)] = square[bit];
    }
    for (int x = size_.width; x < tiles_.lanes * tiles_.columns; ++x) cells[offset_of(x)] = cells[wrapped(x)];
  }
  fill_halo();
}

life::Board Evolution::board() const {
  life::Board board(size_);
  for (int row = 0; row < tiles_.rows; ++row) {
    const std::uint64_t* const cells = present() + tiles_.at(row, 0);
    for (int word = 0, x = size_.width; x > 0; ++word) {
      Square square{};
      for (int bit = 0; bit < 64 && x > 0; ++bit) square[bit] = cells[offset_of(--x)];
      transpose(square);
      for (int tile = 0, y = row; y < size_.height; ++tile, y += tiles_.rows)
        board.row(y)[word] = square[tile];
    }
  }
  return board;
}

std::uint64_t Evolution::population() const {
  std::uint64_t count = kernels::count_tiles(tiles_, present());
  for (int x = size_.width; x < tiles_.lanes * tiles_.columns; ++x) {
    for (int row = 0; row < tiles_.rows; ++row)
      count -= std::popcount(present()[tiles_.at(row, 0) + offset_of(x)] & tiles_.within_board(row));
  }
  return count;
}

bool Evolution::has_same_cells(const Evolution& other) const {
  contract::invariant(size_ == other.size_ && tiles_ == other.tiles_, "the boards have one layout");
  const std::ptrdiff_t first = tiles_.at(0, 0);
  return std::equal(present() + first, present() + tiles_.at(tiles_.rows - 1, tiles_.columns),
                    other.present() + first);
}

void Evolution::fill_halo() {
  const kernels::Tiles tiles = tiles_;  // A local copy, so the optimiser knows that no store changes it.
  for (int row = 0; row < tiles.rows; ++row) {
    std::uint64_t* const cells = words(generation_) + tiles.at(row, 0);
    for (const auto [from, to] : halo_copies_) cells[to] = cells[from];
  }
  kernels::wrap_rows(tiles, words(generation_));
}

life::Board evolve(life::Board board, const life::Rule& rule, std::uint64_t generations,
                   const JobOptions& job) {
  if (generations == 0) return board;
  const std::size_t words = board.words().size();
  const std::size_t threads =
      std::min({job.thread_count(), ledger::core_count(), words / min_words_per_thread});
  // Checking for a repeat only between strides is nearly free, and finds a multiple of the period.
  const std::uint64_t stride = std::clamp<std::uint64_t>((1 << 24) / words, 1, 256);
  Evolution evolution(board, rule);
  Evolution snapshot = evolution;
  for (std::uint64_t left = generations; left > 0; job.report(generations - left, generations)) {
    const std::uint64_t steps = std::min(stride, left);
    threads > 1 ? advance_in_parallel(evolution, steps, threads) : evolution.advance(steps);
    left -= steps;
    if (evolution.has_same_cells(snapshot)) left %= evolution.generation() - snapshot.generation();
    if (evolution.generation() >= 2 * snapshot.generation()) snapshot = evolution;
  }
  return evolution.board();
}

}  // namespace client::lab
