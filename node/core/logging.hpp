#pragma once

#include <fmt/core.h>

#include <string_view>

namespace node::logging {

/// Writes to the operator's log, on standard error. It takes a whole message, or a format string and its
/// values. Control characters are made harmless, since clients supply some text.
struct Logger {
  enum class Level { info, warning, error } level;

  void operator()(std::string_view message) const;
  template <typename First, typename... Rest>
  void operator()(fmt::format_string<const First&, const Rest&...> format, const First& first,
                  const Rest&... rest) const {
    (*this)(fmt::format(format, first, rest...));
  }
};

inline constexpr Logger info{Logger::Level::info};
inline constexpr Logger warn{Logger::Level::warning};
inline constexpr Logger error{Logger::Level::error};

}  // namespace node::logging
