#include "node/routes/page.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "node/routes/arguments.hpp"

namespace node {

// The protocol sets no greatest limit, so a larger one gets a shorter page rather than a refusal.
Page::Page(const Request& request)
    : cursor_(number_parameter(request, "cursor")),
      limit_(std::min(number_parameter(request, "limit").value_or(limits::default_page_items),
                      limits::page_items)) {
  if (limit_ == 0) throw Rejection(Code::malformed, "limit must be at least 1");
}

Page::Keys Page::count_up(std::uint64_t begin, std::uint64_t end) const {
  const auto [start, count] = upward();
  Keys keys;
  for (std::uint64_t key = std::max(begin, start); key < end && keys.size() < count; ++key)
    keys.push_back(key);
  return keys;
}

Page::Keys Page::count_down(std::uint64_t begin, std::uint64_t end,
                            const std::function<bool(std::uint64_t)>& passed_over) const {
  const auto [start, count] = downward();
  Keys keys;
  for (std::uint64_t key = std::min(end, start + 1); key > begin && keys.size() < count; --key) {
    if (!passed_over || !passed_over(key - 1)) keys.push_back(key - 1);
  }
  return keys;
}

Response Page::respond(std::string_view name, const Keys& keys,
                       const std::function<Json(std::uint64_t)>& item) const {
  std::string body = fmt::format("{{\"{}\":[", name);
  std::size_t given = 0;
  for (; given < keys.size() && given < limit_ && body.size() < limits::page_bytes; ++given) {
    body.append(given == 0 ? "" : ",").append(ledger::dump(item(keys[given])));
  }
  body += fmt::format("],\"next\":{}}}", given < keys.size() ? std::to_string(keys[given]) : "null");
  return {.content_type = "application/json", .body = std::move(body)};
}

}  // namespace node
