#include "ledger/format/problem.hpp"

#include <array>

namespace ledger {
namespace {

struct Spelling {
  std::string_view name;
  int http_status;
};

constexpr auto request_errors = std::to_array<Spelling>({{"not_found", 404},
                                                         {"method_not_allowed", 405},
                                                         {"too_large", 413},
                                                         {"rate_limited", 429},
                                                         {"unavailable", 503},
                                                         {"stale_seal", 409},
                                                         {"unknown_cosigner", 403},
                                                         {"read_only", 403},
                                                         {"forbidden", 403},
                                                         {"rolled_back", 409}});

const Spelling& spelling_of(RequestError request_error) {
  return request_errors.at(static_cast<std::size_t>(request_error));
}

}  // namespace

int Problem::http_status() const {
  if (const auto* request_error = std::get_if<RequestError>(&cause))
    return spelling_of(*request_error).http_status;
  if (is(Code::malformed) || is(Code::wrong_ledger) || is(Code::bad_signature)) return 400;
  return is(Code::bad_nonce) ? 409 : 422;
}

std::vector<Problem::Cause> all_causes() {
  std::vector<Problem::Cause> causes;
  causes.reserve(contract::code_count + request_errors.size());
  for (std::size_t i = 0; i < contract::code_count; ++i) causes.emplace_back(static_cast<Code>(i));
  for (std::size_t i = 0; i < request_errors.size(); ++i) causes.emplace_back(static_cast<RequestError>(i));
  return causes;
}

std::string_view name_of(Problem::Cause cause) {
  const auto* request_error = std::get_if<RequestError>(&cause);
  return request_error != nullptr ? spelling_of(*request_error).name
                                  : contract::name_of(std::get<Code>(cause));
}

}  // namespace ledger
