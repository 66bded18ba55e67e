#pragma once

// Cleans up values that a person typed or pasted. Signed texts and the API are strict, and do not use this.

#include <string>
#include <string_view>
#include <vector>

namespace ledger {

/// Trims white space, including the invisible kinds that web pages and editors add.
[[nodiscard]] std::string_view without_padding(std::string_view text);

/// Splits at LF, CRLF or CR, and trims each line with `without_padding`.
[[nodiscard]] std::vector<std::string> pasted_lines(std::string_view text);

/// Converts to lower case, and removes `0x` and all white space.
[[nodiscard]] std::string pasted_hex(std::string_view text);

/// Removes a trailing line end, and expands a leading `~` or `$HOME`, unless a file has exactly that name.
/// Throws `BadInput` for other shell variables.
[[nodiscard]] std::string pasted_path(std::string_view text);

/// Returns `$HOME`, or else the user's home folder from the password database, or else an empty string.
[[nodiscard]] std::string home_folder();

}  // namespace ledger
