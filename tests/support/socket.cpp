#include "tests/support/socket.hpp"

#include <arpa/inet.h>
#include <strings.h>
#include <sys/socket.h>

#include <array>
#include <system_error>

#include "client/api/http.hpp"
#include "ledger/base/text.hpp"
#include "tests/support/process.hpp"
#include "tests/support/shorthand.hpp"

namespace support {
namespace {

constexpr int patience_seconds = 120;

void require(bool done, const char* what) {
  if (!done) throw std::system_error(errno, std::generic_category(), what);
}

sockaddr_in address_of(const std::string& host, int port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  require(::inet_pton(AF_INET, host.c_str(), &address.sin_addr) == 1, "inet_pton");
  return address;
}

ledger::Descriptor bound_to(const std::string& host) {
  ledger::Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (socket.get() < 0) throw std::system_error(errno, std::generic_category(), "socket");
  const sockaddr_in address = address_of(host, 0);
  require(::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0, "bind");
  return socket;
}

}  // namespace

std::string Message::word(std::size_t position) const {
  return std::string(ledger::split(head, ' ').at(position));
}

std::string Message::header(std::string_view name) const {
  const std::string prefix = std::string(name) + ": ";
  for (const std::string_view line : ledger::split(head, '\n')) {
    if (line.size() > prefix.size() && ::strncasecmp(line.begin(), prefix.c_str(), prefix.size()) == 0)
      return std::string(line.substr(prefix.size(), line.size() - prefix.size() - 1));
  }
  return {};
}

Socket::Socket(int port, const std::string& from) : Socket(bound_to(from)) {
  const sockaddr_in address = address_of("127.0.0.1", port);
  require(::connect(fd(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0, "connect");
}

Socket::Socket(ledger::Descriptor connected) : socket_(std::move(connected)) {
  const timeval patience{patience_seconds, 0};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    require(::setsockopt(fd(), SOL_SOCKET, option, &patience, sizeof patience) == 0, "setsockopt");
}

bool Socket::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(fd(), bytes.begin(), bytes.size(), MSG_NOSIGNAL);
    require(sent >= 0 || errno != EAGAIN, "send");
    if (sent < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

std::string Socket::read_through(std::string_view end) {
  while (unread_.find(end) == std::string::npos)
    if (!receive()) return take(unread_.size());
  return take(unread_.find(end) + end.size());
}

std::string Socket::read_to_end() {
  while (receive()) continue;
  return take(unread_.size());
}

Message Socket::read_message() {
  Message message{.head = read_through("\r\n\r\n")};
  const std::size_t length = ledger::parse_number(message.header("Content-Length")).value_or(0);
  while (unread_.size() < length && receive()) continue;
  message.body = take(length);
  return message;
}

bool Socket::receive() {
  std::array<char, 16384> buffer{};
  const ssize_t count = ::recv(fd(), buffer.data(), buffer.size(), 0);
  require(count >= 0 || errno != EAGAIN, "recv");
  if (count > 0) unread_.append(buffer.data(), static_cast<std::size_t>(count));
  return count > 0;
}

std::string Socket::take(std::size_t count) {
  std::string taken = unread_.substr(0, count);
  unread_.erase(0, count);
  return taken;
}

Message exchange(int port, const std::string& method, const std::string& target, const std::string& headers,
                 const std::string& body) {
  const std::string length = body.empty() ? "" : "Content-Length: " + std::to_string(body.size()) + "\r\n";
  Socket socket(port);
  socket.send(method + " " + target + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" + headers +
              length + "\r\n" + body);
  return socket.read_message();
}

std::string http_reply(int status, const std::string& body, const std::string& headers) {
  return "HTTP/1.1 " + std::to_string(status) + " Scripted\r\nConnection: close\r\n" + headers +
         "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

ScriptedServer::ScriptedServer(Script script, Connections kind) : listener_(bound_to("127.0.0.1")) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  require(::listen(listener_.get(), SOMAXCONN) == 0, "listen");
  require(::getsockname(listener_.get(), reinterpret_cast<sockaddr*>(&address), &size) == 0, "getsockname");
  port_ = ntohs(address.sin_port);
  thread_ = std::thread([this, script = std::move(script), kind] { serve(script, kind); });
}

ScriptedServer::~ScriptedServer() {
  ::shutdown(listener_.get(), SHUT_RDWR);
  thread_.join();
}

void ScriptedServer::serve(const Script& script, Connections kind) {
  while (true) {
    ledger::Descriptor accepted(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (accepted.get() < 0) return;
    try {
      Socket socket(std::move(accepted));
      ++connections_;
      for (Message request; !(request = socket.read_message()).head.empty();) {
        const std::string reply = script(request);
        const bool stays = kind == Connections::kept_alive;
        socket.send(stays && !reply.empty() ? edited(reply, "Connection: close\r\n", "") : reply);
        if (!stays) break;
      }
    } catch (const std::exception&) {
      continue;
    }
  }
}

std::string serve_file(const std::filesystem::path& folder, const Message& request) {
  const std::filesystem::path file = folder / request.target().substr(1);
  return std::filesystem::is_regular_file(file) ? http_reply(200, read(file)) : http_reply(404, "");
}

std::string relay(const std::string& url, const Message& request) {
  client::Http http(url, {.timeout = std::chrono::seconds(patience_seconds)});
  const auto [status, body, type] =
      request.method() == "POST" ? http.post(request.target(), request.body) : http.get(request.target());
  return http_reply(status, body);
}

}  // namespace support
