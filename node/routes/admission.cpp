#include "node/routes/admission.hpp"

#include <algorithm>

namespace node {

Answer<void> charge(const Services& services, const Request& request, std::uint64_t calls) {
  std::string forwarded_for;
  for (const auto& [name, value] : request.headers) {
    if (name == "x-forwarded-for") forwarded_for.append(forwarded_for.empty() ? "" : ",").append(value);
  }
  const std::optional<Address> payer = services.addresses.payer_of_request(request.peer, forwarded_for);
  return payer ? services.rate_limiter.charge(*payer, calls, RateLimiter::Clock::now()) : Answer<void>();
}

std::uint64_t forwards_left(const Request& request) {
  const auto given = ledger::parse_number(request.header("max-forwards").value_or(""));
  return std::min(given.value_or(limits::forwards), limits::forwards);
}

}  // namespace node
