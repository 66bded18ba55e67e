#pragma once

// What every request that may be passed on to another node goes through.

#include "node/routes/routes.hpp"

namespace node {

/// Charges the client's address, unless it is exempt.
[[nodiscard]] Answer<void> charge(const Services& services, const Request& request, std::uint64_t calls);

[[nodiscard]] Caller caller_of(const Services& services, const Request& request);

/// What the role's upstream answers to a request with a small body or none.
[[nodiscard]] Response forward(const Services& services, const Request& request);

}  // namespace node
