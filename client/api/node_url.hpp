#pragma once

// A server's address, as people write it.

#include <string>
#include <string_view>

namespace client {

struct NodeUrl {
  /// `http://` or `https://`, the host in lower case, and the port unless it is the default one.
  std::string origin;
  /// Empty, or a path without a final slash.
  std::string prefix;
  /// Empty, or `user:password`, still percent-encoded. Never print or store it.
  std::string credentials;
  /// Whether the host is this machine.
  bool is_local = false;

  /// Without a scheme it is `http` for an IP address or localhost, and `https` for any other host. A query or
  /// fragment is dropped. Throws `BadInput`, which does not quote the text, since that may hold a password.
  [[nodiscard]] static NodeUrl parse(std::string_view written);

  /// The same for every spelling of the address. It has no credentials, so it is safe to print and store.
  [[nodiscard]] std::string url() const { return origin + prefix; }
  /// Only for passing on to `Http`.
  [[nodiscard]] std::string url_with_credentials() const;
  [[nodiscard]] bool uses_tls() const { return origin.starts_with("https:"); }
};

/// Whether it starts with `http://` or `https://`, in any case.
[[nodiscard]] bool has_scheme(std::string_view text);

/// Tells an address from a folder's name: it has a scheme, or it starts like a host and no file has that
/// name.
[[nodiscard]] bool is_address(std::string_view name);

}  // namespace client
