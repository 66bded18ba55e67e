#pragma once

#include "node/http/connection.hpp"
#include "node/policy/shares.hpp"

namespace node {

/// One request and its reply, within the share of the address that sent it.
class Exchange {
 public:
  /// Bodies this small draw on no allowance, so large ones cannot crowd out an ordinary move.
  static constexpr std::size_t small_bytes = 32 * limits::kib;

  /// The request has only its headers and its sender so far.
  Exchange(Connection& connection, Shares& shares, Request request)
      : connection_(connection), reservation_(shares, request.from.share), request_(std::move(request)) {}

  /// These are called in this order; those about a body only if it `has_body`.
  void begin(std::string method, std::string path, std::multimap<std::string, std::string> query,
             bool is_http_1_1);
  /// False if no more should be read.
  [[nodiscard]] bool add_to_body(std::string_view bytes);
  void end_body(bool is_whole, bool node_is_stopping);
  [[nodiscard]] Response& answer(const std::function<Response(Request&)>& handler);
  /// For a response that has a `rest` or a `stream`. False if it did not all go out.
  [[nodiscard]] bool send_body(const Sink& write);

  /// An answer after which the connection closes.
  [[nodiscard]] Response& end_with(const Problem& problem);

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] bool has_body() const { return has_body_; }
  [[nodiscard]] bool accepts_chunks() const { return is_http_1_1_; }
  [[nodiscard]] bool keeps_alive() const { return keeps_alive_; }

 private:
  [[nodiscard]] Answer<Shares::Reservation::ReadSlot> wait_for_permission();
  [[nodiscard]] bool send_pieces(const Sink& write);

  Connection& connection_;
  Shares::Reservation reservation_;
  Request request_;
  std::optional<Response> response_;
  bool has_body_ = false;
  bool is_http_1_1_ = false;
  /// Only after a request that was read to its very end; else its rest could pass for the next request.
  bool keeps_alive_ = false;
};

}  // namespace node
