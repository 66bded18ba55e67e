#pragma once

// Results go to standard output; progress and errors go to standard error.

#include <chrono>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include "ledger/base/json.hpp"

namespace ledger::console {

/// The reader of standard output has left, as `head` does.
struct OutputClosed : std::exception {};

/// Writes bytes to standard output as they are, and flushes.
void emit(std::string_view bytes);

/// A line on standard output, with any terminal escapes in it made harmless.
void say(std::string_view line);
void say_json(const Json& json);

/// Likewise, on standard error.
void note(std::string_view line);

[[nodiscard]] bool output_is_terminal();
/// True on a terminal, unless `NO_COLOR` is set or `TERM` is `dumb`.
[[nodiscard]] bool output_has_colour();

/// Shows how far long work has come: one line redrawn on a terminal, a line now and then elsewhere, and
/// nothing for work that ends within a second. For one thread.
class Progress {
 public:
  Progress(std::string activity, std::string unit);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// A total of 0 is unknown.
  void update(std::uint64_t done, std::uint64_t total);

 private:
  std::string activity_;
  std::string unit_;
  std::chrono::steady_clock::time_point next_report_;
  bool line_is_open_ = false;
};

}  // namespace ledger::console
