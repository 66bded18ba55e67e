#pragma once

#include <mutex>
#include <nlohmann/json.hpp>

#include "node/http/message.hpp"

namespace node {

/// Parsed JSON can take twenty times the memory of its text, so large bodies are parsed one at a time.
[[nodiscard]] inline std::unique_lock<std::mutex> lock_if_large(const Request& request) {
  static std::mutex large_body;
  return request.body.size() > 64 * limits::kib ? std::unique_lock(large_body)
                                                : std::unique_lock<std::mutex>();
}

template <typename Value, typename Error>
[[nodiscard]] Answer<Value> parse_body(const Request& request,
                                       tl::expected<Value, Error> (*read)(const Json&)) {
  const auto lock = lock_if_large(request);
  const auto json = ledger::parse_json(request.body);
  if (!json) return refuse(Code::malformed, "the body cannot be read: " + json.error());
  return read(*json);
}

}  // namespace node
