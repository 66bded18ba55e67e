#pragma once

// Loopback TCP by hand, for what a proper HTTP client or server would not do.

#include <atomic>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <thread>

#include "ledger/base/files.hpp"

namespace support {

/// An HTTP request or reply.
struct Message {
  /// Up to and with the empty line.
  std::string head;
  std::string body;

  [[nodiscard]] std::string method() const { return word(0); }
  [[nodiscard]] std::string target() const { return word(1); }
  /// The target without its query.
  [[nodiscard]] std::string path() const { return target().substr(0, target().find('?')); }
  [[nodiscard]] int status() const { return std::stoi(word(1)); }
  /// Whatever the case of the name. Empty if there is none.
  [[nodiscard]] std::string header(std::string_view name) const;
  [[nodiscard]] std::string word(std::size_t position) const;
};

/// A connection. A read or write that stalls for two minutes throws.
class Socket {
 public:
  /// Connects to 127.0.0.1, from that or another loopback address.
  explicit Socket(int port, const std::string& from = "127.0.0.1");
  explicit Socket(ledger::Descriptor connected);

  [[nodiscard]] int fd() const { return socket_.get(); }

  /// False if the peer has gone.
  bool send(std::string_view bytes) const;
  /// Up to and with `end`; or all that came, if the peer closes first.
  std::string read_through(std::string_view end);
  std::string read_to_end();
  /// A head, and the body that its `Content-Length` states. Both are empty if the peer just closes.
  Message read_message();

 private:
  bool receive();
  std::string take(std::size_t count);

  ledger::Descriptor socket_;
  std::string unread_;
};

/// One request on a new connection. Each of the `headers` ends in CRLF.
Message exchange(int port, const std::string& method, const std::string& target,
                 const std::string& headers = {}, const std::string& body = {});

/// The bytes of a whole reply, which closes its connection.
[[nodiscard]] std::string http_reply(int status, const std::string& body, const std::string& headers = {});

/// Serves one connection at a time, on a thread of its own.
class ScriptedServer {
 public:
  /// Gives the bytes to send before hanging up. A script that throws sends none.
  using Script = std::function<std::string(const Message& request)>;

  /// A connection that is kept alive lasts until the client closes it, whatever the script gives.
  enum class Connections { one_request_each, kept_alive };

  explicit ScriptedServer(Script script, Connections kind = Connections::one_request_each);
  ScriptedServer(const ScriptedServer&) = delete;
  ScriptedServer& operator=(const ScriptedServer&) = delete;
  ~ScriptedServer();

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }
  /// How many it has accepted.
  [[nodiscard]] int connections() const { return connections_; }

 private:
  void serve(const Script& script, Connections kind);

  ledger::Descriptor listener_;
  int port_ = 0;
  std::atomic<int> connections_ = 0;
  std::thread thread_;
};

/// For scripts: the reply of a static web server, and of a proxy to the server at `url`.
[[nodiscard]] std::string serve_file(const std::filesystem::path& folder, const Message& request);
[[nodiscard]] std::string relay(const std::string& url, const Message& request);

}  // namespace support
