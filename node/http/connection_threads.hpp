#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <stop_token>

#include "node/core/address_counts.hpp"
#include "node/http/connection.hpp"

namespace node {

/// Gives each connection a thread with a small stack, up to a total limit and a limit for each address. A
/// connection over a limit is refused at once, where a thread pool would leave it waiting.
class ConnectionThreads {
 public:
  ConnectionThreads(const ClientIdentifier& policy, std::function<void(Connection&, const IpAddress&)> serve);

  /// Accepts connections until it is stopped. It retries after any failure, since most are temporary, such as
  /// running out of file descriptors.
  void accept_from(int listener, const std::stop_token& stop);
  /// Takes ownership of the socket.
  void admit(int socket);
  /// Gives replies in progress a moment to finish, and returns when every connection has closed.
  void close_all();

  [[nodiscard]] std::size_t count() const;

 private:
  struct Client;

  void run(const Client& client);
  void release(const Client& client);

  const ClientIdentifier& policy_;
  std::function<void(Connection&, const IpAddress&)> serve_;
  std::size_t limit_;

  mutable std::mutex mutex_;
  std::condition_variable emptied_;
  std::set<int> sockets_;
  std::size_t refusing_ = 0;
  AddressCounts counts_{"connections", "close some"};
};

}  // namespace node
