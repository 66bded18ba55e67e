#pragma once

#include "client/api/generations.hpp"

namespace client::cli {

/// Lists the `top` dead cells whose revival keeps the board active longest, or a shape if no cell helps.
void print_suggestions(const Generation& now, std::size_t top, bool as_json);

}  // namespace client::cli
