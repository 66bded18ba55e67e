#pragma once

#include <string>

#include "ledger/base/errors.hpp"
#include "ledger/base/text.hpp"

namespace node {

/// Where a node serves. It is written HOST:PORT, and port 0 is any free one.
struct ListenAddress {
  std::string host;
  int port = 0;

  [[nodiscard]] static ListenAddress parse(const std::string& text) {
    const std::size_t colon = text.rfind(':');
    const auto port =
        colon == std::string::npos ? std::nullopt : ledger::parse_number(text.substr(colon + 1));
    if (!port || *port > 65535 || colon == 0)
      throw ledger::BadInput("cannot listen on '{}': give HOST:PORT, such as 127.0.0.1:8620", text);
    return {text.substr(0, colon), static_cast<int>(*port)};
  }

  /// The host without the brackets of an IPv6 address.
  [[nodiscard]] std::string bare_host() const {
    return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
  }
};

}  // namespace node
