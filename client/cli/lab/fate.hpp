#pragma once

// The parts of the `fate` command that need no node.

#include "client/cli/lab/input.hpp"
#include "client/lab/outlook.hpp"

namespace client::cli {

/// The default limit depends on the board's size, so that the wait is about the same for most boards.
[[nodiscard]] lab::FateReport seek_fate(const Start& start, std::optional<std::uint64_t> limit);

/// Returns a warning if the default torus is small enough to change the pattern's fate.
[[nodiscard]] std::optional<std::string> torus_warning(const Start& start);

[[nodiscard]] Json fate_json(const Start& start, const lab::FateReport& outlook);
void print_fate(const Start& start, const lab::FateReport& outlook);

/// Reads patterns from the file or standard input, and prints each fate as a line of JSON as soon as it is
/// known.
void print_fates_of_stream(const StartFlags& flags, std::optional<std::uint64_t> limit);

}  // namespace client::cli
