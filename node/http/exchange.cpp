#include "node/http/exchange.hpp"

#include "ledger/base/text.hpp"
#include "node/core/logging.hpp"
#include "node/http/head.hpp"

namespace node {
namespace {

/// These routes do not read the store. The last may wait for another node, and must not hold a slot
/// meanwhile.
bool needs_no_read_slot(std::string_view path) {
  return path == "/healthz" || path == "/metrics" || path == "/v1/seals/next";
}

}  // namespace

void Exchange::begin(std::string method, std::string path, std::multimap<std::string, std::string> query,
                     bool is_http_1_1) {
  request_.method = std::move(method);
  request_.path = std::move(path);
  request_.query = std::move(query);
  is_http_1_1_ = is_http_1_1;

  const OrProblem<bool> body =
      reservation_.check_request_count().and_then([this] { return expects_body(request_); });
  if (!body) response_ = problem_response(body.error());
  has_body_ = body.has_value() && *body && request_.method == "POST";
  keeps_alive_ = (has_body_ || (body.has_value() && !*body)) && is_http_1_1 &&
                 ledger::lowercase(request_.header("connection").value_or("")) != "close";
  // The limit is doubled because it also counts the framing of a chunked body.
  connection_.set_read_limit(has_body_ ? 2 * limits::body_bytes : 0);
}

bool Exchange::add_to_body(std::string_view bytes) {
  const std::size_t size = request_.body.size() + bytes.size();
  OrProblem<void> reserved = size > small_bytes ? reservation_.hold(bytes.size()) : OrProblem<void>();
  if (size > limits::body_bytes) reserved = fail_with(body_too_large());
  if (reserved) {
    request_.body += bytes;
  } else {
    response_ = problem_response(reserved.error());
  }
  return reserved.has_value();
}

void Exchange::end_body(bool is_whole, bool node_is_stopping) {
  connection_.set_read_limit(0);
  if (is_whole) return;
  keeps_alive_ = false;
  if (response_) return;
  if (node_is_stopping) {
    response_ = problem_response(unavailable("the node is stopping; send the same bytes again"));
  } else if (connection_.timed_out()) {
    response_ = too_slow();
  } else {
    response_ = problem_response({Code::malformed, "the body is cut short or badly framed"});
  }
}

Response& Exchange::answer(const std::function<Response(Request&)>& handler) {
  reservation_.delay_if_far_over_work_limit();
  if (response_) return *response_;
  const OrProblem<Shares::Reservation::ReadSlot> slot = wait_for_permission();
  Response& response = response_.emplace(slot ? handler(request_) : problem_response(slot.error()));

  // A reply stays in memory until the client has read it. Its first piece is the longest, so reserve that
  // much.
  if (response.body.size() > small_bytes && !response.must_be_sent) {
    if (const OrProblem<void> reserved = reservation_.hold(response.body.size()); !reserved)
      response = problem_response(reserved.error());
  }
  reservation_.charge(response.body.size());
  if (response.stream) keeps_alive_ = false;
  return response;
}

// A read needs one of a few slots, because its reply's size is unknown until it is built. A POST takes no
// slot, because it may wait for a commit. A small POST also skips the work limit: its route charges the
// address for each game call in it.
OrProblem<Shares::Reservation::ReadSlot> Exchange::wait_for_permission() {
  if (request_.method != "POST" && !needs_no_read_slot(request_.path)) return reservation_.admit_read();
  const OrProblem<void> within_limit =
      request_.body.size() > small_bytes ? reservation_.wait_until_within_work_limit() : OrProblem<void>();
  return within_limit.map([] { return Shares::Reservation::ReadSlot(); });
}

bool Exchange::send_body(const Sink& write) {
  if (!response_->stream) {
    const bool is_whole = send_pieces(write);
    keeps_alive_ = keeps_alive_ && is_whole;
    return is_whole;
  }
  response_->stream([&](std::string_view bytes) {
    reservation_.charge(bytes.size());
    reservation_.delay_if_in_debt();
    return write(bytes) && connection_.flush();
  });
  return true;
}

bool Exchange::send_pieces(const Sink& write) try {
  for (std::string piece = std::move(response_->body); !piece.empty();) {
    if (!write(piece)) return false;
    const Shares::Reservation::ReadSlot slot = reservation_.acquire_read_slot();
    piece = response_->rest();
    reservation_.charge(piece.size());
  }
  return true;
} catch (const std::exception& error) {
  logging::error("the reply to {:.200} was cut short: {}", request_.path, error.what());
  return false;
}

Response& Exchange::end_with(const Problem& problem) {
  keeps_alive_ = false;
  return response_.emplace(problem_response(problem));
}

}  // namespace node
