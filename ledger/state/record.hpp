#pragma once

// The state as a set of one-line records, and the hashes of the tree over them. See docs/seals.md. The kinds
// of record are described in contract/state.hpp. A line here has no line feed.

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>

#include "ledger/format/vocabulary.hpp"

namespace ledger {

using contract::GameSummary;

/// A record's position in the tree: one byte for its kind, and 32 bytes derived from its key.
struct StatePath {
  static constexpr unsigned bits = 264;
  std::array<std::uint8_t, bits / 8> bytes{};

  [[nodiscard]] static StatePath of(std::uint8_t kind, std::uint64_t number) {
    StatePath path{{kind}};
    for (auto byte = path.bytes.rbegin(); number > 0; number >>= 8)
      *byte++ = static_cast<std::uint8_t>(number);
    return path;
  }

  [[nodiscard]] static StatePath of(std::uint8_t kind, GameId game) {
    return of(kind, game == GameId::infinite ? 0 : static_cast<std::uint64_t>(game) + 1);
  }

  [[nodiscard]] static StatePath of(std::uint8_t kind, const Hash& hash) {
    StatePath path{{kind}};
    std::ranges::copy(hash.bytes, path.bytes.begin() + 1);
    return path;
  }

  [[nodiscard]] static StatePath of(std::uint8_t kind, const Account& account) {
    return of(kind, contract::sha256({account.raw()}));
  }

  [[nodiscard]] std::size_t bit(unsigned number) const {
    return bytes.at(number / 8) >> (7 - number % 8) & 1U;
  }

  /// Returns `bits` if the paths are equal.
  [[nodiscard]] unsigned first_difference(const StatePath& other) const {
    const auto [ours, theirs] = std::ranges::mismatch(bytes, other.bytes);
    if (ours == bytes.end()) return bits;
    return static_cast<unsigned>(8 * (ours - bytes.begin()) +
                                 std::countl_zero(static_cast<std::uint8_t>(*ours ^ *theirs)));
  }

  bool operator==(const StatePath&) const = default;
};

/// Identifies a record by its kind and key. The record need not exist.
struct Subject {
  contract::RecordKind kind;
  /// The first two words of the record's line, such as `token 2`.
  std::string text;
  StatePath path;

  template <typename Kind>
  [[nodiscard]] static Subject of(const typename Kind::Key& key) {
    Subject subject{Kind{}, std::string(Kind::name), StatePath::of(Kind::path_byte, key)};
    contract::WordWriter(subject.text)("key", key);
    return subject;
  }

  /// Accepts only the exact spelling that a record uses.
  [[nodiscard]] static std::optional<Subject> parse(std::string_view text) {
    contract::WordReader words(text);
    const auto kind = contract::alternative_named<contract::RecordKind>(words.take());
    if (!kind) return std::nullopt;
    return std::visit(
        [&]<typename Kind>(Kind /*kind*/) {
          typename Kind::Key key{};
          words("key", key);
          return words.is_valid() ? std::optional(of<Kind>(key)) : std::nullopt;
        },
        *kind);
  }

  [[nodiscard]] static std::optional<Subject> of_record(std::string_view line) {
    return parse(line.substr(0, line.find(' ', line.find(' ') + 1)));
  }

  [[nodiscard]] bool matches(std::string_view line) const {
    return line.starts_with(text) && (line.size() == text.size() || line[text.size()] == ' ');
  }

  bool operator==(const Subject& other) const { return text == other.text; }
};

template <typename Kind>
[[nodiscard]] std::string record_line(const typename Kind::Key& key, const typename Kind::Summary& summary) {
  std::string line(Kind::name);
  contract::WordWriter words(line);
  words("key", key);
  contract::for_each_field(Kind::fields(summary), words);
  return line;
}

template <typename Kind>
struct Record {
  typename Kind::Key key{};
  typename Kind::Summary value{};
};

/// Throws `Corruption` unless the line is a record of that kind.
template <typename Kind>
[[nodiscard]] Record<Kind> parse_record(std::string_view line) {
  Record<Kind> record;
  contract::WordReader words(line);
  const std::string_view name = words.take();
  words("key", record.key);
  contract::for_each_field(Kind::fields(record.value), words);
  if (name != Kind::name || !words.is_valid())
    throw Corruption('"' + std::string(line.substr(0, 200)) + "\" is not a record");
  return record;
}

[[nodiscard]] inline Hash record_root(std::string_view line) {
  return contract::sha256({"\x02", line, "\n"});
}

[[nodiscard]] inline Hash branch_root(unsigned bit, const Hash& zeros, const Hash& ones) {
  const std::array head = {'\x03', static_cast<char>(bit >> 8), static_cast<char>(bit)};
  return contract::sha256({{head.data(), head.size()}, zeros.raw(), ones.raw()});
}

}  // namespace ledger
