#pragma once

// The web app's files. embed.mjs writes their definitions; see tools/cmake/Web.cmake.

#include <span>
#include <string_view>

namespace node {

struct Asset {
  std::string_view path;
  std::string_view content_type;
  std::string_view bytes;
  /// Empty where compression gains nothing.
  std::string_view gzipped;
};

/// Everything but the page. Empty in a build without the web app.
[[nodiscard]] std::span<const Asset> assets();

/// The app's one page, with `{prefix}` before each path, `{preview}` where a link's preview tags go, and
/// `{preloads}` where the tags go that start its first reads.
[[nodiscard]] std::string_view page_template();

}  // namespace node
