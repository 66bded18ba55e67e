#pragma once

// What every request that may be passed on to another node goes through.

#include "node/routes/routes.hpp"

namespace node {

/// Charges the client's address, unless it is spared.
[[nodiscard]] Answer<void> charge(const Services& services, const Request& request, std::uint64_t calls);

/// Nodes count a header down as they forward, so that a circle of them ends.
[[nodiscard]] std::uint64_t forwards_left(const Request& request);

}  // namespace node
