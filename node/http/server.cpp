#include "node/http/server.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <system_error>
#include <thread>

#include "ledger/base/allowance.hpp"
#include "ledger/base/text.hpp"
#include "node/http/connection_threads.hpp"
#include "node/http/turns.hpp"

// Debian 12's 0.11.4 differs in a few signatures, and is too old to have a version number to compare.
#ifdef CPPHTTPLIB_VERSION_NUM
#define LIFELEDGER_RECENT_HTTPLIB 1
#endif

namespace node {
namespace {

/// Bodies this small draw on no shared allowance, so large ones cannot crowd out an ordinary move.
constexpr std::size_t small_body_bytes = 32 * limits::kib;

class GuardedStream final : public httplib::Stream {
 public:
  explicit GuardedStream(Connection& connection) : connection_(connection) {}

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

/// Hands each accepted socket straight to `process_and_close_socket`, which finds it a thread.
struct NoQueue final : httplib::TaskQueue {
#ifdef LIFELEDGER_RECENT_HTTPLIB
  bool enqueue(std::function<void()> task) override {
    task();
    return true;
  }
#else
  void enqueue(std::function<void()> task) override { task(); }
#endif
  void shutdown() override {}
};

/// One request and its reply.
struct Exchange {
  Connection& connection;
  ledger::Allowance::Share buffered;
  Request request;
  std::optional<Response> refusal;
  bool has_body = false;
  /// Only after a request that was read to its very end; else its rest could pass for the next request.
  bool keep_alive = false;
};

/// The library's hooks take no context, but run on the connection's own thread.
thread_local Exchange* current = nullptr;

Response body_too_large() {
  return problem_response(
      {Obstacle::too_large,
       fmt::format("a body may have at most {} bytes; send less at a time", limits::body_bytes)});
}

Response overloaded() {
  return problem_response({Obstacle::unavailable, "the node is buffering all that it can; try again soon"});
}

/// Decides from the head alone whether a body follows and may be read.
tl::expected<bool, Response> expects_body(const httplib::Request& head) {
  const auto malformed = [](const char* detail) {
    return tl::make_unexpected(problem_response({Code::malformed, detail}));
  };
  const std::string encoding = ledger::lowercase(head.get_header_value("Content-Encoding"));
  if (!encoding.empty() && encoding != "identity")
    return malformed("send the body without a Content-Encoding");
  if (head.headers.count("Content-Length") + head.headers.count("Transfer-Encoding") > 1) {
    return malformed("give one Content-Length or one Transfer-Encoding");
  }
  if (head.has_header("Transfer-Encoding")) {
    if (ledger::lowercase(head.get_header_value("Transfer-Encoding")) != "chunked")
      return malformed("the only Transfer-Encoding is chunked");
    return true;
  }
  if (!head.has_header("Content-Length")) return false;
  const std::string digits = head.get_header_value("Content-Length");
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
    return malformed("Content-Length is not a number");
  const std::uint64_t length = std::strtoull(digits.c_str(), nullptr, 10);
  if (length > limits::body_bytes) return tl::make_unexpected(body_too_large());
  return length > 0;
}

/// Moves the head into our own request, and leaves the library only what frames the body. So it matches no
/// regex against the path, parses no form, compresses nothing, and never reads a refused body.
void take_head(Exchange& exchange, httplib::Request& head) {
  Request& request = exchange.request;
  request.method = head.method;
  request.path = std::exchange(head.path, "/");
  request.query = std::move(head.params);
  request.headers.reserve(head.headers.size());
  for (const auto& [name, value] : head.headers) {
    auto& header = request.headers.emplace_back(ledger::lowercase(name), value);
    if (header.first == "xccept") header.first = "accept";  // The connection has disguised it.
  }

  const tl::expected<bool, Response> body = expects_body(head);
  if (!body) exchange.refusal = body.error();
  exchange.has_body = body == true && head.method == "POST";
  exchange.keep_alive = (exchange.has_body || body == false) && head.version == "HTTP/1.1" &&
                        ledger::lowercase(head.get_header_value("Connection")) != "close";

  std::erase_if(head.headers, [&](const auto& header) {
    const std::string name = ledger::lowercase(header.first);
    return !exchange.has_body ||
           (name != "content-length" && name != "transfer-encoding" && name != "expect");
  });
  // Chunk framing counts too, hence the slack.
  exchange.connection.allow(exchange.has_body ? 2 * limits::body_bytes : 0);
}

void read_body(Exchange& exchange, const httplib::ContentReader& reader, const std::atomic<bool>& stopping) {
  std::string& body = exchange.request.body;
  const bool whole = reader([&](const char* data, std::size_t size) {
    if (body.size() + size > limits::body_bytes) exchange.refusal = body_too_large();
    if (body.size() + size > small_body_bytes && !exchange.buffered.take(size))
      exchange.refusal = overloaded();
    if (!exchange.refusal) body.append(data, size);
    return !exchange.refusal;
  });
  exchange.connection.allow(0);
  if (whole) return;
  exchange.keep_alive = false;
  if (exchange.refusal) return;
  if (stopping) {
    exchange.refusal =
        problem_response({Obstacle::unavailable, "the node is stopping; send the same bytes again"});
  } else if (exchange.connection.timed_out()) {
    exchange.refusal = too_slow();
  } else {
    exchange.refusal = problem_response({Code::malformed, "the body is cut short or badly framed"});
  }
}

void give(Response response, httplib::Response& reply) {
  reply.status = response.status;
  reply.headers.emplace("Access-Control-Allow-Origin", "*");
  reply.headers.emplace("X-Content-Type-Options", "nosniff");
  reply.headers.emplace("Cache-Control", std::move(response.cache_control));
  if (response.status >= 400) reply.headers.emplace("Access-Control-Expose-Headers", "Retry-After");
  for (const auto& [name, value] : response.headers) reply.set_header(name, value);
  if (!response.stream) {
    if (!response.content_type.empty())
      reply.headers.emplace("Content-Type", std::move(response.content_type));
    reply.body = std::move(response.body);
    return;
  }

  Connection& connection = current->connection;
  current->keep_alive = false;
  connection.shrink_send_buffer();
  reply.set_chunked_content_provider(
      response.content_type,
      [&connection, stream = std::move(response.stream)](std::size_t, httplib::DataSink& sink) {
        stream([&](std::string_view bytes) {
          return sink.write(bytes.data(), bytes.size()) && connection.flush();
        });
        sink.done();
        return true;
      });
}

}  // namespace

/// `ConnectionThreads` runs `serve` for each socket. The library parses a request inside `exchange_one`, and
/// its hooks lead to `answer`, which calls our handler.
class HttpServer::Engine final : public httplib::Server {
 public:
  explicit Engine(const AddressPolicy& policy)
      : threads_(policy, [this](Connection& connection, const Address& peer) { serve(connection, peer); }) {
    new_task_queue = [] { return new NoQueue; };
    // The default, SO_REUSEPORT, would let two nodes share a port in silence.
    set_socket_options([](socket_t socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    set_pre_routing_handler([this](const httplib::Request&, httplib::Response& reply) {
      if (current->has_body) return HandlerResponse::Unhandled;
      answer(reply);
      return HandlerResponse::Handled;
    });
    Post("/",
         [this](const httplib::Request&, httplib::Response& reply, const httplib::ContentReader& reader) {
           read_body(*current, reader, accepting_ended_);
           answer(reply);
         });
    set_exception_handler([](const httplib::Request&, httplib::Response& reply, const std::exception_ptr&) {
      current->keep_alive = false;
      give(overloaded(), reply);
    });
    set_error_handler(HandlerWithResponse([](const httplib::Request&, httplib::Response& reply) {
      if (!reply.body.empty()) return HandlerResponse::Unhandled;
      give(problem_response({Code::malformed, "this is not a well-formed HTTP/1.1 request"}), reply);
      return HandlerResponse::Handled;
    }));
    set_post_routing_handler([](const httplib::Request&, httplib::Response& reply) {
      for (const char* name : {"Connection", "Keep-Alive", "Accept-Ranges"}) reply.headers.erase(name);
      if (current->keep_alive) {
        reply.headers.emplace("Keep-Alive", fmt::format("timeout={}", limits::idle_seconds));
      } else {
        reply.headers.emplace("Connection", "close");
      }
    });
  }
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() override {
    finish();
    if (svr_sock_ != INVALID_SOCKET) close(svr_sock_);
  }

  /// Returns the port, or -1.
  int take_port(const std::string& host, int port) {
    const int taken = port == 0 ? bind_to_any_port(host) : bind_to_port(host, port) ? port : -1;
    if (taken > 0) ::listen(svr_sock_, SOMAXCONN);  // The library's own backlog is 5.
    return taken;
  }

  void start(HttpServer::Handler handler) {
    handler_ = std::move(handler);
    acceptor_ = std::thread([this] {
      listen_after_bind();
      accepting_ended_ = true;
    });
    // Until then, `stop` would do nothing.
    while (!is_running() && !accepting_ended_) std::this_thread::yield();
  }

  void finish() {
    if (!acceptor_.joinable()) return;
    stop();
    acceptor_.join();
    threads_.close_all();
  }

  [[nodiscard]] std::size_t connections() const { return threads_.count(); }

 private:
  bool process_and_close_socket(socket_t socket) override {
    threads_.admit(socket);
    return true;
  }

  void serve(Connection& connection, const Address& peer) {
    for (bool again = true; again && !accepting_ended_;) {
      if (const auto head = connection.await_head(); !head) {
        if (head.error()) connection.write_last(*head.error());
        return;
      }
      again = exchange_one(connection, peer);
    }
    connection.linger();
  }

  bool exchange_one(Connection& connection, const Address& peer) {
    Exchange exchange{connection, ledger::Allowance::Share(buffered_), {.peer = peer}};
    current = &exchange;
    GuardedStream stream(connection);
    bool closed = false;
    const auto setup = [&](httplib::Request& head) { take_head(exchange, head); };
#ifdef LIFELEDGER_RECENT_HTTPLIB
    const bool written = process_request(stream, "", 0, "", 0, false, closed, setup);
#else
    const bool written = process_request(stream, false, closed, setup);
#endif
    current = nullptr;
    return connection.flush() && written && exchange.keep_alive;
  }

  void answer(httplib::Response& reply) {
    Request& request = current->request;
    // A reply's size is known only once it is made, so few are made at once. A write waits for its commit.
    const auto turn = request.method == "POST" ? std::unique_lock<Turns>() : std::unique_lock(reading_);
    Response response = current->refusal ? std::move(*current->refusal) : handler_(request);
    // A reply is held until a slow client has read it, twice over by the library. That to a large batch is
    // in proportion to a body that was already counted.
    const bool affordable = response.body.size() <= small_body_bytes ||
                            request.body.size() > small_body_bytes ||
                            current->buffered.take(2 * response.body.size());
    give(affordable ? std::move(response) : overloaded(), reply);
  }

  HttpServer::Handler handler_;
  ledger::Allowance buffered_{limits::buffered_body_bytes};
  Turns reading_{limits::readers()};
  ConnectionThreads threads_;
  std::thread acceptor_;
  std::atomic<bool> accepting_ended_ = false;
};

HttpServer::HttpServer(const std::string& address, const AddressPolicy& policy)
    : engine_(std::make_unique<Engine>(policy)) {
  const std::size_t colon = address.rfind(':');
  const auto port =
      colon == std::string::npos ? std::nullopt : ledger::parse_number(address.substr(colon + 1));
  if (!port || *port > 65535 || colon == 0) {
    throw BadInput(fmt::format("cannot listen on '{}': give HOST:PORT, such as 127.0.0.1:8620", address));
  }
  const std::string host = address.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');

  errno = 0;
  const int taken =
      engine_->take_port(bracketed ? host.substr(1, host.size() - 2) : host, static_cast<int>(*port));
  if (taken < 0) {
    const int cause = errno;
    const std::string why = cause == EADDRINUSE
                                ? "the port is in use, perhaps by another node; choose another with --listen"
                            : cause == EACCES ? std::generic_category().message(cause)
                                              : "it is not an address of this machine";
    throw IoError(fmt::format("cannot listen on {}: {}", address, why));
  }
  url_ = fmt::format("http://{}:{}", host, taken);
}

HttpServer::~HttpServer() = default;

void HttpServer::start(Handler handler) { engine_->start(std::move(handler)); }

void HttpServer::stop() { engine_->finish(); }

std::size_t HttpServer::connections() const { return engine_->connections(); }

}  // namespace node
