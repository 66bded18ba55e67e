#pragma once

// Parses a request's path and query. A malformed value is thrown as a `Rejection`.

#include <optional>
#include <string>

#include "ledger/store/indexes.hpp"
#include "node/http/message.hpp"

namespace node {

/// Returns the value, or throws `not_found` with the message "there is no such <what>".
template <typename Value>
[[nodiscard]] Value found(std::optional<Value> value, const char* what) {
  if (!value) throw Rejection(RequestError::not_found, "there is no such {}", what);
  return std::move(*value);
}

/// Returns the value, or throws its problem as a `Rejection`.
template <typename Value>
Value value_or_throw(Answer<Value> answer) {
  if (!answer) throw Rejection(std::move(answer.error()));
  if constexpr (!std::is_void_v<Value>) return std::move(*answer);
}

[[nodiscard]] std::uint64_t number_named(std::string_view text, const char* name);
[[nodiscard]] Account account_named(std::string_view text);
[[nodiscard]] Hash hash_named(std::string_view text, const char* name);
[[nodiscard]] GameId game_id_named(std::string_view text);
[[nodiscard]] ledger::GameRecord game_named(const ledger::Indexes& indexes, std::string_view text);

[[nodiscard]] std::optional<std::uint64_t> number_parameter(const Request& request, const char* name);
[[nodiscard]] bool flag_parameter(const Request& request, const char* name);
/// The items of a comma-separated parameter.
[[nodiscard]] std::vector<std::string_view> list_parameter(const Request& request, const char* name,
                                                           std::size_t most);

}  // namespace node
