#pragma once

// A node's address, as people write it.

#include <string>
#include <string_view>

namespace client {

struct NodeUrl {
  /// `http://` or `https://`, the host in lower case, and the port unless it is the usual one.
  std::string origin;
  /// Empty, or a path without a final slash.
  std::string prefix;
  /// As in the origin, but without brackets.
  std::string host;
  int port = 0;

  /// Without a scheme it is `http` for an IP address or localhost, and `https` for any other host. A `?` or
  /// `#` part is left off. Throws `BadInput`.
  [[nodiscard]] static NodeUrl parse(std::string_view written);

  /// The same for every spelling of it.
  [[nodiscard]] std::string url() const { return origin + prefix; }
  [[nodiscard]] bool uses_tls() const { return origin.starts_with("https:"); }
};

/// Whether it starts with `http://` or `https://`, in any case.
[[nodiscard]] bool has_scheme(std::string_view text);

/// Whether a name that could also be a folder's is an address: it has a scheme, or else it starts as a host
/// does and no file has that name.
[[nodiscard]] bool is_address(std::string_view name);

}  // namespace client
