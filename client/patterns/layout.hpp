#pragma once

// Some files can be read in more than one way. Then the reader refuses, and the user says which.

#include <algorithm>
#include <array>
#include <string_view>

#include "client/patterns/scanning.hpp"

namespace client::patterns {

/// docs/patterns.md says what each reads.
enum class Layout { unknown, grid, rows, column, xy, yx, live_x, live_o };

inline constexpr std::string_view layout_names = "grid, rows, column, xy, yx, live-x or live-o";

inline constexpr auto layouts_in_order =
    std::to_array<std::string_view>({"", "grid", "rows", "column", "xy", "yx", "live-x", "live-o"});

/// Throws `BadInput`.
[[nodiscard]] inline Layout parse_layout(std::string_view name) {
  const auto* const found = std::ranges::find(layouts_in_order, lowercase(name));
  if (found != layouts_in_order.end()) return static_cast<Layout>(found - layouts_in_order.begin());
  throw ledger::BadInput("{} is not a layout: give {}", excerpt(name), layout_names);
}

struct Choices {
  Layout layout = Layout::unknown;
  std::size_t skip_lines = 0;
  /// The file's rule is not used, so it need not be supported.
  bool has_own_rule = false;
};

/// The flags that would settle a doubt. A message ends with them.
struct Remedies {
  std::initializer_list<Layout> layouts;
  std::size_t skip_lines = 0;

  [[nodiscard]] std::string text() const {
    std::string flags = skip_lines > 0 ? fmt::format(", or --skip-lines {}", skip_lines) : "";
    for (const Layout layout : layouts)
      flags += fmt::format(", or --as {}", layouts_in_order[static_cast<std::size_t>(layout)]);
    return flags.empty() ? "" : ". To choose a reading, give" + flags.substr(4);
  }
};

template <typename... Values>
[[noreturn]] void doubt(const FileLine& line, Remedies remedies, fmt::format_string<Values...> cause,
                        Values&&... values) {
  line.fail("{}{}", fmt::format(cause, std::forward<Values>(values)...), remedies.text());
}

}  // namespace client::patterns
