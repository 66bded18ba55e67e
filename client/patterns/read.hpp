#pragma once

// Reads RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, apgcode, tables and JSON, and detects the
// format from the content. Errors are `BadInput`, with the file, the line and the cause.

#include <cstddef>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include "client/patterns/layout.hpp"
#include "client/patterns/pattern.hpp"

namespace client::patterns {

/// Enough for the largest board as a numeric grid.
inline constexpr std::size_t max_file_bytes = std::size_t{640} << 20;

/// Unpacks gzip, decodes the text, normalises line ends and typographic characters, and removes what a
/// forum or an e-mail put around the pattern. Line numbers are preserved. Throws `BadInput`.
[[nodiscard]] std::string decode(std::string bytes);

/// `name` is only for messages.
[[nodiscard]] Pattern read_pattern(std::string bytes, std::string_view name, const Choices& choices = {});

/// `-` means standard input. An apgcode is read as a pattern unless a file has that name. May throw
/// `IoError`.
[[nodiscard]] Pattern load_pattern(const std::string& path, const Choices& choices = {});

/// The name for that path in messages.
[[nodiscard]] std::string source_name(const std::string& path);

/// Reads one pattern's text from a stream, and no further, so that the writer can wait for an answer. Returns
/// `nullopt` at the end. RLE ends at its `!`. Plaintext, macrocell and Life 1.05 or 1.06 end at an empty
/// line, and anything else is one line. Throws `BadInput` past 16 MiB.
[[nodiscard]] std::optional<std::string> take_pattern(std::istream& stream);

}  // namespace client::patterns
