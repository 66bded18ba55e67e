#pragma once

// Parses a request's head: its first line and its headers. cpp-httplib is given only the first line, because
// it refuses headers over 8 KiB and some real `Accept` values, and reads `Range` with a recursive regex.

#include <fmt/core.h>

#include <algorithm>

#include "ledger/base/text.hpp"
#include "node/http/message.hpp"

namespace node {

inline bool is_token(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) { return c > ' ' && c <= '~'; });
}

inline bool has_control_character(std::string_view value) {
  return std::ranges::any_of(value, [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; });
}

[[nodiscard]] inline Problem not_http() {
  return {Code::malformed, "this is not a well-formed HTTP/1.1 request"};
}

[[nodiscard]] inline Problem body_too_large() {
  return {RequestError::too_large,
          fmt::format("a body may have at most {} bytes; send less at a time", limits::body_bytes)};
}

/// The length of the head, including its empty line, or 0 if it is not complete yet.
[[nodiscard]] inline std::size_t head_length(std::string_view bytes) {
  for (std::size_t end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n', end + 1)) {
    if (bytes.substr(end).starts_with("\n\r\n")) return end + 3;
    if (bytes.substr(end).starts_with("\n\n")) return end + 2;
  }
  return 0;
}

/// The error response, if a head or the start of one is over a limit.
[[nodiscard]] inline std::optional<Response> check_limits(std::string_view head) {
  const auto refusal = [](int status, std::string_view what, std::size_t limit) {
    return problem_response(
        {RequestError::too_large, fmt::format("a request may have at most {} {}", limit, what)}, status);
  };
  if (std::min(head.find('\n'), head.size()) > limits::target_bytes) {
    return refusal(414, "bytes in its first line", limits::target_bytes);
  }
  if (head.size() > limits::head_bytes) return refusal(431, "bytes of headers", limits::head_bytes);
  if (static_cast<std::size_t>(std::ranges::count(head, '\n')) > limits::header_count + 2) {
    return refusal(431, "headers", limits::header_count);
  }
  return std::nullopt;
}

/// Parses the lines after the first. Header names are made lower case.
[[nodiscard]] inline std::optional<Headers> parse_headers(std::string_view lines) {
  Headers headers;
  for (ledger::Lines rest(lines); std::optional<std::string_view> line = rest.take();) {
    if (line->ends_with('\r')) line->remove_suffix(1);
    if (line->empty()) break;
    const std::size_t colon = line->find(':');
    if (colon == std::string_view::npos || !is_token(line->substr(0, colon)) || has_control_character(*line))
      return std::nullopt;
    headers.emplace_back(ledger::lowercase(line->substr(0, colon)), ledger::trim(line->substr(colon + 1)));
  }
  return headers;
}

/// Decides from the headers alone whether a body follows and may be read.
[[nodiscard]] inline OrProblem<bool> expects_body(const Request& request) {
  const std::string encoding = ledger::lowercase(request.header("content-encoding").value_or(""));
  if (!encoding.empty() && encoding != "identity")
    return refuse(Code::malformed, "send the body without a Content-Encoding");
  const auto frames = [](const auto& header) {
    return header.first == "content-length" || header.first == "transfer-encoding";
  };
  if (std::ranges::count_if(request.headers, frames) > 1)
    return refuse(Code::malformed, "give one Content-Length or one Transfer-Encoding");
  if (const auto transfer = request.header("transfer-encoding")) {
    if (ledger::lowercase(*transfer) != "chunked")
      return refuse(Code::malformed, "the only Transfer-Encoding is chunked");
    return true;
  }

  const std::string digits(request.header("content-length").value_or("0"));
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
    return refuse(Code::malformed, "Content-Length is not a number");
  const std::uint64_t length = std::strtoull(digits.c_str(), nullptr, 10);
  if (length > limits::body_bytes) return fail_with(body_too_large());
  return length > 0;
}

[[nodiscard]] inline Forwarding forwarding_of(const Request& request) {
  Forwarding forwarding;
  for (const auto& [name, value] : request.headers) {
    if (name == "x-forwarded-for") forwarding.hops = forwarding.hops ? *forwarding.hops + ',' + value : value;
    if (name.starts_with("x-forwarded-") || name == "forwarded" || name == "x-real-ip" || name == "via")
      forwarding.has_proxy_header = true;
  }
  return forwarding;
}

}  // namespace node
