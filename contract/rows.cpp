#include "contract/rows.hpp"

#include <endian.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "contract/base/invariant.hpp"

namespace contract {
namespace {

using Wide = __uint128_t;

int bit_width(const Row& row) {
  for (int word = 3; word >= 0; --word) {
    if (row.words[word] != 0) return 64 * word + static_cast<int>(std::bit_width(row.words[word]));
  }
  return 0;
}

std::size_t bytes_per_row(int width) { return (static_cast<std::size_t>(width) + 7) / 8; }

}  // namespace

std::optional<Row> parse_row(std::string_view digits) {
  if (digits.empty() || (digits.size() > 1 && digits.front() == '0')) return std::nullopt;
  Row row;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9') return std::nullopt;
    auto carry = static_cast<Wide>(digit - '0');
    for (std::uint64_t& word : row.words) {
      carry += Wide{word} * 10;
      word = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
    if (carry != 0) return std::nullopt;
  }
  return row;
}

std::string to_decimal(std::span<const std::uint64_t> row) {
  constexpr std::uint64_t nineteen_digits = 10'000'000'000'000'000'000U;
  std::vector<std::uint64_t> words(row.begin(), row.end());
  std::string low_digits;
  while (true) {
    while (words.size() > 1 && words.back() == 0) words.pop_back();
    if (words.size() == 1) return std::to_string(words.front()) + low_digits;
    Wide remainder = 0;
    for (std::size_t i = words.size(); i-- > 0;) {
      remainder = (remainder << 64) | words[i];
      words[i] = static_cast<std::uint64_t>(remainder / nineteen_digits);
      remainder %= nineteen_digits;
    }
    low_digits.insert(0, fmt::format("{:019}", static_cast<std::uint64_t>(remainder)));
  }
}

std::vector<Row> rows_of(const life::Board& board) {
  invariant(board.width() <= 256, "a row fits 256 bits");
  std::vector<Row> rows(static_cast<std::size_t>(board.height()));
  for (int y = 0; y < board.height(); ++y) std::ranges::copy(board.row(y), rows[y].words.begin());
  return rows;
}

std::optional<life::Board> board_of(std::span<const Row> rows, int dim) {
  invariant(dim <= 256, "a row fits 256 bits");
  if (rows.size() != static_cast<std::size_t>(dim)) return std::nullopt;
  life::Board board(dim, dim);
  for (int y = 0; y < dim; ++y) {
    if (bit_width(rows[y]) > dim) return std::nullopt;
    std::copy_n(rows[y].words.begin(), board.words_per_row(), board.row(y).begin());
  }
  return board;
}

std::string pack(const life::Board& board) {
  constexpr std::size_t word_bytes = sizeof(std::uint64_t);
  const std::size_t row_bytes = bytes_per_row(board.width());
  const std::size_t unused_bytes = word_bytes * board.words_per_row() - row_bytes;
  // Whole words are written. The next write overwrites the unused bytes of a row's top word.
  std::string bytes(row_bytes * static_cast<std::size_t>(board.height()) + unused_bytes, '\0');
  char* out = bytes.data();
  const auto put = [&out](std::uint64_t word, std::size_t unused) {
    const std::uint64_t big_endian = htobe64(word << 8 * unused);
    std::memcpy(out, &big_endian, word_bytes);
    out += word_bytes - unused;
  };
  for (int y = 0; y < board.height(); ++y) {
    const auto row = board.row(y);
    put(row.back(), unused_bytes);
    for (std::size_t i = row.size() - 1; i-- > 0;) put(row[i], 0);
  }
  bytes.resize(bytes.size() - unused_bytes);
  return bytes;
}

std::optional<life::Board> unpack(std::string_view bytes, int dim) {
  const std::size_t row_bytes = bytes_per_row(dim);
  if (bytes.size() != row_bytes * static_cast<std::size_t>(dim)) return std::nullopt;
  life::Board board(dim, dim);
  const char* in = bytes.data();
  for (int y = 0; y < dim; ++y) {
    const auto row = board.row(y);
    for (std::size_t i = row_bytes; i-- > 0;) {
      row[i / 8] |= std::uint64_t{static_cast<std::uint8_t>(*in++)} << (i % 8 * 8);
    }
    if (dim % 64 != 0 && row.back() >> (dim % 64) != 0) return std::nullopt;
  }
  return board;
}

}  // namespace contract
