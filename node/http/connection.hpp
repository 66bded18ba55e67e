#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>
#include <string_view>

#include "node/http/message.hpp"

namespace node {

/// A client's socket, buffered, with a byte budget and a deadline on every request. The HTTP library reads
/// and writes only through this, so no client can make it wait or buffer without bound.
class Connection {
 public:
  explicit Connection(int socket);

  /// Waits for a whole request head, and leaves it to `read` without its headers. The error is the answer to
  /// a head that is refused, or empty if the client simply left or stayed idle.
  [[nodiscard]] tl::expected<Headers, std::optional<Response>> read_head();

  /// How many more bytes `read` will give for this request.
  void set_read_limit(std::size_t bytes) { read_limit_ = bytes; }
  [[nodiscard]] bool timed_out() const { return Clock::now() >= deadline_; }

  [[nodiscard]] ssize_t read(char* into, std::size_t size);
  [[nodiscard]] bool write(std::string_view bytes);
  [[nodiscard]] bool flush();

  /// Answers without the HTTP library. The connection ends after it.
  void write_final_response(const Response& response);
  /// Closing with bytes unread would reset the connection and could lose the reply, so discard them briefly.
  void linger();
  [[nodiscard]] int socket() const { return socket_; }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] tl::expected<Headers, std::optional<Response>> take_headers(std::size_t head_bytes);
  [[nodiscard]] bool receive();
  [[nodiscard]] bool send(std::string_view bytes);

  int socket_;
  std::string input_;
  std::size_t consumed_ = 0;
  std::size_t read_limit_ = 0;
  Clock::time_point deadline_;
  std::string output_;
  bool broken_ = false;
};

[[nodiscard]] Response too_slow();

}  // namespace node
