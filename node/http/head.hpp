#pragma once

// A request's head. The HTTP library is shown only its first line: it refuses any header over 8 KiB, and an
// `Accept` that real clients send, and it reads `Range` with a recursive regex.

#include "node/http/message.hpp"

namespace node {

/// Through its empty line; or 0 if that has not come yet.
[[nodiscard]] std::size_t head_length(std::string_view bytes);

/// The answer to a head, or to the start of one, that breaks a limit.
[[nodiscard]] std::optional<Response> check_limits(std::string_view head);

/// From the lines after the first. Names come in lower case.
[[nodiscard]] std::optional<Headers> parse_headers(std::string_view lines);

/// Decides from the headers alone whether a body follows and may be read.
[[nodiscard]] Answer<bool> expects_body(const Request& request);

[[nodiscard]] Forwarding forwarding_of(const Request& request);

[[nodiscard]] Problem not_http();
[[nodiscard]] Problem body_too_large();

}  // namespace node
