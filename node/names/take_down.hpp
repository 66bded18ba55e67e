#pragma once

#include "node/core/options.hpp"

namespace node {

/// `--take-down`, whether or not a node runs on the folder. Returns the name that is gone. Throws `Refused`
/// if there is none.
[[nodiscard]] std::string take_down(const TakeDownOptions& options);

}  // namespace node
