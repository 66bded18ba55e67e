#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <stop_token>

#include "node/http/connection.hpp"

namespace node {

/// Gives each connection a thread with a small stack, up to the limits in all and per address. Past them a
/// connection is refused at once, where a pool would leave it waiting.
class ConnectionThreads {
 public:
  ConnectionThreads(const AddressPolicy& policy, std::function<void(Connection&, const IpAddress&)> serve);

  /// Admits whatever connects, until it is stopped. No failure ends it: most pass, as a want of files does.
  void accept_from(int listener, const std::stop_token& stop);
  /// Takes ownership of the socket.
  void admit(int socket);
  /// Lets replies under way finish, briefly, and returns when every connection has closed.
  void close_all();

  [[nodiscard]] std::size_t count() const;

 private:
  struct Client;

  void run(const Client& client);
  void release(const Client& client);

  const AddressPolicy& policy_;
  std::function<void(Connection&, const IpAddress&)> serve_;
  std::size_t limit_;

  mutable std::mutex mutex_;
  std::condition_variable emptied_;
  std::set<int> sockets_;
  std::size_t refusing_ = 0;
  std::map<IpAddress, std::size_t> by_address_;
};

}  // namespace node
