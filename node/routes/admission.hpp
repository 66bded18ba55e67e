#pragma once

// Steps that are shared by the routes that may forward a request to another node.

#include "node/routes/routes.hpp"

namespace node {

/// Charges the client's address, unless it is exempt.
[[nodiscard]] Answer<void> charge(const Services& services, const Request& request, std::uint64_t calls);

[[nodiscard]] Caller caller_of(const Services& services, const Request& request);

/// Forwards a request with a small body or none to the role's upstream, and returns its response.
[[nodiscard]] Response forward(const Services& services, const Request& request);

}  // namespace node
