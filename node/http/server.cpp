#include "node/http/server.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <system_error>
#include <thread>

#include "ledger/base/text.hpp"
#include "node/core/listen_address.hpp"
#include "node/http/connection_threads.hpp"
#include "node/http/exchange.hpp"
#include "node/http/head.hpp"

// Debian 12's 0.11.4 differs in a few signatures, and is too old to have a version number to compare.
#ifdef CPPHTTPLIB_VERSION_NUM
#define LIFELEDGER_RECENT_HTTPLIB 1
#endif

namespace node {
namespace {

class ConnectionStream final : public httplib::Stream {
 public:
  explicit ConnectionStream(Connection& connection) : connection_(connection) {}

  ssize_t read(char* into, size_t size) override { return connection_.read(into, size); }
  ssize_t write(const char* from, size_t size) override {
    return connection_.write({from, size}) ? static_cast<ssize_t>(size) : -1;
  }
  socket_t socket() const override { return connection_.socket(); }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  bool is_readable() const override { return true; }
#ifdef LIFELEDGER_RECENT_HTTPLIB
  bool wait_readable() const override { return true; }
  bool wait_writable() const override { return true; }
  time_t duration() const override { return 0; }
#else
  bool is_writable() const override { return true; }
#endif

 private:
  Connection& connection_;
};

/// The request that this thread is serving. cpp-httplib's hooks take no context, but run on the connection's
/// thread.
thread_local Exchange* current = nullptr;

/// Moves the parsed first line into the exchange. cpp-httplib is left with the path "/" and the headers that
/// frame the body, so it runs no regex on the path, parses no form, compresses nothing, and never reads a
/// refused body.
void begin_exchange(Exchange& exchange, httplib::Request& head) {
  exchange.begin(head.method, std::exchange(head.path, "/"), std::move(head.params),
                 head.version == "HTTP/1.1");
  if (!exchange.has_body()) return;
  for (const char* name : {"content-length", "transfer-encoding", "expect"}) {
    if (const auto value = exchange.request().header(name))
      head.headers.emplace(name, ledger::lowercase(*value));
  }
}

/// cpp-httplib would copy a plain body, so a large one is sent through a content provider.
void fill_reply_body(Exchange& exchange, Response& response, httplib::Response& reply) {
  const auto send_all = [&exchange](std::size_t /*offset*/, httplib::DataSink& sink) {
    const bool is_whole =
        exchange.send_body([&](std::string_view bytes) { return sink.write(bytes.data(), bytes.size()); });
    if (is_whole) sink.done();
    return is_whole;
  };
  const auto send_range = [&response](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
    return sink.write(&response.body[offset], length);
  };
  if (response.stream || response.rest) {
    if (exchange.accepts_chunks()) return reply.set_chunked_content_provider(response.content_type, send_all);
    return reply.set_content_provider(response.content_type, send_all);
  }
  if (response.status == 200 && response.body.size() > Exchange::small_bytes)
    return reply.set_content_provider(response.body.size(), response.content_type, send_range);
  if (!response.content_type.empty()) reply.headers.emplace("Content-Type", std::move(response.content_type));
  reply.body = std::move(response.body);
}

/// Requires the response to be the exchange's own.
void fill_reply(Response& response, httplib::Response& reply) {
  reply.status = response.status;
  reply.headers.emplace("Date", http_date());
  reply.headers.emplace("Access-Control-Allow-Origin", "*");
  reply.headers.emplace("X-Content-Type-Options", "nosniff");
  reply.headers.emplace("Cache-Control", std::move(response.cache_control));
  if (response.status >= 400) reply.headers.emplace("Access-Control-Expose-Headers", "Retry-After");
  for (const auto& [name, value] : response.headers) reply.set_header(name, value);
  fill_reply_body(*current, response, reply);
}

}  // namespace

/// `ConnectionThreads` runs `serve` for each socket, which calls `serve_request` for each request. There
/// cpp-httplib's `process_request` calls the hooks that the constructor sets, and they call our handler.
class HttpServer::Engine final : public httplib::Server {
 public:
  Engine(const ClientIdentifier& policy, RateLimiter& work_us)
      : clients_(policy),
        shares_(work_us),
        threads_(policy, [this](Connection& connection, const IpAddress& peer) { serve(connection, peer); }) {
    // The default, SO_REUSEPORT, would let two nodes share a port without any error.
    set_socket_options([](socket_t socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    set_pre_routing_handler([this](const httplib::Request&, httplib::Response& reply) {
      if (current->has_body()) return HandlerResponse::Unhandled;
      fill_reply(current->answer(handler_), reply);
      return HandlerResponse::Handled;
    });
    Post("/",
         [this](const httplib::Request&, httplib::Response& reply, const httplib::ContentReader& reader) {
           const bool is_whole =
               reader([](const char* data, std::size_t size) { return current->add_to_body({data, size}); });
           current->end_body(is_whole, stopping_);
           fill_reply(current->answer(handler_), reply);
         });
    set_exception_handler([](const httplib::Request&, httplib::Response& reply, const std::exception_ptr&) {
      fill_reply(current->end_with(unavailable("the node could not answer; try again soon")), reply);
    });
    set_error_handler(HandlerWithResponse([](const httplib::Request&, httplib::Response& reply) {
      if (!reply.body.empty()) return HandlerResponse::Unhandled;
      fill_reply(current->end_with(not_http()), reply);
      return HandlerResponse::Handled;
    }));
    set_post_routing_handler([](const httplib::Request&, httplib::Response& reply) {
      for (const char* name : {"Connection", "Keep-Alive", "Accept-Ranges"}) reply.headers.erase(name);
      if (current->keeps_alive()) {
        reply.headers.emplace("Keep-Alive", fmt::format("timeout={}", limits::idle_seconds));
      } else {
        reply.headers.emplace("Connection", "close");
      }
    });
  }
  ~Engine() override {
    finish();
    if (svr_sock_ != INVALID_SOCKET) close(svr_sock_);
  }

  /// Returns the port, or -1.
  int bind_port(const std::string& host, int port) {
    const int taken = port == 0 ? bind_to_any_port(host) : bind_to_port(host, port) ? port : -1;
    if (taken > 0) ::listen(svr_sock_, SOMAXCONN);  // The library's own backlog is 5.
    return taken;
  }

  // cpp-httplib's own loop would close the port for good after most failures of `accept`.
  void start(HttpServer::Handler handler) {
    handler_ = std::move(handler);
    acceptor_ = std::jthread([this](const std::stop_token& stop) { threads_.accept_from(svr_sock_, stop); });
  }

  void finish() {
    stopping_ = true;
    acceptor_ = {};
    threads_.close_all();
  }

  [[nodiscard]] std::size_t connections() const { return threads_.count(); }

 private:
  void serve(Connection& connection, const IpAddress& peer) {
    for (bool again = true; again && !stopping_;) {
      auto headers = connection.read_head();
      if (!headers) {
        if (headers.error()) connection.write_final_response(*headers.error());
        return;
      }
      Request request{.headers = std::move(*headers)};
      request.from = clients_.identify(peer, forwarding_of(request));
      again = serve_request(connection, std::move(request));
    }
    connection.linger();
  }

  bool serve_request(Connection& connection, Request request) {
    Exchange exchange(connection, shares_, std::move(request));
    current = &exchange;
    ConnectionStream stream(connection);
    bool closed = false;
    const auto setup = [&](httplib::Request& head) { begin_exchange(exchange, head); };
#ifdef LIFELEDGER_RECENT_HTTPLIB
    const bool written = process_request(stream, "", 0, "", 0, false, closed, setup);
#else
    const bool written = process_request(stream, false, closed, setup);
#endif
    current = nullptr;
    return connection.flush() && written && exchange.keeps_alive();
  }

  const ClientIdentifier& clients_;
  HttpServer::Handler handler_;
  Shares shares_;
  ConnectionThreads threads_;
  std::atomic<bool> stopping_ = false;
  std::jthread acceptor_;
};

HttpServer::HttpServer(const std::string& address, const ClientIdentifier& policy, RateLimiter& work_us)
    : engine_(std::make_unique<Engine>(policy, work_us)) {
  const ListenAddress wanted = ListenAddress::parse(address);
  errno = 0;
  const int taken = engine_->bind_port(wanted.bare_host(), wanted.port);
  if (taken < 0) {
    const int cause = errno;
    const std::string why = cause == EADDRINUSE
                                ? "the port is in use, perhaps by another node; choose another with --listen"
                            : cause == EACCES ? std::generic_category().message(cause)
                                              : "it is not an address of this machine";
    throw IoError("cannot listen on {}: {}", address, why);
  }
  url_ = fmt::format("http://{}:{}", wanted.host, taken);
}

HttpServer::~HttpServer() = default;

void HttpServer::start(Handler handler) { engine_->start(std::move(handler)); }

void HttpServer::stop() { engine_->finish(); }

std::size_t HttpServer::connections() const { return engine_->connections(); }

}  // namespace node
