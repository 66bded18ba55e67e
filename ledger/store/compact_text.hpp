#pragma once

// The stored form of entries and state records, which is less than half the size of their text. Each value
// stands alone, so that it can be read from a damaged file. Its bytes mean:
//
//   below 0x80    that ASCII character, so plain text is a valid stored form of itself
//   0x80          64 hex digits, whose 32 bytes follow
//   above 0x80    one of the phrases in compact_text.cpp

#include <string>
#include <string_view>

namespace ledger {

/// Requires the text to be ASCII.
[[nodiscard]] std::string compact(std::string_view text);
/// Accepts any bytes. Check the result against its hash.
[[nodiscard]] std::string expand(std::string_view stored);

}  // namespace ledger
