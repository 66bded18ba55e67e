#include "client/lab/shape.hpp"

#include <algorithm>
#include <compare>

#include "contract/claim.hpp"

namespace client::lab {
namespace {

/// A linear map of the grid, given by where it takes a step to the right and a step down.
struct Symmetry {
  life::Cell right;
  life::Cell down;

  life::Cell operator()(life::Cell cell) const {
    return {cell.x * right.x + cell.y * down.x, cell.x * right.y + cell.y * down.y};
  }
};

std::vector<life::Cell> neighbours_in(life::Neighbourhood neighbourhood) {
  std::vector<life::Cell> cells{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};
  cells.resize(static_cast<std::size_t>(neighbourhood));
  return cells;
}

/// The maps that preserve the neighbourhood: 8 for a square grid, and 12 for a hexagonal one.
std::vector<Symmetry> symmetries_of(life::Neighbourhood neighbourhood) {
  const std::vector<life::Cell> neighbours = neighbours_in(neighbourhood);
  std::vector<Symmetry> found;
  for (const life::Cell right : neighbours) {
    for (const life::Cell down : neighbours) {
      const Symmetry map{right, down};
      std::vector<life::Cell> images(neighbours.size());
      std::ranges::transform(neighbours, images.begin(), map);
      if (std::ranges::is_permutation(images, neighbours)) found.push_back(map);
    }
  }
  return found;
}

/// A board with one byte for each cell. Each row is stored twice, so that any shift of it is a substring.
class Image {
 public:
  Image(std::span<const life::Cell> cells, int side, const Symmetry& symmetry)
      : side_(static_cast<std::size_t>(side)), rows_(2 * side_ * side_, '\0'), columns_(side_, '\0') {
    for (const life::Cell cell : cells) {
      const life::Cell image = symmetry(cell);
      const auto x = static_cast<std::size_t>((image.x + 2 * side) % side);
      const auto y = static_cast<std::size_t>((image.y + 2 * side) % side);
      rows_[2 * side_ * y + x] = rows_[2 * side_ * y + side_ + x] = 1;
      ++columns_[x];
    }
    columns_ += columns_;
  }

  /// Replaces `least` with the least shift of this image, if that is smaller or `least` is empty. It tries
  /// only the shifts that give the least rotation of the column populations, and usually there is just one.
  void update_least(std::string& least) const {
    const auto columns_from = [&](std::size_t x) { return std::u16string_view(columns_).substr(x, side_); };
    const std::size_t first = contract::least_rotation(side_, [&](std::size_t x) { return columns_[x]; });
    for (std::size_t x = 0; x < side_; ++x) {
      if (columns_from(x) != columns_from(first)) continue;
      const auto row = [&](std::size_t y) {
        return std::string_view(rows_).substr(2 * side_ * y + x, side_);
      };
      const std::size_t top = contract::least_rotation(side_, row);
      std::strong_ordering order = least.empty() ? std::strong_ordering::less : std::strong_ordering::equal;
      for (std::size_t y = 0; y < side_ && std::is_eq(order); ++y)
        order = row((top + y) % side_) <=> std::string_view(least).substr(y * side_, side_);
      if (!std::is_lt(order)) continue;
      least.clear();
      for (std::size_t y = 0; y < side_; ++y) least += row((top + y) % side_);
    }
  }

 private:
  std::size_t side_;
  std::string rows_;
  std::u16string columns_;
};

}  // namespace

contract::Hash shape_of(const life::Board& start, const life::Rule& rule) {
  std::vector<life::Cell> cells;
  life::for_each_live_cell(start, [&](life::Cell cell) { cells.push_back(cell); });
  std::string least;
  for (const Symmetry& symmetry : symmetries_of(rule.neighbourhood))
    Image(cells, start.width(), symmetry).update_least(least);
  return contract::sha256({protocol_spelling(rule), "\n", least});
}

}  // namespace client::lab
