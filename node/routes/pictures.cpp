// A generation as a pattern file or a picture.

#include <fmt/core.h>

#include "client/patterns/write.hpp"
#include "node/routes/arguments.hpp"
#include "node/routes/generation_text.hpp"
#include "node/routes/routes.hpp"

namespace node {
namespace {

using client::patterns::Format;

Response render(const Services& services, const Request& request, Format format, const char* content_type) {
  // Release the view before the drawing starts.
  const auto [game, record] = [&] {
    const auto view = services.store.view();
    const ledger::GameRecord named = game_named(view.indexes, request.arguments[0]);
    const std::uint64_t number = number_named(request.arguments[1], "a generation");
    return std::pair(named, found(view.indexes.generation_record(named, number), "generation of that game"));
  }();

  client::patterns::PictureOptions picture{
      .title = fmt::format("Game {}, generation {}", to_string(game.id), record.generation)};
  for (Revivals revivals(game, record); !revivals.done();) {
    for (const ledger::RevivalRecord& revival : revivals.take(services.store.view().indexes))
      picture.marked.push_back({static_cast<int>(revival.call.col), static_cast<int>(revival.call.row)});
  }
  Response response{.content_type = content_type,
                    .body = write(format, record.board, game.now.rule, picture)};
  // Cells of the newest generation may still be revived. Older ones are final, but the URL may later serve
  // another ledger.
  if (record.generation < game.now.generation) response.cache_control = "public, max-age=3600";
  return response;
}

}  // namespace

void add_picture_routes(Router& router, const Services& services) {
  const auto add = [&](const std::string& extension, Format format, const char* content_type) {
    router.get("/v1/games/{game}/generations/{n}." + extension,
               [&services, format, content_type](const Request& request) {
                 return render(services, request, format, content_type);
               });
  };
  add("rle", Format::rle, "text/plain; charset=utf-8");
  add("svg", Format::svg, "image/svg+xml");
  add("png", Format::png, "image/png");
}

}  // namespace node
