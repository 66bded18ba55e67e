#pragma once

// Reading the line-based text that is signed and logged.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace contract {

/// Decimal, without sign or leading zeros, and at most 2^53-1.
[[nodiscard]] std::optional<std::uint64_t> parse_number(std::string_view digits);

[[nodiscard]] std::string to_base64(std::string_view bytes);
/// Accepts only the canonical, padded form in the standard alphabet.
[[nodiscard]] std::optional<std::string> from_base64(std::string_view text);

/// Keeps empty pieces.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// Reads text from the front, one `\n`-terminated line at a time.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// Takes the next line, without its line feed. Takes nothing if no complete line is left.
  std::optional<std::string_view> take() {
    const std::size_t end = rest_.find('\n');
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view line = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return line;
  }

  /// If the next line is `<name> <value>`, takes it and returns the value. Otherwise takes nothing.
  std::optional<std::string_view> take_field(std::string_view name) {
    if (!rest_.starts_with(name) || !rest_.substr(name.size()).starts_with(' ')) return std::nullopt;
    const auto line = take();
    return line ? std::optional(line->substr(name.size() + 1)) : std::nullopt;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace contract
