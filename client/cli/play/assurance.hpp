#pragma once

// Says how well an answer is proved, as text and as JSON.

#include "client/api/assured.hpp"
#include "client/cli/commands.hpp"

namespace client::cli {

/// Follows "proved" or "sealed". Such as "by 2 of 3 validators, at size 300, 4 s ago".
[[nodiscard]] std::string describe(const SealSupport& support);
/// Such as "proved by 2 of 3 validators, at size 300, 4 s ago".
[[nodiscard]] std::string describe(const Assurance& assurance);
[[nodiscard]] Json seal_json(const Assurance& assurance);

/// Adds a capital letter and a full stop.
[[nodiscard]] std::string sentence(std::string text);

}  // namespace client::cli
