// Games, their generations, and revivals.

#include "ledger/base/json_build.hpp"
#include "node/routes/arguments.hpp"
#include "node/routes/game_views.hpp"
#include "node/routes/generation_text.hpp"
#include "node/routes/page.hpp"
#include "node/routes/routes.hpp"
#include "node/routes/views.hpp"

namespace node {
namespace {

std::uint64_t revival_count(const ledger::Indexes& indexes) {
  return indexes.game_record(GameId::infinite).value().lives_given;
}

/// The existing generations from `?from=` to `?to=`, as a half-open range.
std::pair<std::uint64_t, std::uint64_t> asked_range(const Request& request, const ledger::GameRecord& game) {
  const std::uint64_t from = number_parameter(request, "from").value_or(0);
  const std::uint64_t to = number_parameter(request, "to").value_or(limits::max_number);
  if (from > to) throw Rejection(Code::malformed, "from must not be greater than to");
  return {std::max(from, contract::first_generation(game.id)), std::min(to, game.now.generation) + 1};
}

Response list_games(const Services& services, const Request& request) {
  const auto owner = request.parameter("owner");
  const auto start = request.parameter("start");
  const bool ranked = request.parameter("sort").value_or("newest") != "newest" || request.parameter("rule");
  if (int{owner.has_value()} + int{start.has_value()} + int{ranked} > 1)
    throw Rejection(Code::malformed, "give only one of ?owner=, ?start= and the ranking ?sort=&rule=");
  if (ranked) return rank_games(services, request);

  const Page page(request);
  const auto view = services.store.view();
  Page::Keys keys;
  if (owner) {
    keys = view.indexes.games_of(account_named(*owner), page.downward());
  } else if (!start) {
    keys = page.count_down(0, view.state.creator_game_count());
  } else if (const auto game = view.state.game_started_from(hash_named(*start, "a board hash"))) {
    keys = {static_cast<std::uint64_t>(*game)};
  }
  const GameViews games(keys, view.indexes, services);
  return page.respond_in_text("games", keys, [&](std::size_t i) { return games.json_text(i); });
}

Response get_game(const Services& services, const Request& request) {
  ledger::GameRecord game = game_named(services.store.view().indexes, request.arguments[0]);
  return game_response(std::move(game), services);
}

Response get_game_by_start(const Services& services, const Request& request) {
  const auto view = services.store.view();
  const Hash start = hash_named(request.arguments[0], "a board hash");
  const GameId id =
      found(view.state.game_started_from(start), "start: no Creator game began with that board");
  return game_response(view.indexes.game_record(id).value(), services);
}

Response get_generation(const Services& services, const Request& request) {
  const auto view = services.store.view();
  const ledger::GameRecord game = game_named(view.indexes, request.arguments[0]);
  auto [start, rest] =
      generation_text(services, view.indexes, game, number_named(request.arguments[1], "a generation"));
  return {.content_type = "application/json", .body = std::move(start), .rest = std::move(rest)};
}

Response list_generations(const Services& services, const Request& request) {
  const Page page(request);
  const auto chosen = request.parameter("at");
  const auto latest = number_parameter(request, "latest");
  const bool ranged = request.parameter("from") || request.parameter("to");
  if (int{chosen.has_value()} + int{latest.has_value()} + int{ranged} > 1) {
    throw Rejection(Code::malformed, "give only one of ?at=, ?latest= and the range ?from=&to=");
  }

  const auto view = services.store.view();
  const ledger::GameRecord game = game_named(view.indexes, request.arguments[0]);
  const auto respond = [&](const Page::Keys& keys,
                           const std::function<std::uint64_t(std::uint64_t)>& number_at) {
    // A generation that is sent in pieces fills the page, so it is always the last item.
    Pieces rest;
    Response response = page.respond_in_text("generations", keys, [&](std::size_t i) {
      GenerationText text =
          generation_text(services, view.indexes, game, number_at(keys[i]), limits::page_bytes);
      rest = std::move(text.rest);
      return std::move(text.start);
    });
    if (rest) continue_last_item(response, std::move(rest));
    return response;
  };
  if (chosen) {
    const std::vector<std::string_view> numbers = ledger::split(*chosen, ',');
    return respond(page.count_up(0, numbers.size()),
                   [&](std::uint64_t position) { return number_named(numbers[position], "each of ?at="); });
  }
  const auto [begin, end] = asked_range(request, game);
  const Page::Keys keys = latest ? page.count_down(std::max(begin, end - std::min(*latest, end)), end)
                                 : page.count_up(begin, end);
  return respond(keys, std::identity());
}

Response sample_populations(const Services& services, const Request& request) {
  const std::uint64_t points = page_limit(request);
  const auto view = services.store.view();
  const ledger::GameRecord game = game_named(view.indexes, request.arguments[0]);
  const auto [begin, end] = asked_range(request, game);
  const std::uint64_t step = begin < end ? (end - begin + points - 1) / points : 1;
  Json populations = Json::array();
  for (std::uint64_t generation = begin; generation < end; generation += step) {
    populations.push_back(view.indexes.population(game.id, generation).value());
  }
  return json_response(ledger::object("from", begin, "step", step, "populations", std::move(populations)));
}

Response list_revivals(const Services& services, const Request& request) {
  const Page page(request);
  const auto generation = number_parameter(request, "generation");
  const auto view = services.store.view();
  const Page::Keys keys = generation ? view.indexes.revivals_of(*generation, page.downward())
                                     : page.count_down(0, revival_count(view.indexes));
  return page.respond("revivals", keys, [&](std::uint64_t index) {
    return to_json(view.indexes.revival_record(index).value());
  });
}

Response get_latest_revival(const Services& services, const Request& /*request*/) {
  const auto view = services.store.view();
  const std::uint64_t count = revival_count(view.indexes);
  if (count == 0) throw Rejection(RequestError::not_found, "nobody has given life to a cell yet");
  return json_response(to_json(view.indexes.revival_record(count - 1).value()));
}

Response get_revival(const Services& services, const Request& request) {
  const std::uint64_t index = number_named(request.arguments[0], "a revival's index");
  return json_response(to_json(found(services.store.view().indexes.revival_record(index), "revival")));
}

}  // namespace

void add_game_routes(Router& router, const Services& services) {
  router.get("/v1/games", {"owner", "start", "sort", "rule", "limit", "cursor"}, with(services, list_games));
  router.get("/v1/games/{game}", with(services, get_game));
  router.get("/v1/games/{game}/generations", {"from", "to", "at", "latest", "limit", "cursor"},
             with(services, list_generations));
  router.get("/v1/games/{game}/generations/{n}", with(services, get_generation));
  router.get("/v1/games/{game}/populations", {"from", "to", "limit"}, with(services, sample_populations));
  router.get("/v1/starts/{board_hash}", with(services, get_game_by_start));
  router.get("/v1/revivals", {"generation", "limit", "cursor"}, with(services, list_revivals));
  router.get("/v1/revivals/latest", with(services, get_latest_revival));
  router.get("/v1/revivals/{index}", with(services, get_revival));
}

}  // namespace node
