#pragma once

#include <cstddef>
#include <functional>

namespace node {

/// Calls `check` with every index below `count`, for work as dear as a signature. A long run is shared with
/// the cores that no other caller is using.
void check_in_parallel(std::size_t count, const std::function<void(std::size_t)>& check);

}  // namespace node
