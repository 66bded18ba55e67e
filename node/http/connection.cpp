#include "node/http/connection.hpp"
#include "node/http/head.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

namespace node {
namespace {

using std::chrono::seconds;

constexpr std::size_t chunk_bytes = 16 * limits::kib;
constexpr std::size_t slowest_reader_bytes_per_second = 64 * limits::kib;

template <typename Value>
void set_option(int socket, int level, int name, const Value& value) {
  setsockopt(socket, level, name, &value, sizeof value);
}

bool worth_retrying() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

// Reads and writes block, and wake each second to check the deadline. That takes one system call, where
// polling first would take two.
Connection::Connection(int socket) : socket_(socket) {
  set_option(socket, SOL_SOCKET, SO_RCVTIMEO, timeval{.tv_sec = 1});
  set_option(socket, SOL_SOCKET, SO_SNDTIMEO, timeval{.tv_sec = 1});
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  // Otherwise the kernel would buffer megabytes for a client that has stopped reading.
  set_option(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, 128 * 1024);
}

tl::expected<Headers, std::optional<Response>> Connection::read_head() {
  input_.erase(0, std::exchange(consumed_, 0));
  deadline_ = Clock::now() + seconds(limits::idle_seconds);
  if (input_.empty() && !receive()) return tl::make_unexpected(std::nullopt);

  deadline_ = Clock::now() + seconds(limits::request_seconds);
  while (true) {
    const std::size_t length = head_length(input_);
    if (auto refusal =
            check_limits(std::string_view(input_).substr(0, length > 0 ? length : input_.size()))) {
      return tl::make_unexpected(std::move(refusal));
    }
    if (length > 0) return take_headers(length);
    if (!receive()) return tl::make_unexpected(timed_out() ? std::optional(too_slow()) : std::nullopt);
  }
}

tl::expected<Headers, std::optional<Response>> Connection::take_headers(std::size_t head_bytes) {
  const std::size_t first_line_bytes = input_.find('\n') + 1;
  std::optional<Headers> headers =
      parse_headers(std::string_view(input_).substr(first_line_bytes, head_bytes - first_line_bytes));
  if (!headers) return tl::make_unexpected(problem_response(not_http()));
  input_.replace(first_line_bytes, head_bytes - first_line_bytes, "\r\n");
  read_limit_ = first_line_bytes + 2;
  return std::move(*headers);
}

ssize_t Connection::read(char* into, std::size_t size) {
  if (read_limit_ == 0) return -1;
  if (consumed_ == input_.size()) {
    input_.clear();
    consumed_ = 0;
    // The client may be waiting for "100 Continue".
    if (!flush() || !receive()) return -1;
  }
  const std::size_t count = input_.copy(into, std::min(size, read_limit_), consumed_);
  consumed_ += count;
  read_limit_ -= count;
  return static_cast<ssize_t>(count);
}

bool Connection::write(std::string_view bytes) {
  if (output_.size() + bytes.size() > chunk_bytes) return flush() && send(bytes);
  output_ += bytes;
  return !broken_;
}

bool Connection::flush() {
  const bool sent = send(output_);
  output_.clear();
  return sent;
}

void Connection::write_final_response(const Response& response) {
  std::string head = fmt::format(
      "HTTP/1.1 {} Refused\r\nConnection: close\r\nAccess-Control-Allow-Origin: *\r\nContent-Type: {}\r\n"
      "Content-Length: {}\r\nDate: {}\r\n",
      response.status, response.content_type, response.body.size(), http_date());
  for (const auto& [name, value] : response.headers) head += fmt::format("{}: {}\r\n", name, value);
  if (send(head + "\r\n" + response.body)) linger();
}

void Connection::linger() {
  shutdown(socket_, SHUT_WR);
  deadline_ = Clock::now() + seconds(2);
  while (!broken_ && receive()) input_.clear();
}

bool Connection::receive() {
  std::array<char, chunk_bytes> chunk;
  while (!timed_out()) {
    const ssize_t count = recv(socket_, chunk.data(), chunk.size(), 0);
    if (count > 0) input_.append(chunk.data(), static_cast<std::size_t>(count));
    if (count >= 0 || !worth_retrying()) return count > 0;
  }
  return false;
}

bool Connection::send(std::string_view bytes) {
  const auto deadline =
      Clock::now() + seconds(limits::reply_seconds + bytes.size() / slowest_reader_bytes_per_second);
  while (!bytes.empty() && !broken_) {
    const ssize_t count = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    broken_ = (count < 0 && !worth_retrying()) || (!bytes.empty() && Clock::now() >= deadline);
  }
  return !broken_;
}

Response too_slow() {
  return problem_response(
      {Code::malformed, fmt::format("send the whole request within {} seconds", limits::request_seconds)},
      408);
}

}  // namespace node
