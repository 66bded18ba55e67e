#include "client/cli/lab/output.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>

#include "client/patterns/rules.hpp"
#include "client/patterns/scanning.hpp"

namespace client::cli {
namespace {

constexpr std::string_view format_names =
    "rle, cells, life106, grid, sheet, rows, svg, png, gif, csv or text";

bool is_format(const std::string& name) {
  return covers_a_range(name) || name == "text" || patterns::format_named(name);
}

void limit_frames(const OutputFlags& flags, const FrameSequence& frames, std::uint64_t max_frames) {
  if ((frames.last - frames.first) / flags.every < max_frames) return;
  throw BadInput(
      "generations {} to {} are more than the limit of {} for this output; leave some out "
      "with --every",
      frames.first, frames.last, max_frames);
}

template <typename Visitor>
void for_each_later_frame(const OutputFlags& flags, const FrameSequence& frames, Visitor visit) {
  const auto progress = show_progress("Writing", "generations");
  for (std::uint64_t generation = frames.first; generation < frames.last;) {
    generation = flags.after(generation, frames);
    visit(generation, frames.frame(generation));
    progress(generation - frames.first, frames.last - frames.first);
  }
}

std::string to_csv(const OutputFlags& flags, const FrameSequence& frames) {
  limit_frames(flags, frames, 20'000'000);
  std::string csv = "generation,population\n";
  const auto add = [&](std::uint64_t generation, const Frame& frame) {
    csv += fmt::format("{},{}\n", generation, frame.board.population());
  };
  add(frames.first, frames.frame(frames.first));
  for_each_later_frame(flags, frames, add);
  return csv;
}

std::string to_gif(const OutputFlags& flags, const FrameSequence& frames,
                   const patterns::PictureOptions& picture) {
  const Frame first = frames.frame(frames.first);
  patterns::Animation animation(first.board.size(), picture);
  limit_frames(flags, frames, animation.max_frames());
  animation.add(first.board, first.marked);
  for_each_later_frame(flags, frames,
                       [&](std::uint64_t, const Frame& frame) { animation.add(frame.board, frame.marked); });
  return animation.finish();
}

std::atomic<bool> interrupt_seen = false;

}  // namespace

void OutputFlags::declare(const Command& command, const bool* animates) {
  command.flag("--format F", &format, fmt::format("One of {}", format_names));
  command.flag("--output OUTPUT", &output, "Write here; its extension is the default format");
  command.flag("--scale N", &scale, "Pixels per cell (default: about 600 across the board)").within(1, 1024);
  command.flag("--every N", &every, "Animate, or list in CSV, only every Nth generation")
      .within(1, 1ULL << 53);
  command.flag("--fps N", &fps, "Frames per second in an animation").within(1, 1000);

  const auto writes = [this](std::string_view name) { return choose_format("rle") == name; };
  const auto is_animated = [=] { return (animates != nullptr && *animates) || writes("gif"); };
  command.refuse_unless(
      {"--scale"}, [=] { return writes("svg") || writes("png") || writes("gif"); },
      "the format is not svg, png or gif");
  command.refuse_unless({"--fps"}, is_animated, "nothing is animated");
  command.refuse_unless(
      {"--every"}, [=] { return is_animated() || writes("csv"); }, "the format shows one generation");
}

std::string OutputFlags::choose_format(const std::string& otherwise) const {
  std::string name = to_file() ? "rle" : otherwise;
  if (to_file()) {
    const std::filesystem::path path(*output);
    if (path.has_parent_path() && !std::filesystem::is_directory(path.parent_path())) {
      throw IoError("cannot write {}: its folder does not exist", *output);
    }
    const std::string extension =
        path.has_extension() ? patterns::lowercase(path.extension().string().substr(1)) : "";
    if (is_format(extension)) name = extension;
  }
  if (format) name = patterns::lowercase(*format);
  if (!is_format(name))
    throw BadInput("{} is not a format; choose {}", patterns::excerpt(name), format_names);
  if ((name == "png" || name == "gif") && !to_file() && output_is_terminal()) {
    throw BadInput("a terminal cannot show that format; add --output board.{}", name);
  }
  return name;
}

std::string OutputFlags::render(const std::string& chosen_format, const FrameSequence& frames) const {
  patterns::PictureOptions picture{.scale = static_cast<int>(scale),
                                   .frames_per_second = static_cast<int>(fps)};
  if (chosen_format == "csv") return to_csv(*this, frames);
  if (chosen_format == "gif") return to_gif(*this, frames, picture);

  Frame frame = frames.frame(frames.last);
  if (chosen_format == "text") {
    patterns::DrawOptions drawing = to_file() ? patterns::DrawOptions{} : terminal_drawing();
    drawing.marked = std::move(frame.marked);
    return patterns::draw(frame.board, drawing);
  }
  picture.marked = std::move(frame.marked);
  using patterns::Format;
  const Format written = *patterns::format_named(chosen_format);
  if (frames.rule != life::Rule{} &&
      (written == Format::grid || written == Format::sheet || written == Format::rows))
    note(fmt::format("This format does not hold the rule, so read it back with --rule {}, or write RLE.",
                     patterns::spell(frames.rule)));
  return patterns::write(written, frame.board, frames.rule, picture);
}

patterns::DrawOptions terminal_drawing(bool on_one_screen) {
  patterns::DrawOptions options{.colour = output_has_colour()};
  winsize window{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) options.columns = window.ws_col;
  if (on_one_screen && window.ws_row > 0) options.lines = window.ws_row - 2;
  return options;
}

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupt_seen = true; };
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) ::sigaction(number, &action, nullptr);
}

bool interrupted() { return interrupt_seen; }

}  // namespace client::cli
