#pragma once

// Parses a request's path and query. A malformed value is thrown as a `Rejection`.

#include <optional>
#include <string>

#include "ledger/base/text.hpp"
#include "ledger/store/entry_search.hpp"
#include "node/core/reader_pool.hpp"
#include "node/http/message.hpp"

namespace node {

template <typename Value>
Value well_formed(std::optional<Value> value, const char* name, const char* form) {
  if (!value) throw Rejection(Code::malformed, "{} must be {}", name, form);
  return *value;
}

/// Returns the value, or throws `not_found` with the message "there is no such <what>".
template <typename Value>
[[nodiscard]] Value found(std::optional<Value> value, const char* what) {
  if (!value) throw Rejection(RequestError::not_found, "there is no such {}", what);
  return std::move(*value);
}

/// Returns the value, or throws its problem as a `Rejection`.
template <typename Value>
Value value_or_throw(OrProblem<Value> answer) {
  if (!answer) throw Rejection(std::move(answer.error()));
  if constexpr (!std::is_void_v<Value>) return std::move(*answer);
}

[[nodiscard]] inline std::uint64_t number_named(std::string_view text, const char* name) {
  return well_formed(ledger::parse_number(text), name,
                     "a whole number below 2^53, without sign or leading zeros");
}

[[nodiscard]] inline Account account_named(std::string_view text) {
  return well_formed(Account::parse(text), "an account", "64 lower-case hex digits");
}

[[nodiscard]] inline Hash hash_named(std::string_view text, const char* name) {
  return well_formed(Hash::parse(text), name, "64 lower-case hex digits");
}

[[nodiscard]] inline GameId game_id_named(std::string_view text) {
  return well_formed(ledger::parse_game(text), "a game", "'infinite' or a Creator game's number");
}

[[nodiscard]] inline ledger::GameRecord game_named(const ledger::Indexes& indexes, std::string_view text) {
  return found(indexes.game_record(game_id_named(text)), "game; /v1/games lists them");
}

[[nodiscard]] inline std::optional<std::uint64_t> number_parameter(const Request& request, const char* name) {
  const std::optional<std::string_view> text = request.parameter(name);
  return text ? std::optional(number_named(*text, name)) : std::nullopt;
}

/// `?game=` and `?account=`.
[[nodiscard]] inline ledger::EntryFilter entry_filter(const ledger::Indexes& indexes,
                                                      const Request& request) {
  ledger::EntryFilter filter;
  if (const auto account = request.parameter("account")) filter.account = account_named(*account);
  if (const auto game = request.parameter("game")) filter.game = game_named(indexes, *game).id;
  return filter;
}

/// The state that `?at=` asks for, if it is given.
[[nodiscard]] inline std::optional<ledger::PastState> past_state(ReaderPool::View& view,
                                                                 const Request& request) {
  const std::optional<std::uint64_t> entry = number_parameter(request, "at");
  if (!entry) return std::nullopt;
  if (const std::uint64_t size = view.log.size(); *entry >= size)
    throw Rejection(RequestError::not_found, "there is no entry {} yet; the newest is entry {}", *entry,
                    size - 1);
  return view.after(*entry);
}

[[nodiscard]] inline bool flag_parameter(const Request& request, const char* name) {
  const std::string_view text = request.parameter(name).value_or("false");
  return well_formed(text == "true" || text == "false" ? std::optional(text == "true") : std::nullopt, name,
                     "true or false");
}

/// The items of a comma-separated parameter.
[[nodiscard]] inline std::vector<std::string_view> list_parameter(const Request& request, const char* name,
                                                                  std::size_t most) {
  const std::optional<std::string_view> text = request.parameter(name);
  if (!text) return {};
  std::vector<std::string_view> items = ledger::split(*text, ',');
  if (items.size() > most)
    throw Rejection(Code::malformed, "?{}= may list at most {}; ask for fewer at a time", name, most);
  return items;
}

}  // namespace node
