#pragma once

// Converts a file's bytes to plain lines of text. Line numbers are preserved, for error messages.

#include <cstddef>
#include <string>

namespace client::patterns {

/// Enough for the largest board as a numeric grid.
inline constexpr std::size_t max_file_bytes = std::size_t{640} << 20;

/// Unpacks gzip, decodes the text, normalises line ends and typographic characters, and blanks out what a
/// forum or an e-mail put around the pattern. Throws `BadInput`.
[[nodiscard]] std::string decode(std::string bytes);

}  // namespace client::patterns
