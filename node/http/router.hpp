#pragma once

#include <functional>
#include <string>
#include <vector>

#include "node/http/message.hpp"

namespace node {

/// Calls a request's route, and turns any exception into an error response. Thread-safe once the routes are
/// added.
class Router {
 public:
  using Handler = std::function<Response(const Request&)>;

  struct Route {
    std::string method;
    /// A `{name}` matches within one segment and may have a suffix, as in `{n}.png`. `{path}` matches all
    /// that is left. The first route added wins.
    std::string pattern;
    /// The query parameters that it takes. Under `/v1/` any other is refused, unless its name starts with
    /// `_`.
    std::vector<std::string> parameters;
    Handler handler;
  };

  /// Also answers HEAD.
  void get(std::string pattern, std::vector<std::string> parameters, Handler handler) {
    routes_.push_back({"GET", std::move(pattern), std::move(parameters), std::move(handler)});
  }
  void get(std::string pattern, Handler handler) { get(std::move(pattern), {}, std::move(handler)); }
  void post(std::string pattern, std::vector<std::string> parameters, Handler handler) {
    routes_.push_back({"POST", std::move(pattern), std::move(parameters), std::move(handler)});
  }
  void post(std::string pattern, Handler handler) { post(std::move(pattern), {}, std::move(handler)); }

  /// Sets a handler for unknown paths. It gets the 404 response, and may return another.
  void otherwise(std::function<Response(const Request&, Response)> handler) {
    otherwise_ = std::move(handler);
  }
  [[nodiscard]] const std::vector<Route>& routes() const { return routes_; }
  [[nodiscard]] Response answer(Request& request) const;

 private:
  [[nodiscard]] Response dispatch(Request& request) const;

  std::vector<Route> routes_;
  std::function<Response(const Request&, Response)> otherwise_;
};

}  // namespace node
