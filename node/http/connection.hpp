#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "node/http/message.hpp"

namespace node {

/// A client's socket, with buffers, and with a byte limit and a deadline for each request. cpp-httplib reads
/// and writes only through this class, so no client can make it wait or buffer without limit.
class Connection {
 public:
  explicit Connection(int socket);

  /// Waits for a request's head (its first line and headers), and returns the headers. `read` then gives only
  /// the first line and the body. The error is the response to a head that is refused, or is empty if the
  /// client closed the connection or stayed idle.
  [[nodiscard]] tl::expected<Headers, std::optional<Response>> read_head();

  /// Sets how many more bytes `read` may return for this request.
  void set_read_limit(std::size_t bytes) { read_limit_ = bytes; }
  [[nodiscard]] bool timed_out() const { return Clock::now() >= deadline_; }

  [[nodiscard]] ssize_t read(char* into, std::size_t size);
  [[nodiscard]] bool write(std::string_view bytes);
  [[nodiscard]] bool flush();

  /// Sends a response without cpp-httplib. The connection must be closed afterwards.
  void write_final_response(const Response& response);
  /// Discards input for a moment before a close. Closing with unread bytes would reset the connection, and
  /// the client could lose the reply.
  void linger();
  [[nodiscard]] int socket() const { return socket_; }

 private:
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
