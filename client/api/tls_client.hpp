#pragma once

#include <httplib.h>

#include <memory>

namespace client {

#ifdef CPPHTTPLIB_VERSION_NUM
using TlsClient = httplib::SSLClient;
#else
/// 0.11.4 locks a mutex that it holds when a proxy answers CONNECT with `Connection: close`, as most
/// refusals do. So a second client, with a mutex of its own, asks for the tunnel.
class TlsClient final : public httplib::SSLClient {
 public:
  using SSLClient::SSLClient;

 private:
  class Tunneller final : public httplib::ClientImpl {
   public:
    explicit Tunneller(const TlsClient& client) : ClientImpl(client.host_, client.port_) {
      copy_settings(client);
    }

    bool open(Socket& socket, httplib::Error& error) {
      if (!create_and_connect_socket(socket, error)) return false;
      httplib::Request request;
      request.method = "CONNECT";
      request.path = host_and_port_;
      httplib::Response reply;
      const bool answered = httplib::detail::process_client_socket(
          socket.sock, read_timeout_sec_, read_timeout_usec_, write_timeout_sec_, write_timeout_usec_,
          [&](httplib::Stream& stream) { return process_request(stream, request, reply, false, error); });
      if (answered && reply.status == 200) return true;
      if (answered) error = httplib::Error::Connection;
      close_socket(socket);
      return false;
    }
  };

  bool create_and_connect_socket(Socket& socket, httplib::Error& error) override {
    if (!proxy_host_.empty()) {
      tunneller_ = std::make_unique<Tunneller>(*this);
      set_proxy("", -1);
    }
    return tunneller_ ? tunneller_->open(socket, error)
                      : ClientImpl::create_and_connect_socket(socket, error);
  }

  std::unique_ptr<Tunneller> tunneller_;
};
#endif

}  // namespace client
