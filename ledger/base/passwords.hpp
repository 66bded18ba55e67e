#pragma once

#include <string>
#include <string_view>

namespace ledger {

/// Removes the `user:password@` of every address in the text.
[[nodiscard]] std::string without_passwords(std::string_view text);

}  // namespace ledger
