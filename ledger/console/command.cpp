#include "ledger/console/command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <map>
#include <set>

#include "ledger/base/errors.hpp"
#include "ledger/base/files.hpp"
#include "ledger/base/pasted.hpp"
#include "ledger/base/text.hpp"
#include "ledger/console/config_file.hpp"
#include "ledger/console/environment.hpp"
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

template <typename Number>
CLI::Option* limit(CLI::Option& option, Number least, Number most) {
  return option.check([least, most](const std::string& text) {
    const auto value = to_number<Number>(text);
    if (value && *value >= least && *value <= most) return std::string();
    const char* kind = std::is_integral_v<Number> ? "a whole number" : "a number";
    return fmt::format("'{}' is not {} from {} to {}", text, kind, least, most);
  });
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

/// Removes the padding that pasting adds to a value, and expands `~` in a path.
std::string cleaned(std::string_view kind, const std::string& value) {
  if (kind == "TEXT") return value;
  if (kind != "FILE" && kind != "DIR" && kind != "SOURCE" && kind != "OUTPUT")
    return std::string(without_padding(value));
  std::string path = pasted_path(value);
  // Fail now, rather than after the work is done.
  if (kind == "OUTPUT" && path != "-") require_replaceable(path);
  return path;
}

/// Lets CLI11 name the flag whose value `read` refuses.
std::function<std::string(std::string)> validating(std::function<std::string(const std::string&)> read) {
  return [read = std::move(read)](const std::string& text) {
    try {
      return read(text);
    } catch (const BadInput& error) {
      throw CLI::ValidationError(error.what());
    }
  };
}

CLI::Option& option_for(const Setting& setting, CLI::App& app) {
  const auto find = [&](const std::string& name) {
    CLI::Option* const option = app.get_option_no_throw("--" + name);
    return option != nullptr && option->get_configurable() ? option : nullptr;
  };
  if (CLI::Option* const option = find(setting.name)) return *option;
  // The rest of the line is not quoted, because it may hold part of a password.
  const std::string first_word = setting.name.substr(0, setting.name.find_first_of(": \t"));
  std::string meant = lowercase(first_word);
  meant.erase(0, meant.find_first_not_of('-'));
  std::ranges::replace(meant, '_', '-');
  setting.fail(fmt::format(
      "'{}' is not a setting; {}",
      first_word == setting.name ? first_word : setting.name.substr(0, first_word.size() + 1) + "...",
      find(meant) != nullptr ? fmt::format("write: {} = ...", meant) : "see --help for the names"));
}

void check_values(const Setting& setting, const CLI::Option& option) {
  const bool is_switch = option.get_expected_min() == 0;
  const bool is_empty = setting.values == std::vector<std::string>{""};
  if ((setting.is_bare && !is_switch) || (is_empty && option.get_required()))
    setting.fail(fmt::format("{} has no value", setting.name));
  if (!setting.is_bare && setting.values.size() != 1 && option.get_expected_max() <= 1)
    setting.fail(
        fmt::format("{} takes one value. Put it in quotes if it has a space or a comma", setting.name));
}

/// Fails at a switch's value that is neither true nor false.
bool turns_off(const Setting& setting, const CLI::Option& option) {
  bool is_on = true;
  const bool has_value = option.get_expected_min() == 0 && !setting.is_bare;
  if (has_value && !CLI::detail::lexical_cast(setting.values.front(), is_on))
    setting.fail(fmt::format("{} needs true or false, not '{}'", setting.name, setting.values.front()));
  return !is_on;
}

/// Skips the options in `decided`, and then adds to it those that the settings name.
void apply_settings(const std::vector<Setting>& settings, CLI::App& app,
                    std::set<const CLI::Option*>& decided) {
  std::map<const CLI::Option*, const Setting*> applied;
  for (const Setting& setting : settings) {
    CLI::Option& option = option_for(setting, app);
    check_values(setting, option);
    if (decided.contains(&option)) continue;
    const auto [earlier, is_first] = applied.emplace(&option, &setting);
    if (!is_first && option.get_expected_max() <= 1) {
      if (earlier->second->values != setting.values)
        setting.fail(fmt::format("{} already has another value; keep one", setting.name));
      continue;
    }
    // A switch that is off must not count as given, or it would exclude other flags.
    if ((setting.values.empty() && !setting.is_bare) || turns_off(setting, option)) continue;
    // An empty text or folder can mean none. Any other empty value would fail later, far from its line.
    const bool may_be_empty = option.get_type_name() == "TEXT" || option.get_type_name() == "DIR";
    if (setting.values == std::vector<std::string>{""} && !may_be_empty)
      setting.fail(fmt::format("{} has no value", setting.name));
    try {
      option.add_result(setting.is_bare ? std::vector<std::string>{"true"} : setting.values)->run_callback();
    } catch (const CLI::Error& error) {
      setting.fail(error.what());
    }
  }
  for (const auto& [option, setting] : applied) decided.insert(option);
}

/// Whether each flag that a setting may name takes a list.
std::map<std::string, bool> settable_flags(const CLI::App& app) {
  std::map<std::string, bool> flags;
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_configurable()) flags[option->get_single_name()] = option->get_expected_max() > 1;
  }
  return flags;
}

