#pragma once

#include <istream>
#include <optional>
#include <string>

namespace client::patterns {

/// Takes one pattern's text from a stream of them, and reads no further, so its writer can wait for an
/// answer. None at the end. An apgcode, a JSON object or a list of row integers is one line. RLE ends at its
/// `!`, and anything else at an empty line. Throws `BadInput` past 16 MiB.
[[nodiscard]] std::optional<std::string> take_pattern(std::istream& stream);

}  // namespace client::patterns
