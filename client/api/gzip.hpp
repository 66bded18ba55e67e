#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace client {

[[nodiscard]] inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

[[nodiscard]] std::string gzip(std::string_view bytes);

/// Empty if it decompresses to more than `max_bytes`. Throws `BadInput` if it is damaged.
[[nodiscard]] std::optional<std::string> gunzip(std::string_view packed, std::size_t max_bytes);

}  // namespace client
