#pragma once

#include <optional>
#include <string>

#include "client/api/node_url.hpp"

namespace client {

struct Proxy {
  NodeUrl address;
  std::string user;
  std::string password;
};

/// What `http_proxy` or `https_proxy` names, in lower or else upper case, unless the destination is loopback
/// or in `no_proxy`. Throws `BadInput` if that is no plain HTTP proxy.
[[nodiscard]] std::optional<Proxy> proxy_for(const NodeUrl& destination);

}  // namespace client
