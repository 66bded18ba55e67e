#pragma once

#include <istream>
#include <optional>
#include <string>

namespace client::patterns {

/// Reads one pattern's text from a stream, and no further, so that the writer can wait for an answer. Returns
/// `nullopt` at the end. RLE ends at its `!`. Plaintext, macrocell and Life 1.05 or 1.06 end at an empty
/// line, and anything else is one line. Throws `BadInput` past 16 MiB.
[[nodiscard]] std::optional<std::string> take_pattern(std::istream& stream);

}  // namespace client::patterns
