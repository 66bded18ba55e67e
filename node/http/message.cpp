#include "node/http/message.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <ctime>
#include <nlohmann/json.hpp>
#include <utility>

#include "ledger/format/wire.hpp"

namespace node {

std::optional<std::string_view> Request::header(std::string_view lower_case_name) const {
  for (const auto& [name, value] : headers) {
    if (name == lower_case_name) return value;
  }
  return std::nullopt;
}

std::optional<std::string_view> Request::parameter(const std::string& name) const {
  if (query.count(name) > 1) throw Rejection(Code::malformed, "give ?{}= only once", name);
  const auto found = query.find(name);
  return found == query.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

Response json_response(const Json& json) { return json_text_response(ledger::dump(json)); }

Response json_text_response(std::string text) {
  return {.content_type = "application/json", .body = std::move(text)};
}

Response text_response(std::string text) {
  return {.content_type = "text/plain; charset=utf-8", .body = std::move(text)};
}

Response problem_response(const Problem& problem, std::optional<int> status) {
  Response response{.status = status.value_or(problem.http_status()),
                    .content_type = "application/problem+json",
                    .cache_control = "no-store"};
  Json json = ledger::to_json(problem);
  json["status"] = response.status;
  response.body = ledger::dump(json);
  if (problem.is_temporary()) {
    const std::uint64_t seconds = (problem.retry_after_ms.value_or(0) + 999) / 1000;
    response.headers.emplace_back("Retry-After", std::to_string(std::max<std::uint64_t>(seconds, 1)));
  }
  return response;
}

bool accepts_gzip(const Request& request) {
  std::string offered(request.header("accept-encoding").value_or(""));
  std::erase_if(offered, [](char c) { return c == ' ' || c == '\t'; });
  for (const std::string_view choice : ledger::split(offered, ',')) {
    if (choice == "gzip") return true;
    if (choice.starts_with("gzip;q=")) return choice.find_first_of("123456789") != std::string_view::npos;
  }
  return false;
}

Response with_encoding(Response response, bool is_gzipped) {
  response.headers.emplace_back("Vary", "Accept-Encoding");
  if (is_gzipped) response.headers.emplace_back("Content-Encoding", "gzip");
  return response;
}

const std::string& http_date() {
  thread_local std::time_t written_at = 0;
  thread_local std::string text;
  if (const std::time_t now = std::time(nullptr); std::exchange(written_at, now) != now)
    text = fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(now));
  return text;
}

}  // namespace node
