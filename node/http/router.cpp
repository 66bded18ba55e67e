#include "node/http/router.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ledger/base/text.hpp"
#include "node/core/logging.hpp"

namespace node {
namespace {

bool matches(std::string_view pattern, std::string_view path, std::vector<std::string_view>& arguments) {
  arguments.clear();
  while (true) {
    const std::string_view literal = pattern.substr(0, pattern.find('{'));
    if (literal.size() == pattern.size()) return path == literal;
    if (!path.starts_with(literal)) return false;
    pattern.remove_prefix(literal.size());
    path.remove_prefix(literal.size());

    const std::string_view argument = pattern == "{path}" ? path : path.substr(0, path.find_first_of("/."));
    if (argument.empty()) return false;
    arguments.push_back(argument);
    pattern.remove_prefix(pattern.find('}') + 1);
    path.remove_prefix(argument.size());
  }
}

/// Ignoring a misspelt parameter would silently answer another question.
void require_known_parameters(const Request& request, const std::vector<std::string>& known) {
  for (const auto& [name, value] : request.query) {
    if (name.starts_with('_') || std::ranges::count(known, name) > 0) continue;
    throw Rejection(Code::malformed, "this route has no parameter '{:.100}'; it takes {}",
                    ledger::printable(name),
                    known.empty() ? "none" : fmt::format("{}", fmt::join(known, ", ")));
  }
}

Response preflight(const std::string& allowed) {
  return {.status = 204,
          .headers = {{"Allow", allowed},
                      {"Access-Control-Allow-Methods", allowed},
                      {"Access-Control-Allow-Headers", "Content-Type, Last-Event-ID, *"},
                      {"Access-Control-Max-Age", "86400"}}};
}

}  // namespace

Response Router::answer(Request& request) const try {
  return dispatch(request);
} catch (const Rejection& rejection) {
  return problem_response(rejection.problem);
} catch (const std::exception& error) {
  logging::error("{} {:.200}: {}", request.method, request.path, error.what());
  return problem_response(unavailable("the node could not answer, and its log says why; try again"));
}

Response Router::dispatch(Request& request) const {
  const std::string_view method = request.method == "HEAD" ? std::string_view("GET") : request.method;
  for (const Route& route : routes_) {
    if (!matches(route.pattern, request.path, request.arguments)) continue;
    if (route.method == method) {
      if (route.pattern.starts_with("/v1/")) require_known_parameters(request, route.parameters);
      return route.handler(request);
    }

    // No path here has more than one method.
    const std::string allowed = route.method == "GET" ? "GET, HEAD, OPTIONS" : "POST, OPTIONS";
    if (method == "OPTIONS") return preflight(allowed);
    Response response =
        problem_response({RequestError::method_not_allowed, "use " + route.method + " on this route"});
    response.headers.emplace_back("Allow", allowed);
    return response;
  }
  const Response missing =
      problem_response({RequestError::not_found, "there is no such route; /openapi.json lists them"});
  return otherwise_ ? otherwise_(request, missing) : missing;
}

}  // namespace node
