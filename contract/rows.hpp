#pragma once

// A board as the protocol writes it: row integers, and the bytes that are hashed.

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "contract/base/crypto.hpp"
#include "contract/life/board.hpp"

namespace contract {

/// An integer below 2^256, least significant word first.
struct Row {
  std::array<std::uint64_t, 4> words{};

  bool operator==(const Row&) const = default;
  std::strong_ordering operator<=>(const Row& other) const {
    return std::lexicographical_compare_three_way(words.rbegin(), words.rend(), other.words.rbegin(),
                                                  other.words.rend());
  }
};

/// Decimal, without sign or leading zeros.
[[nodiscard]] std::optional<Row> parse_row(std::string_view digits);
/// Formats an integer of any number of words, least significant first.
[[nodiscard]] std::string to_decimal(std::span<const std::uint64_t> row);
[[nodiscard]] inline std::string to_string(const Row& row) { return to_decimal(row.words); }

/// Requires a board at most 256 cells wide.
[[nodiscard]] std::vector<Row> rows_of(const life::Board& board);

/// Empty unless there are `dim` rows, each below 2^dim. Requires `dim` to be 1 to 256.
[[nodiscard]] std::optional<life::Board> board_of(std::span<const Row> rows, int dim);

/// Each row big-endian, in as few bytes as the width needs.
[[nodiscard]] std::string pack(const life::Board& board);
[[nodiscard]] std::optional<life::Board> unpack(std::string_view bytes, int dim);

[[nodiscard]] inline Hash hash_of(const life::Board& board) { return sha256({pack(board)}); }

}  // namespace contract
