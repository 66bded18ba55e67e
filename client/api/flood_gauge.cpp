#include "client/api/flood_gauge.hpp"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/ioctl.h>

#include "ledger/base/limits.hpp"

namespace client {
namespace {

std::int64_t bytes_received(int socket) {
  tcp_info counts{};
  socklen_t size = sizeof counts;
  getsockopt(socket, IPPROTO_TCP, TCP_INFO, &counts, &size);
  return static_cast<std::int64_t>(counts.tcpi_bytes_received);
}

}  // namespace

bool FloodGauge::flooded() {
  // More may arrive between these calls, so each bound errs towards no flood.
  const int socket = socket_;
  const std::int64_t received_before = bytes_received(socket);
  int unread = 0;
  if (ioctl(socket, FIONREAD, &unread) != 0) return false;
  if (progressed_.exchange(false)) {
    read_at_progress_ = bytes_received(socket) - unread;
    return false;
  }
  if (received_before - unread - read_at_progress_ <= static_cast<std::int64_t>(ledger::limits::mib))
    return false;
  const linger reset{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
  return true;
}

}  // namespace client
