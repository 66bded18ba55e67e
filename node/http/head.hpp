#pragma once

// Parses a request's head: its first line and its headers. cpp-httplib is given only the first line, because
// it refuses headers over 8 KiB and some real `Accept` values, and reads `Range` with a recursive regex.

#include "node/http/message.hpp"

namespace node {

/// The length of the head, including its empty line, or 0 if it is not complete yet.
[[nodiscard]] std::size_t head_length(std::string_view bytes);

/// The error response, if a head or the start of one is over a limit.
[[nodiscard]] std::optional<Response> check_limits(std::string_view head);

/// Parses the lines after the first. Header names are made lower case.
[[nodiscard]] std::optional<Headers> parse_headers(std::string_view lines);

/// Decides from the headers alone whether a body follows and may be read.
[[nodiscard]] Answer<bool> expects_body(const Request& request);

[[nodiscard]] Forwarding forwarding_of(const Request& request);

[[nodiscard]] Problem not_http();
[[nodiscard]] Problem body_too_large();

}  // namespace node
