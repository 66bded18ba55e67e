#include "client/api/http.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <condition_variable>
#include <csignal>
#include <locale>
#include <mutex>
#include <thread>

#include "client/api/address.hpp"
#include "client/api/flood_gauge.hpp"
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
  return httplib::to_string(error);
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
  Engine(const Address& location, const Options& options)
      : location_(location),
        timeout_(options.timeout),
        abandoned_(options.stop),
        client_(location.origin, options.certificate_file, options.key_file),
        watchdog_([this](const std::stop_token& stop) { watch(stop); }) {
    // The library writes without MSG_NOSIGNAL, and a server that hangs up is no reason to die.
    std::signal(SIGPIPE, SIG_IGN);
    static std::once_flag filled;
    std::call_once(filled, fill_narrowing_table);
    if (!client_.is_valid())
      throw ledger::BadInput("cannot set up TLS for " + location.origin +
                             "; check the certificate and key files");
    if (!options.ca_file.empty()) client_.set_ca_cert_path(options.ca_file);
    client_.set_connection_timeout(timeout_);
    client_.set_read_timeout(timeout_);
    client_.set_write_timeout(timeout_);
    client_.set_keep_alive(true);
    client_.set_tcp_nodelay(true);
    client_.set_decompress(false);
    client_.set_socket_options([this](socket_t socket) { gauge_.watch(socket); });
  }

  /// `receive` gets the status and each piece of the body. Each piece earns `Clock::duration` more time.
  using Receiver = std::function<std::optional<Clock::duration>(int status, std::string_view piece)>;

  /// Returns the status, also when `receive` ended the reply by returning nothing.
  int exchange(const std::string& path, const std::string* sent, const Receiver& receive,
               const Headers& headers = {}) {
    if (abandoned_.stop_requested()) fail(path, "the call was abandoned");
    httplib::Request request;
    for (const auto& [name, value] : headers) request.set_header(name, value);
    request.method = sent != nullptr ? "POST" : "GET";
    request.path = location_.prefix + path;
    request.set_header("Accept-Encoding", "identity");
    if (sent != nullptr) {
      if (!request.has_header("Content-Type")) request.set_header("Content-Type", "application/json");
      request.body = *sent;
    }
    int status = 0;
    bool ended = false;
    std::string redirect;
    request.response_handler = [&](const httplib::Response& head) {
      status = head.status;
      content_type_ = head.get_header_value("Content-Type");
      if (status / 100 == 3) redirect = head.get_header_value("Location").substr(0, 500);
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
    deadline_ = Clock::now() + 2 * timeout_;
    const httplib::Result result = client_.send(request);
    deadline_ = Clock::time_point::max();
    if (!redirect.empty()) refuse_redirect(path, redirect);
    if (!result && !ended) fail(path, explain(result.error()));
    return result ? result->status : status;
  }

  Reply fetch(const std::string& path, const std::string* sent, std::size_t max_bytes,
              const Headers& headers = {}) {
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
    if (too_long) fail(path, fmt::format("the reply is longer than the limit of {} bytes", max_bytes));
    return {status, std::move(body),
            ledger::lowercase(ledger::trim(ledger::split(content_type_, ';').front()))};
  }

  [[nodiscard]] Clock::duration timeout() const { return timeout_; }

 private:
  [[noreturn]] void fail(const std::string& path, std::string_view why) const {
    throw ledger::IoError(
        fmt::format("cannot get an answer from {}{}{}: {}", location_.origin, location_.prefix, path, why));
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
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    using namespace std::chrono_literals;
    const auto period = !library_bounds_lines ? 20ms : abandoned_.stop_possible() ? 100ms : timeout_ / 4;
    while (!sleeper.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) {
      const bool flooded =
          !library_bounds_lines && deadline_.load() != Clock::time_point::max() && gauge_.flooded();
      if (flooded || Clock::now() > deadline_.load() || abandoned_.stop_requested()) client_.stop();
    }
  }

  Address location_;
  std::chrono::milliseconds timeout_;
  std::stop_token abandoned_;
  /// Of the last reply.
  std::string content_type_;
  FloodGauge gauge_;
  httplib::Client client_;
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
  std::jthread watchdog_;
};

Http::Http(const std::string& url) : Http(url, Options()) {}

Http::Http(const std::string& url, const Options& options) {
  const Address address = Address::parse(url);
  url_ = address.url();
  engine_ = std::make_unique<Engine>(address, options);
}

Http::Http(Http&&) noexcept = default;
Http::~Http() = default;

Http::Reply Http::get(const std::string& path, std::size_t max_bytes, const Headers& headers) {
  return engine_->fetch(path, nullptr, max_bytes, headers);
}

Http::Reply Http::post(const std::string& path, const std::string& json, const Headers& headers) {
  return engine_->fetch(path, &json, ledger::limits::reply_bytes, headers);
}

Http::Reply Http::post_text(const std::string& path, const std::string& text, Headers headers) {
  headers.emplace_back("Content-Type", "text/plain; charset=utf-8");
  return engine_->fetch(path, &text, ledger::limits::note_bytes, headers);
}

int Http::stream(const std::string& path, const std::function<bool(std::string_view)>& receive,
                 const std::string& json) {
  const auto relay = [&](int status, std::string_view piece) {
    return status == 200 && receive(piece) ? std::optional(engine_->timeout()) : std::nullopt;
  };
  return engine_->exchange(path, json.empty() ? nullptr : &json, relay);
}

}  // namespace client
