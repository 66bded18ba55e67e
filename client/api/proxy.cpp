#include "client/api/proxy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "client/api/ip_address.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/base/text.hpp"

namespace client {
namespace {

std::string_view setting(const char* name, const char* upper_case_name) {
  const char* value = std::getenv(name);
  if (value == nullptr) value = std::getenv(upper_case_name);
  return value != nullptr ? ledger::trim(value) : "";
}

bool is_in_domain(const std::string& host, std::string_view domain) {
  return host == domain || host.ends_with(fmt::format(".{}", domain));
}

bool is_this_machine(const std::string& host) {
  const std::optional<IpAddress> address = IpAddress::parse(host);
  return address ? address->is_loopback() || host == "0.0.0.0" || host == "::"
                 : is_in_domain(host, "localhost");
}

/// An item of `no_proxy` is `*`, a domain, an address or a range, perhaps with a port.
bool exempts(std::string item, const NodeUrl& destination) {
  if (item == "*") return true;
  const std::string port = fmt::format(":{}", destination.port);
  if (item.ends_with(port) && !IpAddress::parse(item)) item.resize(item.size() - port.size());
  std::erase_if(item, [](char c) { return c == '[' || c == ']'; });
  if (const std::optional<IpAddress> address = IpAddress::parse(destination.host)) {
    IpRanges ranges;
    return ranges.add(item) && ranges.contains(*address);
  }
  item.erase(0, item.find_first_not_of("*."));
  return !item.empty() && is_in_domain(destination.host, item);
}

bool is_exempt(const NodeUrl& destination) {
  std::string list = ledger::lowercase(setting("no_proxy", "NO_PROXY"));
  std::ranges::replace(list, ' ', ',');
  return std::ranges::any_of(ledger::split(list, ','),
                             [&](std::string_view item) { return exempts(std::string(item), destination); });
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    std::uint8_t byte = 0;
    const bool is_escape = text.starts_with('%') && text.size() >= 3 &&
                           std::from_chars(&text[1], &text[1] + 2, byte, 16).ptr == &text[1] + 2;
    decoded += is_escape ? static_cast<char>(byte) : text.front();
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

std::optional<Proxy> parse_proxy(std::string_view url) try {
  if (const std::size_t scheme_end = url.find("://"); scheme_end != std::string_view::npos) {
    if (ledger::lowercase(url.substr(0, scheme_end)) != "http") return std::nullopt;
    url.remove_prefix(scheme_end + 3);
  }
  const std::size_t at = url.rfind('@');
  if (at == std::string_view::npos) return Proxy{NodeUrl::parse(fmt::format("http://{}", url))};
  const std::string_view user = url.substr(0, std::min(url.find(':'), at));
  const std::string_view password = user.size() < at ? url.substr(user.size() + 1, at - user.size() - 1) : "";
  return Proxy{NodeUrl::parse(fmt::format("http://{}", url.substr(at + 1))), percent_decoded(user),
               percent_decoded(password)};
} catch (const ledger::BadInput&) {
  return std::nullopt;
}

}  // namespace

std::optional<Proxy> proxy_for(const NodeUrl& destination) {
  const char* name = destination.uses_tls() ? "https_proxy" : "http_proxy";
  const std::string_view url = setting(name, destination.uses_tls() ? "HTTPS_PROXY" : "HTTP_PROXY");
  if (url.empty() || is_this_machine(destination.host) || is_exempt(destination)) return std::nullopt;
  if (std::optional<Proxy> proxy = parse_proxy(url)) return proxy;
  // The value may hold a password, so it is not shown.
  throw ledger::BadInput(fmt::format(
      "{} must be a plain HTTP proxy, such as http://proxy.example.org:3128; or put {} in no_proxy", name,
      destination.host));
}

}  // namespace client
