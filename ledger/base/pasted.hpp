#pragma once

// Undoes what copying does to a value that a person gives. Signed texts and the API take none of this.

#include <string>
#include <string_view>
#include <vector>

namespace ledger {

/// Without the white space around it, also of the kinds that web pages and editors hide there.
[[nodiscard]] std::string_view without_padding(std::string_view text);

/// Whatever their ends, and each without its padding.
[[nodiscard]] std::vector<std::string> pasted_lines(std::string_view text);

/// In lower case, without `0x` or any white space.
[[nodiscard]] std::string pasted_hex(std::string_view text);

/// Without a line's end, and with `~` or `$HOME` for the home folder, unless a file has that very name.
/// Throws `BadInput` at another name for a shell to expand.
[[nodiscard]] std::string pasted_path(std::string_view text);

/// `$HOME`, or else the user's. Empty if there is none.
[[nodiscard]] std::string home_folder();

}  // namespace ledger
