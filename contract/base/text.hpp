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
  std::optional<std::string_view> take();
  /// If the next line is `<name> <value>`, takes it and returns the value. Otherwise takes nothing.
  std::optional<std::string_view> take_field(std::string_view name);

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace contract
