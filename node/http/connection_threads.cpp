#include "node/http/connection_threads.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <system_error>

#include "node/core/logging.hpp"
#include "node/core/threads.hpp"

namespace node {
namespace {

constexpr std::size_t stack_bytes = 256 * limits::kib;
/// Threads that only send a refusal. Beyond these, a connection is closed without a reply.
constexpr std::size_t most_refusal_threads = 64;
/// File descriptors kept free for the store, peers and logs.
constexpr std::size_t other_files = 96;

/// Raises the limit on open files if it can, and returns how many connections fit under it.
std::size_t connection_limit() {
  constexpr rlim_t wanted = limits::connections + most_refusal_threads + other_files;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  // A request that is forwarded takes three more: libcurl's connection, and the pair that wakes it.
  files.rlim_cur = std::max(files.rlim_cur, std::min(4 * wanted, files.rlim_max));
  setrlimit(RLIMIT_NOFILE, &files);
  if (files.rlim_cur >= wanted) return limits::connections;

  const std::size_t limit = std::max<rlim_t>(files.rlim_cur, 2 * (most_refusal_threads + other_files)) -
                            most_refusal_threads - other_files;
  logging::warn("only {} files may be open, so connections are limited to {}", files.rlim_cur, limit);
  return limit;
}

bool start_thread(void* (*body)(void*), void* argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread{};
  const bool started = pthread_create(&thread, &attributes, body, argument) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

}  // namespace

struct ConnectionThreads::Client {
  ConnectionThreads* owner;
  int socket;
  IpAddress peer;
  std::optional<IpAddress> payer;
  std::optional<Problem> refusal;
};

ConnectionThreads::ConnectionThreads(const ClientIdentifier& policy,
                                     std::function<void(Connection&, const IpAddress&)> serve)
    : policy_(policy), serve_(std::move(serve)), limit_(connection_limit()) {}

void ConnectionThreads::accept_from(int listener, const std::stop_token& stop) {
  const std::stop_callback wake(stop, [listener] { shutdown(listener, SHUT_RDWR); });
  for (Clock::time_point quiet_until; !stop.stop_requested();) {
    const int socket = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC);
    const int cause = errno;
    if (socket >= 0) admit(socket);
    if (socket >= 0 || cause == EINTR || cause == ECONNABORTED || !pause_for(10ms, stop)) continue;
    if (const auto now = Clock::now(); now >= quiet_until) {
      logging::warn("cannot accept a connection, and will keep trying: " +
                    std::generic_category().message(cause));
      quiet_until = now + 10s;
    }
  }
}

void ConnectionThreads::admit(int socket) {
  const IpAddress peer = IpAddress::of_peer(socket);
  auto client = std::make_unique<Client>(Client{this, socket, peer, policy_.payer_of_connection(peer)});
  bool gets_thread = true;
  {
    const std::lock_guard lock(mutex_);
    if (const OrProblem<void> counted = client->payer ? counts_.add(*client->payer) : OrProblem<void>();
        !counted) {
      client->refusal = counted.error();
      client->payer.reset();
    } else if (sockets_.size() - refusing_ >= limit_) {
      client->refusal = unavailable("the node has as many connections as it can hold; try again soon");
    }
    sockets_.insert(socket);
    if (client->refusal) gets_thread = ++refusing_ <= most_refusal_threads;
  }

  const auto body = [](void* argument) -> void* {
    const std::unique_ptr<Client> mine(static_cast<Client*>(argument));
    mine->owner->run(*mine);
    return nullptr;
  };
  Client* handed_over = client.release();
  if (gets_thread && start_thread(body, handed_over)) return;
  client.reset(handed_over);
  release(*client);
}

void ConnectionThreads::close_all() {
  std::unique_lock lock(mutex_);
  for (const int socket : sockets_) shutdown(socket, SHUT_RD);
  emptied_.wait_for(lock, 3s, [this] { return sockets_.empty(); });
  for (const int socket : sockets_) shutdown(socket, SHUT_RDWR);
  emptied_.wait(lock, [this] { return sockets_.empty(); });
}

std::size_t ConnectionThreads::count() const {
  const std::lock_guard lock(mutex_);
  return sockets_.size();
}

void ConnectionThreads::run(const Client& client) {
  try {
    Connection connection(client.socket);
    if (client.refusal) {
      connection.write_final_response(problem_response(*client.refusal));
    } else {
      serve_(connection, client.peer);
    }
  } catch (const std::exception& error) {
    logging::error("a connection failed: {}", error.what());
  }
  release(client);
}

void ConnectionThreads::release(const Client& client) {
  const std::lock_guard lock(mutex_);
  if (client.payer) counts_.remove(*client.payer);
  if (client.refusal) --refusing_;
  sockets_.erase(client.socket);
  close(client.socket);
  if (sockets_.empty()) emptied_.notify_all();
}

}  // namespace node
