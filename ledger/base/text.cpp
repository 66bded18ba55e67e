#include "ledger/base/text.hpp"

#include <fmt/core.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include <algorithm>

namespace ledger {
namespace {

/// The length of the printable character that starts `text`, or 0.
std::size_t printable_length(std::string_view text) {
  const auto [code, bytes] = first_character(text).value_or(Character{});
  const bool is_control = (code < 0x20 && code != '\n') || (code >= 0x7f && code < 0xa0);
  const bool reorders_text = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return is_control || reorders_text ? 0 : bytes;
}

}  // namespace

std::string to_utf8(std::string text) {
  if (is_utf8(text)) return text;
  std::string valid;
  return icu::UnicodeString::fromUTF8(text).toUTF8String(valid);
}

OrError<std::string> decode_text(std::string bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    const icu::UnicodeString utf16(bytes.data(), static_cast<std::int32_t>(bytes.size()), "UTF-16");
    bytes.clear();
    utf16.toUTF8String(bytes);
  }
  if (const std::size_t nul = bytes.find('\0'); nul != std::string::npos) {
    const auto line = 1 + std::ranges::count(std::string_view(bytes).substr(0, nul), '\n');
    return reject("line {}: this is binary data, not UTF-8 text; save the file as UTF-8", line);
  }
  // Files that were concatenated have byte-order marks in the middle too.
  constexpr std::string_view mark = "\ufeff";
  std::size_t kept = std::min(bytes.find(mark), bytes.size());
  for (std::size_t at = kept; at < bytes.size();) {
    if (std::string_view(bytes).substr(at).starts_with(mark)) {
      at += mark.size();
    } else {
      bytes[kept++] = bytes[at++];
    }
  }
  bytes.resize(kept);
  return bytes;
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::optional<Character> first_character(std::string_view text) {
  std::size_t length = 0;
  UChar32 code = U_SENTINEL;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): the increment is inside ICU's macro.
  if (!text.empty()) U8_NEXT(text, length, text.size(), code);
  return code < 0 ? std::nullopt : std::optional(Character{static_cast<char32_t>(code), length});
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    safe += length > 0 ? std::string(text.substr(0, length))
                       : fmt::format("\\x{:02x}", static_cast<std::uint8_t>(text.front()));
    text.remove_prefix(length > 0 ? length : 1);
  }
  return safe;
}

std::string without_passwords(std::string_view text) {
  constexpr std::size_t none = std::string_view::npos;
  std::string result;
  while (!text.empty()) {
    std::string_view word = text.substr(0, std::min(text.find_first_of(blanks), text.size() - 1) + 1);
    text.remove_prefix(word.size());
    const std::size_t at = word.rfind('@');
    const std::size_t colon = word.find(':');
    const std::size_t user = colon != none && word.substr(colon).starts_with("://") ? colon + 3 : 0;
    if (at != none && word.find(':', user) < at) {
      result += word.substr(0, user);
      word.remove_prefix(at + 1);
    }
    result += word;
  }
  return result;
}

}  // namespace ledger
