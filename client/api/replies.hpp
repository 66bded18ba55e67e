#pragma once

// Reads the JSON of a node's replies. Nothing here verifies what it says.

#include <nlohmann/json.hpp>

#include "client/api/http.hpp"
#include "client/api/vocabulary.hpp"
#include "ledger/format/wire.hpp"

namespace client {

/// The JSON of a 200 reply, or a problem. Anything else, such as a proxy's error page, is thrown as
/// `IoError`.
[[nodiscard]] OrProblem<Json> json_of(const Http& http, const Http::Reply& reply);
/// The same, for a request that changes nothing, and so is repeated if its reply is lost.
[[nodiscard]] OrProblem<Json> read_json(Http& http, const std::string& path,
                                        std::optional<std::string> body = {});
/// Throws `IoError` if the node is unavailable, and `Refused` for any other problem.
[[nodiscard]] Json json_or_throw(OrProblem<Json> json);

[[noreturn]] void bad_field(std::string_view name);

/// Fields of a node's reply. A missing field, or one of the wrong type, throws `IoError`.
[[nodiscard]] const Json& field_of(const Json& object, const char* key);
[[nodiscard]] const Json& list_of(const Json& object, const char* key);
[[nodiscard]] std::uint64_t number_of(const Json& object, const char* key);
/// This one may be missing or null.
[[nodiscard]] std::optional<std::uint64_t> number_if_any(const Json& object, const char* key);
[[nodiscard]] std::string text_of(const Json& object, const char* key);
[[nodiscard]] contract::Holdings holdings_of(const Json& account);
[[nodiscard]] contract::KeyList keys_of(const Json& reply);
[[nodiscard]] life::Board board_of(const Json& game, int dim);
[[nodiscard]] contract::Game game_of(const Json& game, int dim);

[[nodiscard]] life::Rule rule_of(const Json& game);

}  // namespace client
