#include "tests/bench/ledger/load.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <thread>

#include "ledger/base/files.hpp"

namespace bench {
namespace {

constexpr double longest_run_seconds = 120;

class Caller {
 public:
  Caller(int port, const Script& script)
      : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)), script_(&script) {
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (socket() < 0 || connect(socket(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
      throw std::runtime_error("cannot connect");
    const int yes = 1;
    setsockopt(socket(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  }

  [[nodiscard]] int socket() const { return socket_.get(); }
  [[nodiscard]] double waited_ms() const { return seconds_since(sent_at_) * 1000; }

  /// False at the script's end.
  bool send_next() {
    if (sent_ == script_->size()) return false;
    const std::string& request = (*script_)[sent_++];
    reply_.clear();
    sent_at_ = Clock::now();
    if (send(socket(), request.data(), request.size(), MSG_NOSIGNAL) != std::ssize(request))
      throw std::runtime_error("cannot send");
    return true;
  }

  /// Whether the reply is whole now.
  bool receive() {
    std::array<char, 65536> chunk;
    const ssize_t count = recv(socket(), chunk.data(), chunk.size(), 0);
    if (count <= 0) throw std::runtime_error("the server hung up");
    reply_.append(chunk.data(), static_cast<std::size_t>(count));

    const std::size_t head = reply_.find("\r\n\r\n");
    if (head == std::string::npos) return false;
    constexpr std::string_view length_header = "Content-Length: ";
    const std::size_t length = reply_.find(length_header);
    if (!reply_.starts_with("HTTP/1.1 200") || length > head)
      throw std::runtime_error("unexpected reply: " + reply_.substr(0, 600));
    return reply_.size() >= head + 4 + std::strtoull(&reply_[length + length_header.size()], nullptr, 10);
  }

 private:
  ledger::Descriptor socket_;
  const Script* script_;
  std::size_t sent_ = 0;
  Clock::time_point sent_at_;
  std::string reply_;
};

}  // namespace

std::string get_request(const std::string& path) {
  return fmt::format("GET {} HTTP/1.1\r\nHost: localhost\r\n\r\n", path);
}

std::string post_request(const std::string& path, const std::string& json) {
  return fmt::format(
      "POST {} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
      path, json.size(), json);
}

double Timings::percentile_ms(double fraction) const {
  return latencies_ms.at(static_cast<std::size_t>(fraction * static_cast<double>(latencies_ms.size() - 1)));
}

Timings run_load(const std::vector<int>& ports, const std::vector<Script>& scripts) {
  const ledger::Descriptor poller(epoll_create1(EPOLL_CLOEXEC));
  std::vector<Caller> callers;
  for (const Script& script : scripts) {
    epoll_event interest{.events = EPOLLIN, .data = {.u64 = callers.size()}};
    epoll_ctl(poller.get(), EPOLL_CTL_ADD,
              callers.emplace_back(ports[callers.size() % ports.size()], script).socket(), &interest);
    // Stock cpp-httplib has a backlog of 5, and an overflow would cost it a second.
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  Timings timings;
  const auto start = Clock::now();
  std::size_t busy = 0;
  for (Caller& caller : callers) busy += caller.send_next() ? 1 : 0;
  while (busy > 0) {
    if (seconds_since(start) > longest_run_seconds) throw std::runtime_error("the load did not finish");
    std::array<epoll_event, 64> ready;
    const int count = epoll_wait(poller.get(), ready.data(), ready.size(), 1000);
    for (int i = 0; i < count; ++i) {
      Caller& caller = callers[ready[i].data.u64];
      if (!caller.receive()) continue;
      timings.latencies_ms.push_back(caller.waited_ms());
      if (caller.send_next()) continue;
      epoll_ctl(poller.get(), EPOLL_CTL_DEL, caller.socket(), nullptr);
      --busy;
    }
  }
  timings.seconds = seconds_since(start);
  std::ranges::sort(timings.latencies_ms);
  return timings;
}

}  // namespace bench
