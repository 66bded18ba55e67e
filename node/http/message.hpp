#pragma once

#include <fmt/core.h>

#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "node/core/client_identifier.hpp"
#include "node/core/vocabulary.hpp"

namespace node {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Request {
  std::string method;
  /// Percent-decoded.
  std::string path;
  std::multimap<std::string, std::string> query;
  /// Names are in lower case.
  Headers headers;
  std::string body;
  Requester from;
  /// What the route's `{placeholders}` matched, in order.
  std::vector<std::string_view> arguments;

  [[nodiscard]] std::optional<std::string_view> header(std::string_view lower_case_name) const;
  /// A repeated parameter is rejected.
  [[nodiscard]] std::optional<std::string_view> parameter(const std::string& name) const;
};

/// Sends bytes at once. False when the client has gone or stopped reading.
using Sink = std::function<bool(std::string_view)>;

/// Returns the next piece of a text, or an empty string at the end.
using Pieces = std::function<std::string()>;

struct Response {
  int status = 200;
  std::string content_type;
  std::string body;
  std::string cache_control = "no-cache";
  Headers headers;
  /// What follows the body, for a reply too long to build whole.
  Pieces rest;
  /// Set on a reply that reports committed writes. It is sent even if the memory limit is reached.
  bool must_be_sent = false;
  /// Used instead of a body, and runs for as long as the reply lasts.
  std::function<void(const Sink&)> stream;
};

inline constexpr const char* cache_forever = "public, max-age=31536000, immutable";

[[nodiscard]] Response json_response(const Json& json);
[[nodiscard]] Response json_text_response(std::string text);
[[nodiscard]] Response text_response(std::string text);
/// `status` overrides the problem's usual status, for errors in HTTP itself.
[[nodiscard]] Response problem_response(const Problem& problem, std::optional<int> status = {});

/// Thrown to end a route with an error response.
struct Rejection : std::exception {
  template <typename... Values>
  Rejection(Problem::Cause cause, fmt::format_string<Values...> format, Values&&... values)
      : problem(cause, fmt::format(format, std::forward<Values>(values)...)) {}
  explicit Rejection(Problem why) : problem(std::move(why)) {}
  Problem problem;
};

[[nodiscard]] bool accepts_gzip(const Request& request);
/// Adds the `Vary` header, and `Content-Encoding` if the body is gzipped.
[[nodiscard]] Response with_encoding(Response response, bool is_gzipped);

/// The present time, for `Date`.
[[nodiscard]] const std::string& http_date();

}  // namespace node
