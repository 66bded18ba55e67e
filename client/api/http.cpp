#include "client/api/http.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <locale>
#include <mutex>
#include <thread>

#include "client/api/flood_gauge.hpp"
#include "client/api/gzip.hpp"
#include "client/api/node_url.hpp"
#include "client/api/proxy.hpp"
#include "client/api/tls_client.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/base/text.hpp"

namespace client {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t slowest_bytes_per_second = 64 * ledger::limits::kib;

#ifdef CPPHTTPLIB_MAX_LINE_LENGTH
constexpr bool library_bounds_lines = true;
#else
constexpr bool library_bounds_lines = false;
#endif

std::string explain(httplib::Error error) {
  if (error == httplib::Error::Connection) return "nothing answers there";
  if (error == httplib::Error::Read) return "the reply was cut off, or did not come in time";
  if (error == httplib::Error::SSLServerVerification) return "its TLS certificate is not trusted";
  if (error == httplib::Error::SSLConnection) return "TLS failed. If it serves plain HTTP, write http://";
  if (error == httplib::Error::SSLLoadingCerts) return "the file of certificate authorities cannot be read";
  return httplib::to_string(error);
}

/// The library has one error for a time-out and for a server that hangs up.
NoReply::Cause cause_of(httplib::Error error, bool was_quick) {
  using enum httplib::Error;
  if (error == Connection) return NoReply::Cause::no_connection;
  if (error == SSLServerVerification || error == SSLLoadingCerts)
    return NoReply::Cause::untrusted_certificate;
#ifdef CPPHTTPLIB_VERSION_NUM
  if (error == SSLServerHostnameVerification) return NoReply::Cause::untrusted_certificate;
#endif
  return was_quick ? NoReply::Cause::hung_up : NoReply::Cause::other;
}

/// Not from a URL, in which 0.11.4 takes no IPv6 address that has a letter.
std::unique_ptr<httplib::ClientImpl> client_for(const NodeUrl& location, const Http::Options& options) {
  if (!location.uses_tls()) return std::make_unique<httplib::ClientImpl>(location.host, location.port);
  auto client =
      std::make_unique<TlsClient>(location.host, location.port, options.certificate_file, options.key_file);
  if (!client->is_valid())
    throw ledger::BadInput("cannot set up TLS for " + location.origin +
                           "; check the certificate and key files");
#ifndef CPPHTTPLIB_VERSION_NUM
  // 0.11.4 loads only the file's first certificate, and none of its chain.
  if (!options.certificate_file.empty())
    SSL_CTX_use_certificate_chain_file(client->ssl_context(), options.certificate_file.c_str());
#endif
  if (!options.ca_file.empty()) client->set_ca_cert_path(options.ca_file);
  return client;
}

/// False once stopped.
bool sleep_until(Clock::time_point then, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_until(lock, stop, then, [&] { return stop.stop_requested(); });
}

/// The library compiles regexes on any thread, and libstdc++ fills a table for them without a lock (GCC bug
/// 77704). A full table is only read.
void fill_narrowing_table() {
  const auto& characters = std::use_facet<std::ctype<char>>(std::locale::classic());
  for (int code = 1; code < 128; ++code) characters.narrow(static_cast<char>(code), '\0');
}

}  // namespace

class Http::Engine {
 public:
  Engine(const NodeUrl& location, const Options& options)
      : location_(location),
        timeout_(options.timeout),
        abandoned_(options.stop),
        proxy_(options.way == Way::direct ? std::nullopt : proxy_for(location)),
        client_(client_for(location, options)),
        watchdog_([this](const std::stop_token& stop) { watch(stop); }) {
    // The library writes without MSG_NOSIGNAL, and a server that hangs up is no reason to die.
    std::signal(SIGPIPE, SIG_IGN);
    static std::once_flag filled;
    std::call_once(filled, fill_narrowing_table);
    if (proxy_) {
      client_->set_proxy(proxy_->address.host, proxy_->address.port);
      client_->set_proxy_basic_auth(proxy_->user, proxy_->password);
      // The library gives a refusal of the tunnel as if it were the server's.
      client_->set_logger([this](const httplib::Request& request, const httplib::Response& reply) {
        if (request.method == "CONNECT" && reply.status != 200) tunnel_refusal_ = reply.status;
      });
    }
    client_->set_connection_timeout(timeout_);
    client_->set_read_timeout(timeout_);
    client_->set_write_timeout(timeout_);
    client_->set_keep_alive(true);
    client_->set_tcp_nodelay(true);
    client_->set_decompress(false);
    client_->set_socket_options([this](socket_t socket) { gauge_.watch(socket); });
  }

