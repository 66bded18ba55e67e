#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ledger {

/// Text that is safe on a terminal or in a log: control characters other than a line feed, and bytes that
/// are not UTF-8, become `\xNN`.
[[nodiscard]] std::string printable(std::string_view text);

/// "1 credit", "2 credits".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural = {});

}  // namespace ledger
