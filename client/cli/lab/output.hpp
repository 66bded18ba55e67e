#pragma once

// The flags that say how and where boards are written. Bad values throw `BadInput`.

#include <functional>
#include <optional>
#include <string>

#include "client/cli/commands.hpp"
#include "client/patterns/write.hpp"
#include "ledger/base/json.hpp"

namespace client::cli {

/// One generation, and the cells in it to highlight.
struct Frame {
  life::Board board;
  std::vector<life::Cell> marked;
};

/// The generations from `first` to `last`. `frame` is called for them in increasing order.
struct FrameSequence {
  life::Rule rule;
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::function<Frame(std::uint64_t generation)> frame;
};

struct OutputFlags {
  std::optional<std::string> format;
  std::optional<std::string> output;
  std::uint64_t scale = 0;
  std::uint64_t every = 1;
  std::uint64_t fps = 10;

  /// `animates` is the command's `--animate`, if it has one.
  void declare(const Command& command, const bool* animates = nullptr);

  /// Returns `--format`, or else the extension of `--output`, or else `otherwise`. Throws if the destination
  /// cannot take that format.
  [[nodiscard]] std::string choose_format(const std::string& otherwise) const;
  [[nodiscard]] bool to_file() const { return output && *output != "-"; }

  /// A GIF or a CSV covers all the frames, and any other format shows the last one.
  [[nodiscard]] std::string render(const std::string& chosen_format, const FrameSequence& frames) const;
  /// Writes to `--output` atomically, or to standard output.
  void deliver(std::string_view bytes) const { write_output(output.value_or("-"), bytes); }

  /// The generation to show after this one. The last is never skipped.
  [[nodiscard]] std::uint64_t after(std::uint64_t generation, const FrameSequence& frames) const {
    return generation + std::min(every, frames.last - generation);
  }
};

/// Whether the format shows many generations.
[[nodiscard]] inline bool covers_a_range(const std::string& format) {
  return format == "csv" || format == "gif";
}

/// Options that fit the terminal, if standard output is one.
[[nodiscard]] patterns::DrawOptions terminal_drawing(bool on_one_screen = false);

/// From now on, Ctrl-C and SIGTERM only set `interrupted`.
void catch_interrupts();
[[nodiscard]] bool interrupted();

}  // namespace client::cli