  /// `receive` gets the status and each piece of the body. Each piece earns `Clock::duration` more time.
  using Receiver = std::function<std::optional<Clock::duration>(int status, std::string_view piece)>;

  /// Returns the status, also when `receive` ended the reply by returning nothing.
  int exchange(const std::string& path, const std::string* sent, const Receiver& receive,
               const Headers& headers) {
    if (abandoned_.stop_requested()) fail(path, "the call was abandoned");
    httplib::Request request = request_for(path, sent, headers);
    int status = 0;
    bool ended = false;
    head_.clear();
    tunnel_refusal_.reset();
    request.response_handler = [&](const httplib::Response& head) {
      status = head.status;
      head_ = head.headers;
      return true;
    };
    request.content_receiver = [&](const char* data, std::size_t size, auto /*offset*/, auto /*total*/) {
      gauge_.note_progress();
      const std::optional<Clock::duration> earned = receive(status, {data, size});
      if (earned) deadline_ = std::min(deadline_.load() + *earned, Clock::now() + 2 * timeout_);
      ended = !earned;
      return !ended;
    };

    gauge_.note_progress();
    const Clock::time_point began = Clock::now();
    deadline_ = began + 2 * timeout_;
    const httplib::Result result = client_->send(request);
    deadline_ = Clock::time_point::max();
    if (result) status = result->status;
    if (status / 100 == 3 && !header("Location").empty())
      refuse_redirect(path, header("Location").substr(0, 500));
    if (tunnel_refusal_.value_or(status) == 407)
      fail(path, "the proxy wants a user and a password, as in http://USER:PASSWORD@HOST:PORT");
    if (tunnel_refusal_)
      fail(path, fmt::format("the proxy refuses a tunnel, with status {}", *tunnel_refusal_));
    // 0.11.4 fails at a trailer, when it has given the whole body. Each of etcd's refusals has one.
    const bool is_refusal_with_trailer = status >= 400 && !header("Trailer").empty();
    if (!result && !ended && !is_refusal_with_trailer)
      fail(path, explain(result.error()), cause_of(result.error(), Clock::now() - began < timeout_ / 2));
    return status;
  }

  Reply fetch(const std::string& path, const std::string* sent, std::size_t max_bytes, Headers headers = {}) {
    headers.emplace_back("Accept-Encoding", "gzip");
    std::string body;
    bool too_long = false;
    const int status = exchange(
        path, sent,
        [&](int, std::string_view piece) -> std::optional<Clock::duration> {
          too_long = piece.size() > max_bytes - body.size();
          if (too_long) return std::nullopt;
          body += piece;
          return Clock::duration(std::chrono::seconds(1)) * piece.size() / slowest_bytes_per_second;
        },
        headers);
    std::optional<std::string> whole = too_long ? std::nullopt : decoded(path, std::move(body), max_bytes);
    if (!whole) fail(path, fmt::format("the reply is longer than the limit of {} bytes", max_bytes));
    return {status, std::move(*whole),
            ledger::lowercase(ledger::trim(ledger::split(header("Content-Type"), ';').front()))};
  }

  Reply fetch_patiently(const std::string& path, std::size_t max_bytes, std::initializer_list<int> busy) {
    using namespace std::chrono_literals;
    const Clock::time_point deadline = Clock::now() + 3 * timeout_;
    for (Clock::duration backoff = 250ms;; backoff = std::min<Clock::duration>(2 * backoff, 2s)) {
      Reply reply = fetch(path, nullptr, max_bytes);
      const std::chrono::seconds asked(
          std::min<std::uint64_t>(ledger::parse_number(header("Retry-After")).value_or(0), 3600));
      const Clock::time_point again = Clock::now() + std::max<Clock::duration>(asked, backoff);
      if (std::ranges::count(busy, reply.status) == 0 || again > deadline) return reply;
      sleep_until(again, abandoned_);
    }
  }

  [[nodiscard]] Clock::duration timeout() const { return timeout_; }

 private:
  [[nodiscard]] httplib::Request request_for(const std::string& path, const std::string* sent,
                                             const Headers& headers) const {
    httplib::Request request;
    request.method = sent != nullptr ? "POST" : "GET";
    request.path = location_.prefix + path;
    for (const auto& [name, value] : headers) request.set_header(name, value);
    // 0.11.4 leaves the brackets off an IPv6 address at the usual port.
    request.set_header("Host", location_.origin.substr(location_.origin.find("//") + 2));
    // The library would send the proxy's password on through the tunnel, to the server.
    if (proxy_ && location_.uses_tls()) request.set_header("Proxy-Authorization", "none");
    if (sent != nullptr) {
      if (!request.has_header("Content-Type")) request.set_header("Content-Type", "application/json");
      request.body = *sent;
    }
    return request;
  }

