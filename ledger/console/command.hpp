#pragma once

// Declares commands and flags. CLI11 does the parsing, behind this header because it is slow to compile.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace ledger::console {

/// Ends a command with exit status 1, after the command has printed the reason itself.
struct AlreadyRefused : std::exception {};

/// Where a flag's value goes. A `bool` makes it a switch. Whole numbers are decimal and unsigned.
using Target = std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*,
                            std::uint64_t*, std::optional<std::uint64_t>*, double*, std::optional<double>*>;

class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}

  Flag required() const;
  Flag required_unless(Flag other) const;
  Flag from_environment(const std::string& variable) const;
  Flag excludes(Flag other) const;
  Flag needs(Flag other) const;
  /// Passes the flag's value through `read`, which may throw `BadInput` to refuse it.
  Flag read_by(std::string (*read)(const std::string&)) const;
  /// For whole numbers; both ends are allowed.
  Flag within(std::uint64_t least, std::uint64_t most) const;
  /// The same for numbers that may have a fraction.
  Flag within_decimal(double least, double most) const;

 private:
  CLI::Option* option_;
};

/// A handle on a program or one of its subcommands.
class Command {
 public:
  using Action = std::function<void()>;

  /// `spelling` is "--size WxH" for an option, "--json" for a switch, or "FILE" for a positional argument.
  /// The target's current value is the default. White space around a value is removed, unless it is a TEXT. A
  /// FILE, DIR, SOURCE or OUTPUT may start with `~`. An OUTPUT is a file that may be replaced, or `-`.
  Flag flag(const std::string& spelling, Target target, const std::string& help) const;

  /// Lets the flags that are declared so far be set by environment variables that start with `prefix`, and
  /// by lines of `name = value` in `--config FILE`. The command line wins, and then the environment.
  void read_settings_too(const std::string& prefix) const;

  /// Runs `check` once all flags are read, and before the action. It may throw `BadInput`.
  void check(Action check) const { plan_->checks.emplace_back(app_, std::move(check)); }
  /// Refuses any of these flags on the command line unless `has_effect` returns true. `why` completes the
  /// message "--flag would do nothing, for ...".
  void refuse_unless(std::vector<std::string> flags, std::function<bool()> has_effect, std::string why) const;
  /// False for a flag that is set only in a config file or in the environment.
  [[nodiscard]] bool is_on_command_line(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> flags_on_command_line() const;

  /// `examples` is shown at the end of `--help`.
  [[nodiscard]] Command subcommand(const std::string& group, const std::string& name,
                                   const std::string& summary, const std::string& examples) const;

  void set_action(Action action) const;

  /// Makes `run` this command's action, and returns the options that it will get, for flags to fill.
  template <typename Options>
  Options& runs(void (*run)(const Options&)) const {
    auto options = std::make_shared<Options>();
    set_action([options, run] { run(*options); });
    return *options;
  }

 private:
  friend class Program;

  struct Plan {
    std::vector<std::pair<const CLI::App*, Action>> checks;
    Action chosen;
  };

  Command(CLI::App* app, Plan* plan) : app_(app), plan_(plan) {}

  CLI::App* app_;
  Plan* plan_;
};

class Program {
 public:
  Program(const std::string& name, const std::string& summary, const std::string& examples);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  [[nodiscard]] Command root() { return {app_.get(), &plan_}; }

  /// Parses, runs the chosen action, and gives the exit status: 0 if it returns, 1 if it is `Refused`, and 2
  /// after any other exception, whose message is shown.
  [[nodiscard]] int run(int argc, const char* const* argv);

 private:
  std::unique_ptr<CLI::App> app_;
  Command::Plan plan_;
};

[[nodiscard]] std::string version();

}  // namespace ledger::console
