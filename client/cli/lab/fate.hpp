#pragma once

// `fate`, as far as it needs no node.

#include "client/cli/lab/input.hpp"
#include "client/lab/outlook.hpp"

namespace client::cli {

/// Without a limit, one that makes about the same wait on any board of moderate size.
[[nodiscard]] lab::Outlook seek_fate(const Start& start, std::optional<std::uint64_t> limit);

/// If the pattern's fate here is the doing of a torus that nobody asked for.
[[nodiscard]] std::optional<std::string> warning_of_torus(const Start& start);

[[nodiscard]] Json fate_json(const Start& start, const lab::Outlook& outlook);
void tell_fate(const Start& start, const lab::Outlook& outlook);

/// A line of JSON for each pattern in the flags' file, or else on standard input, as soon as it is known.
void score_stream(const StartFlags& flags, std::optional<std::uint64_t> limit);

}  // namespace client::cli
