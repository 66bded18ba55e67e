#pragma once

// Calls and state records each list their fields once. This file writes and reads such a list as words on a
// line, and ledger/format derives the JSON from the same list.

#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "contract/base/crypto.hpp"
#include "contract/base/text.hpp"
#include "contract/keys.hpp"
#include "contract/life/rule.hpp"
#include "contract/rows.hpp"

namespace contract {

/// An account is named by its first key.
using Account = PublicKey;

using Salt = Bytes<16, struct SaltTag>;

/// A warden token's id is the generation of Infinite whose step minted it.
using TokenId = std::uint64_t;

/// A Creator game's index, or `infinite`.
enum class GameId : std::int64_t { infinite = -1 };

[[nodiscard]] constexpr GameId creator_game(std::uint64_t index) { return static_cast<GameId>(index); }

[[nodiscard]] inline std::string to_string(GameId game) {
  return game == GameId::infinite ? "infinite" : std::to_string(static_cast<std::int64_t>(game));
}

[[nodiscard]] inline std::optional<GameId> parse_game(std::string_view text) {
  if (text == "infinite") return GameId::infinite;
  const auto index = parse_number(text);
  return index ? std::optional(creator_game(*index)) : std::nullopt;
}

/// A member, and its name in JSON and in SQL.
template <typename Value>
struct Field {
  Field(const char* field_name, Value& member) : name(field_name), value(member) {}

  const char* name;
  Value& value;
};

/// Calls `visit(name, value)` for each field of a tuple, in order.
void for_each_field(const auto& fields, auto&& visit) {
  std::apply([&](const auto&... field) { (visit(field.name, field.value), ...); }, fields);
}

/// Appends words to a line, each after a space.
class WordWriter {
 public:
  explicit WordWriter(std::string& line) : line_(line) {}

  void operator()(const char* /*name*/, std::uint64_t number) { add(std::to_string(number)); }
  void operator()(const char* /*name*/, GameId game) { add(to_string(game)); }
  void operator()(const char* /*name*/, const life::Rule& rule) { add(protocol_spelling(rule)); }
  void operator()(const char* /*name*/, KeyRole role) { add(name_of(role)); }
  template <std::size_t Size, typename Tag>
  void operator()(const char* /*name*/, const Bytes<Size, Tag>& bytes) {
    bytes.append_hex_to(line_ += ' ');
  }
  /// A flag named `used` is written as `used` or `unused`.
  void operator()(const char* name, bool flag) { line_.append(flag ? " " : " un").append(name); }
  /// An absent account is written as `none`.
  void operator()(const char* /*name*/, const std::optional<Account>& account) {
    add(account ? account->hex() : "none");
  }
  /// Any other absent value is left out, so it must be a salt or the last field.
  template <typename Value>
  void operator()(const char* name, const std::optional<Value>& value) {
    if (value) (*this)(name, *value);
  }
  /// Rows take the rest of the line.
  void operator()(const char* /*name*/, const std::vector<Row>& rows) {
    for (const Row& row : rows) add(to_string(row));
  }
  /// So do keys, with three words each.
  void operator()(const char* name, const KeyList& keys) {
    for (const auto& [key, rights] : keys) {
      (*this)(name, key);
      (*this)(name, rights.role);
      add(rights.until ? std::to_string(*rights.until) : "never");
    }
  }

 private:
  void add(std::string_view word) { (line_ += ' ') += word; }

  std::string& line_;
};

/// Reads what `WordWriter` writes, and no other spelling.
class WordReader {
 public:
  explicit WordReader(std::string_view line) : rest_(line) {}

  /// The next word. After the last one it is empty, and the line is no longer valid.
  std::string_view take() {
    all_parsed_ &= has_more_;
    const std::string_view word = rest_.substr(0, rest_.find(' '));
    has_more_ = word.size() < rest_.size();
    rest_.remove_prefix(word.size() + (has_more_ ? 1 : 0));
    return word;
  }
  /// Whether every field was read, and no word is left over.
  [[nodiscard]] bool is_valid() const { return all_parsed_ && !has_more_; }

  void operator()(const char* /*name*/, std::uint64_t& number) { set(number, parse_number(take())); }
  void operator()(const char* /*name*/, GameId& game) { set(game, parse_game(take())); }
  void operator()(const char* /*name*/, life::Rule& rule) { set(rule, life::parse_protocol_rule(take())); }
  void operator()(const char* /*name*/, KeyRole& role) { set(role, parse_role(take())); }
  template <std::size_t Size, typename Tag>
  void operator()(const char* /*name*/, Bytes<Size, Tag>& bytes) {
    set(bytes, bytes.parse(take()));
  }
  void operator()(const char* name, bool& flag) {
    const std::string_view word = take();
    flag = word == name;
    all_parsed_ &= flag || word == std::string("un") + name;
  }
  void operator()(const char* /*name*/, std::optional<Account>& account) {
    if (const std::string_view word = take(); word != "none") set(account.emplace(), Account::parse(word));
  }
  /// The line's first word says whether it has a salt, so the caller has already set one or left it empty.
  void operator()(const char* name, std::optional<Salt>& salt) {
    if (salt) (*this)(name, *salt);
  }
  template <typename Value>
  void operator()(const char* name, std::optional<Value>& value) {
    if (has_more_) (*this)(name, value.emplace());
  }
  void operator()(const char* /*name*/, std::vector<Row>& rows) {
    do {
      set(rows.emplace_back(), parse_row(take()));
    } while (all_parsed_ && has_more_);
  }
  void operator()(const char* name, KeyList& keys) {
    do {
      PublicKey key;
      (*this)(name, key);
      all_parsed_ &= keys.empty() || keys.rbegin()->first < key;
      KeyRights& rights = keys[key];
      (*this)(name, rights.role);
      if (const std::string_view word = take(); word != "never")
        set(rights.until.emplace(), parse_number(word));
    } while (all_parsed_ && has_more_);
  }

 private:
  template <typename Value>
  void set(Value& member, const std::optional<Value>& parsed) {
    all_parsed_ &= parsed.has_value();
    if (parsed) member = *parsed;
  }

  std::string_view rest_;
  bool has_more_ = true;
  bool all_parsed_ = true;
};

/// Calls `visit` with a default value of each of the variant's alternatives.
template <typename Variant>
void for_each_alternative(auto&& visit) {
  [&]<typename... Types>(std::variant<Types...>*) { (visit(Types{}), ...); }(static_cast<Variant*>(nullptr));
}

/// The variant's alternative that has this `name`, with default values.
template <typename Variant>
[[nodiscard]] std::optional<Variant> alternative_named(std::string_view name) {
  std::optional<Variant> found;
  for_each_alternative<Variant>([&](auto alternative) {
    if (alternative.name == name) found = std::move(alternative);
  });
  return found;
}

}  // namespace contract
