#pragma once

// The state as a set of one-line records, and the hashes of the tree over them. See docs/seals.md. The kinds
// of record are described in contract/state.hpp. A line here has no line feed.

#include <array>
#include <optional>
#include <string>

#include "ledger/format/vocabulary.hpp"

namespace ledger {

using contract::GameSummary;

/// A record's position in the tree: one byte for its kind, and 32 bytes derived from its key.
struct StatePath {
  static constexpr unsigned bits = 264;
  std::array<std::uint8_t, bits / 8> bytes{};

  [[nodiscard]] static StatePath of(std::uint8_t kind, std::uint64_t number);
  [[nodiscard]] static StatePath of(std::uint8_t kind, GameId game);
  [[nodiscard]] static StatePath of(std::uint8_t kind, const Hash& hash);
  [[nodiscard]] static StatePath of(std::uint8_t kind, const Account& account);

  [[nodiscard]] std::size_t bit(unsigned number) const {
    return bytes.at(number / 8) >> (7 - number % 8) & 1U;
  }
  /// Returns `bits` if the paths are equal.
  [[nodiscard]] unsigned first_difference(const StatePath& other) const;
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
  [[nodiscard]] static std::optional<Subject> parse(std::string_view text);
  [[nodiscard]] static std::optional<Subject> of_record(std::string_view line);

  [[nodiscard]] bool matches(std::string_view line) const;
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

[[nodiscard]] Hash record_root(std::string_view line);
[[nodiscard]] Hash branch_root(unsigned bit, const Hash& zeros, const Hash& ones);

}  // namespace ledger
