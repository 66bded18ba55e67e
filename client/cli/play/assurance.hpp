#pragma once

// What stands behind an answer, in a few words and as JSON.

#include "client/api/assured.hpp"
#include "client/cli/commands.hpp"

namespace client::cli {

/// Such as "by 2 of 3 validators, at size 300, 4 s ago".
[[nodiscard]] std::string describe(const SealSupport& support);
/// Such as "proved by 2 of 3 validators, at size 300, 4 s ago".
[[nodiscard]] std::string describe(const Assurance& assurance);
[[nodiscard]] Json seal_json(const Assurance& assurance);

/// The words as a sentence of their own.
[[nodiscard]] std::string sentence(std::string words);

}  // namespace client::cli
