#pragma once

// Reads RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, apgcode, tables and JSON, told apart by their
// content. Whatever is wrong is a `BadInput` that gives the file, the line and the cause.

#include <string>
#include <string_view>

#include "client/patterns/layout.hpp"
#include "client/patterns/pattern.hpp"

namespace client::patterns {

/// `name` is only for messages.
[[nodiscard]] Pattern read_pattern(std::string bytes, std::string_view name, Layout layout = Layout::unknown);

/// `-` is standard input, and an apgcode that names no file stands for itself. May throw `IoError`.
[[nodiscard]] Pattern load_pattern(const std::string& path, Layout layout = Layout::unknown);

/// What messages call that path.
[[nodiscard]] std::string source_name(const std::string& path);

}  // namespace client::patterns
