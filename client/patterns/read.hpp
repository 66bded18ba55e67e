#pragma once

// Reads RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, apgcode, tables and JSON, and detects the
// format from the content. Errors are `BadInput`, with the file, the line and the cause.

#include <string>
#include <string_view>

#include "client/patterns/layout.hpp"
#include "client/patterns/pattern.hpp"

namespace client::patterns {

/// `name` is only for messages.
[[nodiscard]] Pattern read_pattern(std::string bytes, std::string_view name, Layout layout = Layout::unknown);

/// `-` means standard input. An apgcode is read as a pattern unless a file has that name. May throw
/// `IoError`.
[[nodiscard]] Pattern load_pattern(const std::string& path, Layout layout = Layout::unknown);

/// The name for that path in messages.
[[nodiscard]] std::string source_name(const std::string& path);

}  // namespace client::patterns
