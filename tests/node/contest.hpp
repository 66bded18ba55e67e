#pragma once

// What the tests of the contest share.

#include <fmt/core.h>

#include "client/lab/soup.hpp"
#include "tests/node/replies.hpp"
#include "tests/support/node.hpp"

namespace support {

[[nodiscard]] inline life::Board soup(std::uint64_t index, int side = 32) {
  return client::lab::Soups{.size = {side, side}, .seed = 7}.make(index);
}

[[nodiscard]] inline life::Board turned(const life::Board& board) {
  life::Board image(board.size());
  life::for_each_live_cell(board, [&](life::Cell cell) { image.set({(cell.y + 5) % 32, 31 - cell.x}); });
  return image;
}

[[nodiscard]] inline ledger::Call spawning(const life::Board& start, const std::string& rule = "B3/S23") {
  return contract::Spawn{life::parse_protocol_rule(rule).value(), contract::rows_of(start)};
}

[[nodiscard]] inline bool is_scored(const Node& node) {
  return eventually([&] { return node.json("/v1/ledger")["unscored"] == 0; });
}

/// One field of each item, over all the pages.
[[nodiscard]] inline std::vector<ledger::Json> listed(const Node& node, const std::string& path,
                                                      const std::string& field = "game") {
  std::vector<ledger::Json> found;
  for (std::string cursor;;) {
    const ledger::Json page = node.json(fmt::format("{}&limit=3{}", path, cursor));
    for (const ledger::Json& item : page.front()) found.push_back(item.at(field));
    if (page["next"].is_null()) return found;
    cursor = "&cursor=" + page["next"].get<std::string>();
  }
}

}  // namespace support
