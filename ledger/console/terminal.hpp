#pragma once

// Results go to standard output; progress and errors go to standard error.

#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include "ledger/base/cores.hpp"
#include "ledger/base/json.hpp"

namespace ledger::console {

/// The program that reads standard output has closed it, as `head` does.
struct OutputClosed : std::exception {};

/// Writes bytes to standard output as they are, and flushes.
void emit(std::string_view bytes);

/// Writes a file atomically. `-` is standard output.
void write_output(const std::string& path, std::string_view bytes);

/// A line on standard output, with any terminal escapes in it made harmless.
void say(std::string_view line);
void say_json(const Json& json);

/// Like `say`, on standard error.
void note(std::string_view line);

/// Whether a person can be asked: standard input and standard error are both a terminal.
[[nodiscard]] bool someone_is_there();
/// Asks on standard error, and reads a line. Anything but a yes is a no.
[[nodiscard]] bool agrees(std::string_view question);

/// Asks on the controlling terminal, without echo, so standard input stays free. Empty if there is no
/// terminal.
[[nodiscard]] std::optional<std::string> ask_secret(std::string_view prompt);

[[nodiscard]] bool output_is_terminal();
/// True on a terminal, unless `NO_COLOR` is set or `TERM` is `dumb`.
[[nodiscard]] bool output_has_colour();

/// Shows the progress of long work: one redrawn line on a terminal, an occasional line elsewhere, and nothing
/// during the first second. The line is erased when the last copy of the result is destroyed. Not
/// thread-safe.
[[nodiscard]] ProgressReport show_progress(std::string activity, std::string unit);

}  // namespace ledger::console
