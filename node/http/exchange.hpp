#pragma once

#include "node/admission/shares.hpp"
#include "node/http/connection.hpp"

namespace node {

/// One request and its response. It holds both to the limits of the client's address (see `Shares`).
class Exchange {
 public:
  /// Bodies up to this size do not count against the memory limits, so large ones cannot block an ordinary
  /// move.
  static constexpr std::size_t small_bytes = 32 * limits::kib;

  /// At this point the request has only its headers and `from`.
  Exchange(Connection& connection, Shares& shares, Request request)
      : connection_(connection), reservation_(shares, request.from.share), request_(std::move(request)) {}

  /// The server calls the next five in order. It calls `add_to_body` and `end_body` only if `has_body()`.
  void begin(std::string method, std::string path, std::multimap<std::string, std::string> query,
             bool is_http_1_1);
  /// False if no more should be read.
  [[nodiscard]] bool add_to_body(std::string_view bytes);
  void end_body(bool is_whole, bool node_is_stopping);
  [[nodiscard]] Response& answer(const std::function<Response(Request&)>& handler);
  /// Only for a response with a `rest` or a `stream`. False if it could not all be sent.
  [[nodiscard]] bool send_body(const Sink& write);

  /// Replaces the response with an error, and closes the connection after it.
  [[nodiscard]] Response& end_with(const Problem& problem);

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] bool has_body() const { return has_body_; }
  [[nodiscard]] bool accepts_chunks() const { return is_http_1_1_; }
  [[nodiscard]] bool keeps_alive() const { return keeps_alive_; }

 private:
  [[nodiscard]] OrProblem<Shares::Reservation::ReadSlot> wait_for_permission();
  [[nodiscard]] bool send_pieces(const Sink& write);

  Connection& connection_;
  Shares::Reservation reservation_;
  Request request_;
  std::optional<Response> response_;
  bool has_body_ = false;
  bool is_http_1_1_ = false;
  /// True only if the request is read to its end. Otherwise the unread part could be taken for the next
  /// request.
  bool keeps_alive_ = false;
};

}  // namespace node
