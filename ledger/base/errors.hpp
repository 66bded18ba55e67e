#pragma once

// A failure that stops a whole job is an exception, whose `what()` is written for the user. Invalid text and
// a contract's refusal are values.

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace ledger {

/// A value, or the reason why the text that should hold it is invalid.
template <typename Value>
using OrError = tl::expected<Value, std::string>;

[[nodiscard]] inline tl::unexpected<std::string> reject(std::string why) {
  return tl::make_unexpected(std::move(why));
}
template <typename First, typename... More>
[[nodiscard]] auto reject(fmt::format_string<const First&, const More&...> why, const First& first,
                          const More&... more) {
  return reject(fmt::format(why, first, more...));
}

/// Takes either a whole message, or a format string and its values.
struct FormattedError : std::runtime_error {
  using std::runtime_error::runtime_error;
  template <typename First, typename... More>
  FormattedError(fmt::format_string<const First&, const More&...> what, const First& first,
                 const More&... more)
      : std::runtime_error(fmt::format(what, first, more...)) {}
};

/// The caller gave something unusable: a flag, a file's contents, a request.
struct BadInput : FormattedError {
  using FormattedError::FormattedError;
};

/// A disk or a network failed. Trying again may help.
struct IoError : FormattedError {
  using FormattedError::FormattedError;
};

/// The local disk failed, as opposed to the network or a peer.
struct DiskError : IoError {
  using IoError::IoError;
};

/// What was stored is not what was written. Trying again will not help.
struct Corruption : FormattedError {
  using FormattedError::FormattedError;
};

/// The request was well formed but is rejected: a move is refused, or a log cannot be trusted.
struct Refused : FormattedError {
  using FormattedError::FormattedError;
};

}  // namespace ledger
