#include "client/api/node_url.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "client/api/ip_address.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/base/pasted.hpp"
#include "ledger/base/text.hpp"

namespace client {
namespace {

[[noreturn]] void not_a_url(std::string_view why) {
  throw ledger::BadInput("the address is not a URL such as http://127.0.0.1:8620: {}", why);
}

std::optional<std::string> url_part(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, 0) != CURLUE_OK) return std::nullopt;
  const std::unique_ptr<char, void (*)(void*)> owner(text, curl_free);
  return text;
}

/// An address that was copied from a browser may end in one of the web app's pages.
std::string without_page(const std::string& path) {
  return path.ends_with("/lab") || path.ends_with("/index.html") ? path.substr(0, path.rfind('/')) : path;
}

}  // namespace

NodeUrl NodeUrl::parse(std::string_view written) {
  std::string text(ledger::without_padding(written));
  std::string scheme = has_scheme(text) ? ledger::lowercase(text.substr(0, text.find(':'))) : "";
  if (!scheme.empty()) text.erase(0, text.find("//") + 2);
  const bool is_page = text.find_first_of("?#") != std::string::npos;
  const std::string authority = text.substr(0, text.find_first_of("/?#"));
  const std::size_t at = text.rfind('@');
  const std::string credentials = at == std::string::npos ? "" : text.substr(0, at);
  // Otherwise a part of the password could be taken for the host or the path, and so be printed.
  if (at != std::string::npos &&
      (credentials.find(':') == std::string::npos || credentials.find_first_of("@/?#") != std::string::npos))
    not_a_url("write USER:PASSWORD@HOST, and percent-encode any @, /, ? or # in the password");
  text.resize(std::min(text.find_first_of("?#"), text.size()));
  if (authority.empty() || authority.starts_with('.')) not_a_url("it has no host");
  if (authority.ends_with(':') && !IpAddress::parse(authority))
    not_a_url("its port is empty, or its scheme is not http or https");
  if (std::ranges::any_of(text, [](char c) { return c <= ' ' || c > '~'; }))
    not_a_url("it has a space or a character that is not ASCII");
  if (authority.find(':') != std::string::npos && IpAddress::parse(authority))
    text.replace(0, authority.size(), '[' + authority + ']');

  const std::unique_ptr<CURLU, void (*)(CURLU*)> url(curl_url(), curl_url_cleanup);
  const CURLUcode code = curl_url_set(url.get(), CURLUPART_URL, ("http://" + text).c_str(), CURLU_PATH_AS_IS);
  if (code != CURLUE_OK) not_a_url(curl_url_strerror(code));
  const auto part = [&](CURLUPart which) { return url_part(url.get(), which); };
  if (part(CURLUPART_PORT) == "0") not_a_url("its port is 0");

  // A pin is filed under this spelling, so it must not depend on how a version of libcurl writes IPv6.
  std::string host = ledger::lowercase(part(CURLUPART_HOST).value());
  const bool is_v6 = host.starts_with('[');
  const std::optional<IpAddress> ip = IpAddress::parse(is_v6 ? host.substr(1, host.size() - 2) : host);
  if (ip && is_v6) host = fmt::format("[{}{}]", ip->is_v4() ? "::ffff:" : "", ip->text());
  if (scheme.empty()) scheme = ip || host == "localhost" ? "http" : "https";

  NodeUrl address{.origin = scheme + "://" + host,
                  .prefix = part(CURLUPART_PATH).value(),
                  .credentials = credentials,
                  .is_local = ip ? ip->is_loopback() || host == "0.0.0.0" || host == "[::]"
                                 : host == "localhost" || host.ends_with(".localhost")};
  if (const auto port = part(CURLUPART_PORT); port && port != (scheme == "http" ? "80" : "443"))
    address.origin += ':' + *port;
  if (is_page) address.prefix = without_page(address.prefix);
  address.prefix.erase(address.prefix.find_last_not_of('/') + 1);
  return address;
}

std::string NodeUrl::url_with_credentials() const {
  return credentials.empty() ? url() : url().insert(origin.find("//") + 2, credentials + '@');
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
