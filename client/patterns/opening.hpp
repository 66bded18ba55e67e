#pragma once

// Finds where a file's pattern starts, and in what format.

#include "client/patterns/readers.hpp"

namespace client::patterns {

using FormatReader = void (*)(FileLine, Reading&);

struct Opening {
  FormatReader read;
  FileLine line;
  /// See `is_comment`.
  bool hash_is_alive = false;
};

/// Fails if there is no pattern.
[[nodiscard]] Opening find_opening(const FileLine& top);

}  // namespace client::patterns
