#include "client/patterns/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "client/patterns/scanning.hpp"
#include "ledger/base/errors.hpp"

namespace client::patterns {
namespace {

constexpr auto layouts_in_order =
    std::to_array<std::string_view>({"", "grid", "rows", "column", "xy", "yx", "live-x", "live-o"});

}  // namespace

Layout parse_layout(std::string_view name) {
  const auto* const found = std::ranges::find(layouts_in_order, lowercase(name));
  if (found != layouts_in_order.end()) return static_cast<Layout>(found - layouts_in_order.begin());
  throw ledger::BadInput(fmt::format("{} is not a layout: give {}", excerpt(name), layout_names));
}

std::string how_to_choose(std::initializer_list<Layout> layouts) {
  std::string advice;
  for (const Layout layout : layouts) {
    advice += advice.empty() ? "give --as " : " or --as ";
    advice += layouts_in_order[static_cast<std::size_t>(layout)];
  }
  return advice;
}

}  // namespace client::patterns