std::string footer(const std::string& examples) { return examples.empty() ? "" : "Examples:\n" + examples; }

}  // namespace

Flag Flag::required() const { return Flag(option_->required()); }
Flag Flag::from_environment(const std::string& variable) const { return Flag(option_->envname(variable)); }
Flag Flag::excludes(Flag other) const { return Flag(option_->excludes(other.option_)); }
Flag Flag::needs(Flag other) const { return Flag(option_->needs(other.option_)); }

// CLI11 reads every value before it looks for flags that are missing.
Flag Flag::required_unless(Flag other) const {
  other.option_->each([option = option_](const std::string& /*value*/) { option->required(false); });
  return required();
}

Flag Flag::read_by(std::string (*read)(const std::string&)) const {
  return Flag(option_->transform(
      validating([read](const std::string& text) { return read(std::string(without_padding(text))); })));
}

Flag Flag::within(std::uint64_t least, std::uint64_t most) const {
  return Flag(limit(*option_, least, most));
}
Flag Flag::within_decimal(double least, double most) const { return Flag(limit(*option_, least, most)); }

Flag Command::flag(const std::string& spelling, Target target, const std::string& help) const {
  const std::size_t space = spelling.find(' ');
  const std::string name = spelling.substr(0, space);
  CLI::Option* option = std::visit(AddFlag{*app_, name, help}, target);
  const std::string kind = space == std::string::npos ? "" : spelling.substr(space + 1);
  if (!std::holds_alternative<bool*>(target))
    option->transform(validating(std::bind_front(cleaned, kind.empty() ? name : kind)));
  return Flag(option->type_name(kind == "OUTPUT" ? "FILE" : kind));
}

void Command::read_settings_too(const std::string& prefix) const {
  const auto read = [app = app_, prefix](const std::string& path) {
    std::set<const CLI::Option*> decided(app->parse_order().begin(), app->parse_order().end());
    apply_settings(environment_settings(prefix, settable_flags(*app)), *app, decided);
    if (!path.empty()) apply_settings(read_settings(pasted_path(path)), *app, decided);
  };
  const std::string help = fmt::format(
      "Read flags from lines such as: listen = \"0.0.0.0:8620\". Variables such as {}LISTEN override it",
      prefix);
  app_->add_option_function<std::string>("--config", read, help)
      ->type_name("FILE")
      ->envname(prefix + "CONFIG")
      ->force_callback()
      ->configurable(false);
}

void Command::refuse_unless(std::vector<std::string> flags, std::function<bool()> has_effect,
                            std::string why) const {
  check([*this, flags = std::move(flags), has_effect = std::move(has_effect), why = std::move(why)] {
    for (const std::string& name : flags) {
      if (is_on_command_line(name) && !has_effect())
        throw BadInput("{} would do nothing, for {}; leave it out", name, why);
    }
  });
}

bool Command::is_on_command_line(const std::string& name) const {
  return std::ranges::count(app_->parse_order(), app_->get_option(name)) > 0;
}

std::vector<std::string> Command::flags_on_command_line() const {
  std::vector<std::string> names;
  for (const CLI::Option* option : app_->parse_order()) names.push_back(option->get_name());
  return names;
}

Command Command::subcommand(const std::string& group, const std::string& name, const std::string& summary,
                            const std::string& examples) const {
  app_->require_subcommand(0, 1);
  return {app_->add_subcommand(name, summary)->group(group)->footer(footer(examples)), plan_};
}

void Command::set_action(Action action) const {
  app_->callback([plan = plan_, action = std::move(action)] { plan->chosen = action; });
}

Program::Program(const std::string& name, const std::string& summary, const std::string& examples)
    : app_(std::make_unique<CLI::App>(summary, name)) {
  app_->footer(footer(examples));
  app_->set_version_flag("--version", name + " " + version());
}

Program::~Program() = default;

int Program::run(int argc, const char* const* argv) {
  // A closed connection, or a file over its size limit, should give an error and not kill the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    app_->parse(argc, argv);
    for (const auto& [command, check] : plan_.checks) {
      if (command->parsed()) check();
    }
    if (plan_.chosen) {
      plan_.chosen();
      return 0;
    }
    fmt::print(stderr, "{}", app_->help());
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ParseError& error) {
    const auto chosen = app_->get_subcommands();
    note(fmt::format("{0}: {1}\nSee '{0} {2}--help'.", app_->get_name(), without_passwords(error.what()),
                     chosen.empty() ? "" : chosen.front()->get_name() + " "));
  } catch (const OutputClosed&) {
    return 0;
  } catch (const AlreadyRefused&) {
    return 1;
  } catch (const Refused& refusal) {
    note(fmt::format("{}: {}", app_->get_name(), refusal.what()));
    return 1;
  } catch (const std::exception& error) {
    note(fmt::format("{}: {}", app_->get_name(), without_passwords(error.what())));
  }
  return 2;
}

std::string version() { return LIFELEDGER_VERSION; }

}  // namespace ledger::console
