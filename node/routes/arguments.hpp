#pragma once

// Reads a request's path and query. Whatever does not fit is thrown as a `Rejection`.

#include <optional>
#include <string>

#include "ledger/store/indexes.hpp"
#include "node/http/message.hpp"

namespace node {

/// The value, or `not_found`. `what` reads as in "there is no such <what>".
template <typename Value>
[[nodiscard]] Value found(std::optional<Value> value, const char* what) {
  if (!value) throw Rejection(RequestError::not_found, std::string("there is no such ") + what);
  return std::move(*value);
}

/// The value, or its problem.
template <typename Value>
Value granted(Answer<Value> answer) {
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
/// What it lists, with commas between.
[[nodiscard]] std::vector<std::string_view> list_parameter(const Request& request, const char* name,
                                                           std::size_t most);

}  // namespace node