  /// Of the last reply. Empty if it has none.
  [[nodiscard]] std::string header(const char* name) const {
    const auto found = head_.find(name);
    return found == head_.end() ? "" : found->second;
  }

  /// Empty if it is too long.
  [[nodiscard]] std::optional<std::string> decoded(const std::string& path, std::string body,
                                                   std::size_t max_bytes) const try {
    const std::string encoding = ledger::lowercase(header("Content-Encoding"));
    if (encoding == "gzip" || encoding == "x-gzip") return gunzip(body, max_bytes);
    if (encoding.empty() || encoding == "identity") return body;
    fail(path, fmt::format("its Content-Encoding is {:.40}, and only gzip was asked for",
                           ledger::printable(encoding)));
  } catch (const ledger::BadInput& damage) {
    fail(path, damage.what());
  }

  [[noreturn]] void fail(const std::string& path, std::string_view why,
                         NoReply::Cause cause = NoReply::Cause::other) const {
    const std::string through = proxy_ ? " through the proxy " + proxy_->address.origin : "";
    throw NoReply(cause,
                  fmt::format("cannot get an answer from {}{}{}: {}", location_.url(), path, through, why));
  }

  /// A key is pinned to an address, so where to go is the user's to say.
  [[noreturn]] void refuse_redirect(const std::string& path, const std::string& target) const {
    const bool is_on_this_host = target.starts_with('/') && !target.starts_with("//");
    fail(path,
         fmt::format("it redirects to {}{}, and no redirect is followed. Give that address if you trust it",
                     is_on_this_host ? location_.origin : "", ledger::printable(target)));
  }

  /// The library times each read alone, so a server that trickles could hold a call for ever.
  void watch(const std::stop_token& stop) {
    using namespace std::chrono_literals;
    const auto period = !library_bounds_lines ? 20ms : abandoned_.stop_possible() ? 100ms : timeout_ / 4;
    while (sleep_until(Clock::now() + period, stop)) {
      const bool flooded =
          !library_bounds_lines && deadline_.load() != Clock::time_point::max() && gauge_.flooded();
      if (flooded || Clock::now() > deadline_.load() || abandoned_.stop_requested()) client_->stop();
    }
  }

  NodeUrl location_;
  std::chrono::milliseconds timeout_;
  std::stop_token abandoned_;
  /// Of the last reply.
  httplib::Headers head_;
  std::optional<int> tunnel_refusal_;
  FloodGauge gauge_;
  std::optional<Proxy> proxy_;
  std::unique_ptr<httplib::ClientImpl> client_;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
  std::jthread watchdog_;
};

Http::Http(const std::string& url) : Http(url, Options()) {}

Http::Http(const std::string& url, const Options& options) {
  const NodeUrl address = NodeUrl::parse(url);
  url_ = address.url();
  engine_ = std::make_unique<Engine>(address, options);
}

Http::Http(Http&&) noexcept = default;
Http::~Http() = default;

Http::Reply Http::get(const std::string& path, std::size_t max_bytes, const Headers& headers) {
  return engine_->fetch(path, nullptr, max_bytes, headers);
}

Http::Reply Http::get_patiently(const std::string& path, std::size_t max_bytes,
                                std::initializer_list<int> busy) {
  return engine_->fetch_patiently(path, max_bytes, busy);
}

Http::Reply Http::post(const std::string& path, const std::string& json, const Headers& headers) {
  return engine_->fetch(path, &json, ledger::limits::reply_bytes, headers);
}

Http::Reply Http::post_text(const std::string& path, const std::string& text, Headers headers) {
  headers.emplace_back("Content-Type", "text/plain; charset=utf-8");
  return engine_->fetch(path, &text, ledger::limits::note_bytes, std::move(headers));
}

int Http::stream(const std::string& path, const std::function<bool(std::string_view)>& receive,
                 const std::string& json) {
  const auto relay = [&](int status, std::string_view piece) {
    return status == 200 && receive(piece) ? std::optional(engine_->timeout()) : std::nullopt;
  };
  return engine_->exchange(path, json.empty() ? nullptr : &json, relay, {{"Accept-Encoding", "identity"}});
}

}  // namespace client
