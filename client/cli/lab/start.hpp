#pragma once

// The board that `run` and `fate` start from.

#include "client/cli/lab/input.hpp"

namespace client::cli {

struct Start {
  life::Board board;
  life::Rule rule;
  /// True if the torus is the default one, and the pattern spans more than half of it.
  bool is_tight_fit = false;
};

/// A pattern file or a soup, on a board, with a rule.
struct StartFlags {
  std::optional<std::string> file;
  bool random = false;
  std::optional<std::string> size;
  ReadingFlags reading;
  RuleFlags rule;
  SoupFlags soup;
  PlacementFlags placement;

  void declare(const Command& command) {
    const Flag from_file =
        command.flag("FILE", &file, "A pattern in any format, - for standard input, or an apgcode");
    command.flag("--size WxH", &size,
                 "The torus (default: the file's, else 32x32, else the pattern with a margin)");
    reading.declare(command);
    rule.declare(command);
    placement.declare(command);
    command.flag("--random", &random, "Start from a seeded soup").excludes(from_file);
    soup.declare(command);
    command.refuse_unless(
        {"--density", "--patch", "--seed"}, [this] { return random; }, "it applies only to --random");
    command.refuse_unless({"--as", "--skip-lines"}, [this] { return !random; }, "--random reads no file");
  }

  [[nodiscard]] Start load() const {
    if (!file && !random) throw BadInput("give a pattern FILE, - for standard input, or --random for a soup");
    if (random)
      return {soup.soups(torus().value_or(lab::Soups{}.size)).make(0),
              rule.parse().value_or(patterns::RuleText{}).rule};
    return from(reading.load(*file, rule.rule.has_value()), *file);
  }

  /// Like `load`, but for a pattern that has already been read.
  [[nodiscard]] Start from(patterns::Pattern pattern, const std::string& source) const {
    const auto asked = rule.parse();
    const life::Rule chosen = asked ? asked->rule : pattern.rule.value_or(life::Rule{});
    const std::optional<life::Size> asked_torus = torus();
    const bool is_named = asked_torus || pattern.torus;
    const int side = std::max(pattern.size().width, pattern.size().height);
    life::Board board = placement.place(std::move(pattern), asked_torus, source);
    const bool is_tight_fit = !is_named && board.size() == patterns::usual_size && 2 * side > board.width();
    return {std::move(board), chosen, is_tight_fit};
  }

  /// The size given by `--size` or `--rule`, if any.
  [[nodiscard]] std::optional<life::Size> torus() const {
    const auto asked = rule.parse();
    if (size) return patterns::parse_size(*size);
    return asked ? asked->torus : std::nullopt;
  }
};

}  // namespace client::cli
