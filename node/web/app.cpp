// Serves the web app: its files, and its one page at every permalink.

#include <fmt/core.h>

#include <algorithm>

#include "node/routes/arguments.hpp"
#include "node/routes/routes.hpp"
#include "node/web/assets.hpp"

namespace node {
namespace {

constexpr const char* content_security_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; "
    "connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

Response serve_asset(const Asset& asset, const Request& request) {
  const bool compressed = !asset.gzipped.empty() && accepts_gzip(request);
  Response response{
      .content_type = std::string(asset.content_type),
      .body = std::string(compressed ? asset.gzipped : asset.bytes),
      .headers = {{"Vary", "Accept-Encoding"}, {"Content-Security-Policy", content_security_policy}}};
  if (compressed) response.headers.emplace_back("Content-Encoding", "gzip");
  // The names in that folder hold a hash of the content.
  if (asset.path.starts_with("/assets/")) response.cache_control = cache_forever;
  return response;
}

Response page(std::string_view preview_tags = {}) {
  constexpr std::string_view marker = "<!-- preview -->";
  std::string html(page_template());
  html.replace(html.find(marker), marker.size(), preview_tags);
  return {
      .content_type = "text/html; charset=utf-8",
      .body = std::move(html),
      .headers = {{"Content-Security-Policy", content_security_policy}, {"Referrer-Policy", "no-referrer"}}};
}

/// Previews need absolute URLs, and only the client knows the node's public name. It is untrusted text, so
/// anything but a plain host and port is left out.
std::string origin_of(const Request& request) {
  const std::string_view host = request.header("host").value_or("");
  const auto is_plain = [](char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           std::string_view(".-_:[]").find(c) != std::string_view::npos;
  };
  if (host.empty() || !std::ranges::all_of(host, is_plain)) return {};
  return fmt::format("{}://{}", request.header("x-forwarded-proto") == "https" ? "https" : "http", host);
}

/// Open Graph tags for the board that a link shows. The path's arguments are the game and the generation,
/// which default to Infinite and the newest.
std::string preview_tags(const Services& services, const Request& request) {
  const std::vector<std::string_view>& arguments = request.arguments;
  const auto view = services.store.view();
  const ledger::GameRecord game = game_named(view.indexes, arguments.empty() ? "infinite" : arguments[0]);
  const std::uint64_t generation =
      arguments.size() > 1 ? number_named(arguments[1], "a generation") : game.now.generation;
  const std::uint64_t population = found(view.indexes.population(game.id, generation), "generation");

  const std::string id = contract::to_string(game.id);
  return fmt::format(R"(<meta property="og:site_name" content="Lifeledger" />
    <meta property="og:type" content="website" />
    <meta property="og:title" content="{name}, generation {generation}" />
    <meta property="og:description" content="Conway's Game of Life on a signed ledger. Cells alive: {population}." />
    <meta property="og:image" content="{origin}/v1/games/{id}/generations/{generation}.png" />
    <meta name="twitter:card" content="summary" />)",
                     fmt::arg("name", game.id == GameId::infinite ? "Infinite" : "Game " + id),
                     fmt::arg("id", id), fmt::arg("generation", generation),
                     fmt::arg("population", population), fmt::arg("origin", origin_of(request)));
}

Response board_page(const Services& services, const Request& request) {
  try {
    return page(preview_tags(services, request));
  } catch (const Rejection&) {
    // The app says what is missing more helpfully than a problem document would.
    Response response = page();
    response.status = 404;
    return response;
  } catch (const DamagedStore& damage) {
    services.damage.raise(damage);
    return page();
  }
}

}  // namespace

void add_web_routes(Router& router, const Services& services) {
  if (assets().empty()) return;
  for (const Asset& asset : assets()) {
    router.get(std::string(asset.path),
               [&asset](const Request& request) { return serve_asset(asset, request); });
  }
  for (const char* path : {"/", "/games/{game}", "/games/{game}/generations/{n}"}) {
    router.get(path, with(services, board_page));
  }
  for (const char* path : {"/games", "/fame", "/lab", "/ledger", "/help", "/account", "/accounts/{account}",
                           "/entries/{index}"}) {
    router.get(path, [](const Request& /*request*/) { return page(); });
  }
}

}  // namespace node
