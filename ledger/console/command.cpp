#include "ledger/console/command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <csignal>
#include <cstdlib>

#include "contract/life/instruction_set.hpp"
#include "ledger/base/errors.hpp"
#include "ledger/console/terminal.hpp"

namespace ledger::console {
namespace {

// CLI11's own conversion reads 010 as octal and lets -1 wrap around.
template <typename Number>
std::optional<Number> to_number(const std::string& text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return std::isfinite(static_cast<double>(value)) ? std::optional(value) : std::nullopt;
}

template <typename Number, typename Target>
CLI::Option* add_number(CLI::App& app, const std::string& name, Target& target, const std::string& help) {
  const auto assign = [name, &target](const std::string& text) {
    const auto value = to_number<Number>(text);
    if (!value) {
      const char* kind = std::is_integral_v<Number> ? "a whole number, 0 or more" : "a number";
      throw CLI::ValidationError(name, fmt::format("'{}' is not {}", text, kind));
    }
    const Number number = *value;
    target = number;
  };
  return app.add_option_function<std::string>(name, assign, help);
}

struct AddFlag {
  CLI::App& app;
  const std::string& name;
  const std::string& help;

  CLI::Option* operator()(bool* target) const { return app.add_flag(name, *target, help); }
  CLI::Option* operator()(std::vector<std::string>* target) const {
    return app.add_option(name, *target, help);
  }
  CLI::Option* operator()(std::string* target) const {
    return app.add_option(name, *target, with_default(*target));
  }
  CLI::Option* operator()(std::optional<std::string>* target) const {
    return app.add_option_function<std::string>(
        name, [target](const std::string& text) { *target = text; }, help);
  }
  template <typename Number>
  CLI::Option* operator()(std::optional<Number>* target) const {
    return add_number<Number>(app, name, *target, help);
  }
  template <typename Number>
  CLI::Option* operator()(Number* target) const {
    return add_number<Number>(app, name, *target,
                              with_default(*target == 0 ? "" : fmt::format("{}", *target)));
  }

  [[nodiscard]] std::string with_default(const std::string& value) const {
    return value.empty() ? help : fmt::format("{} (default: {})", help, value);
  }
};

/// Also takes a file that starts with a byte-order mark.
struct ConfigFile : CLI::ConfigTOML {
  std::vector<CLI::ConfigItem> from_config(std::istream& input) const override {
    if (input.peek() == 0xef) input.ignore(3);
    return ConfigBase::from_config(input);
  }
};

std::string footer(const std::string& examples) { return examples.empty() ? "" : "Examples:\n" + examples; }

/// `LIFELEDGER_SIMD` is `off`, or names an instruction set: to check that all give the same boards.
void choose_instruction_set() {
  const char* const variable = std::getenv("LIFELEDGER_SIMD");
  const std::string wanted = variable == nullptr ? "" : variable;
  if (wanted.empty() || wanted == "on") return;
  const std::vector<std::string> names = contract::life::instruction_sets();
  if (wanted != "off" && std::ranges::count(names, wanted) == 0) {
    throw std::invalid_argument(
        fmt::format("LIFELEDGER_SIMD is '{}'; here it can be on, off, {}", wanted, fmt::join(names, ", ")));
  }
  contract::life::use_instruction_set(wanted == "off" ? names.back() : wanted);
}

}  // namespace

Flag Flag::required() const { return Flag(option_->required()); }
Flag Flag::from_environment(const std::string& variable) const { return Flag(option_->envname(variable)); }
Flag Flag::excludes(Flag other) const { return Flag(option_->excludes(other.option_)); }
Flag Flag::needs(Flag other) const { return Flag(option_->needs(other.option_)); }

Flag Flag::within(std::uint64_t least, std::uint64_t most) const {
  return Flag(option_->check([least, most](const std::string& text) {
    const auto value = to_number<std::uint64_t>(text);
    if (value && *value >= least && *value <= most) return std::string();
    return fmt::format("'{}' is not a whole number from {} to {}", text, least, most);
  }));
}

Flag Command::flag(const std::string& spelling, Target target, const std::string& help) const {
  const std::size_t space = spelling.find(' ');
  const std::string name = spelling.substr(0, space);
  CLI::Option* option = std::visit(AddFlag{*app_, name, help}, target);
  return Flag(option->type_name(space == std::string::npos ? "" : spelling.substr(space + 1)));
}

void Command::config_file() const {
  app_->config_formatter(std::make_shared<ConfigFile>())->allow_config_extras(CLI::config_extras_mode::error);
  app_->set_config("--config", "", "Read flags from lines such as: listen = \"0.0.0.0:8620\"")
      ->type_name("FILE");
}

Command Command::subcommand(const std::string& group, const std::string& name, const std::string& summary,
                            const std::string& examples) const {
  app_->require_subcommand(0, 1);
  return {app_->add_subcommand(name, summary)->group(group)->footer(footer(examples)), chosen_};
}

void Command::set_action(Action action) const {
  app_->callback([chosen = chosen_, action = std::move(action)] { *chosen = action; });
}

Program::Program(const std::string& name, const std::string& summary, const std::string& examples)
    : app_(std::make_unique<CLI::App>(summary, name)) {
  app_->footer(footer(examples));
  app_->set_version_flag("--version", name + " " + version());
}

Program::~Program() = default;

Command Program::root() { return {app_.get(), &chosen_}; }

int Program::run(int argc, const char* const* argv) {
  // A peer that hangs up, or a file that may not grow, is an error to report and not a reason to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    app_->parse(argc, argv);
    choose_instruction_set();
    if (chosen_) {
      chosen_();
      return 0;
    }
    fmt::print(stderr, "{}", app_->help());
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ParseError& error) {
    const auto chosen = app_->get_subcommands();
    note(fmt::format("{0}: {1}\nSee '{0} {2}--help'.", app_->get_name(), error.what(),
                     chosen.empty() ? "" : chosen.front()->get_name() + " "));
  } catch (const OutputClosed&) {
    return 0;
  } catch (const AlreadyRefused&) {
    return 1;
  } catch (const Refused& refusal) {
    note(fmt::format("{}: {}", app_->get_name(), refusal.what()));
    return 1;
  } catch (const std::exception& error) {
    note(fmt::format("{}: {}", app_->get_name(), error.what()));
  }
  return 2;
}

std::string version() { return LIFELEDGER_VERSION; }

}  // namespace ledger::console
