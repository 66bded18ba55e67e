#pragma once

// Arrays as JSON, Python, numpy, MATLAB or C writes them.

#include <optional>
#include <string>

#include "client/patterns/scanning.hpp"

namespace client::patterns {

/// ASCII's record separator.
inline constexpr char end_of_row = '\x1e';

/// The text with all but the values blanked out, so that each stays on its line. If there are inner arrays,
/// each ends in `end_of_row`. None if the text is no array.
[[nodiscard]] std::optional<std::string> without_brackets(const FileLine& start);

}  // namespace client::patterns
