#include "client/api/node_url.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "client/api/ip_address.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/base/pasted.hpp"
#include "ledger/base/text.hpp"

namespace client {
namespace {

/// In its shortest form, and in brackets if it is IPv6.
std::optional<std::string> as_ip_address(std::string host) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const std::optional<IpAddress> address = IpAddress::parse(host);
  if (!address) return std::nullopt;
  if (host.find(':') == std::string::npos) return host;
  return fmt::format("[{}{}]", address->is_v4() ? "::ffff:" : "", address->text());
}

/// Leaves off what a browser adds: a query, a # part, and the page that they belong to.
std::string_view without_page(std::string_view text) {
  const std::size_t end = text.find_first_of("?#");
  if (end == std::string_view::npos) return text;
  text = text.substr(0, end);
  for (const std::string_view page : {"/lab", "/index.html"}) {
    const std::string_view rest = text.substr(0, text.rfind('/'));
    if (text.ends_with(page) && !rest.ends_with('/')) return rest;
  }
  return text;
}

}  // namespace

NodeUrl NodeUrl::parse(std::string_view written) {
  const auto bad = [&] {
    return ledger::BadInput(fmt::format("'{}' is not a URL such as http://127.0.0.1:8620", written));
  };
  std::string_view rest = without_page(ledger::without_padding(written));
  if (std::ranges::any_of(rest, [](char c) { return c <= ' ' || c > '~' || c == '@'; })) throw bad();
  std::string scheme;
  if (has_scheme(rest)) {
    scheme = ledger::lowercase(rest.substr(0, rest.find(':')));
    rest.remove_prefix(rest.find("//") + 2);
  }
  std::string host = ledger::lowercase(rest.substr(0, rest.find('/')));
  rest.remove_prefix(host.size());

  std::optional<std::uint64_t> port;
  if (const std::size_t colon = host.rfind(':'); colon != std::string::npos && !as_ip_address(host)) {
    port = ledger::parse_number(host.substr(colon + 1)).value_or(0);
    host.resize(colon);
  }
  if (host.empty() || host.starts_with('.') || port == 0 || port > 65535) throw bad();
  const std::optional<std::string> ip_address = as_ip_address(host);
  if (scheme.empty()) scheme = ip_address || host == "localhost" ? "http" : "https";
  const std::uint64_t usual_port = scheme == "http" ? 80 : 443;

  NodeUrl address{scheme + "://" + ip_address.value_or(host),
                  std::string(rest.substr(0, rest.find_last_not_of('/') + 1))};
  address.host = ip_address.value_or(host);
  if (address.host.starts_with('[')) address.host = address.host.substr(1, address.host.size() - 2);
  address.port = static_cast<int>(port.value_or(usual_port));
  if (port && port != usual_port) address.origin += fmt::format(":{}", *port);
  return address;
}

bool has_scheme(std::string_view text) {
  const std::string start = ledger::lowercase(ledger::without_padding(text).substr(0, 8));
  return start.starts_with("http://") || start == "https://";
}

bool is_address(std::string_view name) {
  if (has_scheme(name)) return true;
  const std::string_view first = name.substr(0, name.find('/'));
  std::error_code absent;
  if (first.empty() || first[0] == '.' || std::filesystem::exists(first, absent)) return false;
  return first.find_first_of(".:") != std::string_view::npos ||
         ledger::lowercase(ledger::without_padding(first)) == "localhost";
}

}  // namespace client
