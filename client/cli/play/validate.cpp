#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "client/api/validator.hpp"
#include "client/cli/play/findings.hpp"
#include "client/cli/play/flags.hpp"

namespace client::cli {
namespace {

struct ValidateFlags : FindingFlags {
  std::string url;
  std::optional<std::string> key;
  std::string state;
  std::string name;
  std::optional<std::string> sign_key;
  bool once = false;
};

class ValidatorRun {
 public:
  explicit ValidatorRun(const ValidateFlags& flags)
      : flags_(flags),
        validator_({.url = flags.url,
                    .name = flags.name,
                    .key_file = flags.sign_key,
                    .guard_folder = ledger::users_guard_folder(),
                    .audit = {.key = key_flag(flags.key),
                              .state = flags.state,
                              .progress = [this](std::uint64_t done,
                                                 std::uint64_t total) { progress_(done, total); },
                              .notice = note}}) {
    (flags.json ? note : say)(validator_.policy_line());
  }

  /// A node proposes a seal about once a second, so its first proposal may be out of date. The wait is
  /// counted in polls and not in seconds, because a replay can take longer than its seal stays on offer.
  void once() {
    constexpr int max_polls = 12;
    std::optional<ledger::Audited> signed_before;
    for (int polls = 1;; ++polls, std::this_thread::sleep_for(poll)) {
      const auto round = step();
      if (!round) report_and_exit(round.error());
      if (round->outcome == Outcome::taken) return report_signed(round->audited);
      if (round->audited.checkpoint.size > 0) signed_before = round->audited;
      if (polls < max_polls) continue;
      if (round->outcome == Outcome::already_signed) return report_signed(signed_before.value());
      throw IoError("nothing was signed: " + round->reason);
    }
  }

  [[noreturn]] void forever() {
    for (std::string last_failure;;) {
      const std::optional<std::string> failure = attempt();
      if (failure && *failure != last_failure) note(*failure + "; trying again");
      if (!failure && !last_failure.empty()) note("The node answers again.");
      last_failure = failure.value_or("");
      std::this_thread::sleep_for(failure ? 5 * poll : poll);
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Outcome = Validator::Round::Outcome;
  static constexpr std::chrono::milliseconds poll{200};

  tl::expected<Validator::Round, ledger::Finding> step() {
    progress_ = show_progress("Replaying", "entries");
    auto round = validator_.step();
    progress_ = {};
    return round;
  }

  /// A proxy may have damaged unsigned data, so only a verdict about signed data ends the run.
  std::optional<std::string> attempt() {
    try {
      const auto round = step();
      if (!round && (round.error().evidence || round.error().verdict == ledger::Verdict::diverged))
        report_and_exit(round.error());
      if (!round) return fmt::format("{}: {}", name_of(round.error().verdict), round.error().detail);
      if (round->outcome == Outcome::taken && (flags_.json || is_time_to_log()))
        report_signed(round->audited);
      if (round->outcome == Outcome::waiting && is_time_to_log()) note("Waiting: " + round->reason + '.');
      return std::nullopt;
    } catch (const IoError& error) {
      return error.what();
    }
  }

  bool is_time_to_log() {
    if (Clock::now() < quiet_until_) return false;
    quiet_until_ = Clock::now() + std::chrono::seconds(50);
    return true;
  }

  void report_signed(const ledger::Audited& audited) const {
    if (!flags_.json) {
      return note(fmt::format("Signed the seal of {}, whose state is {}.",
                              counted(audited.checkpoint.size, "entry", "entries"),
                              audited.state_root.hex()));
    }
    Json json = audit_json(audited);
    json["policy_line"] = validator_.policy_line();
    say_json(json);
  }

  [[noreturn]] void report_and_exit(const ledger::Finding& finding) const {
    FindingFlags flags = flags_;
    if (finding.evidence && !flags.evidence)
      flags.evidence = std::filesystem::path(flags_.state) / finding.evidence->file_name();
    report(finding, flags);
  }

  const ValidateFlags& flags_;
  ledger::ProgressReport progress_;
  Validator validator_;
  Clock::time_point quiet_until_;
};

void validate(const ValidateFlags& flags) {
  ValidatorRun run(flags);
  if (flags.once) return run.once();
  run.forever();
}

}  // namespace

void add_validate_command(const Command& program) {
  const Command command = program.subcommand(
      check_group, "validate", "Be a validator: replay a ledger as it grows, and cosign its seals",
      "  lifeledger validate https://life.example.org --key \"$key\" --state ./validator \\\n"
      "    --name example.net/validator");
  ValidateFlags& flags = command.runs(validate);
  command.flag("URL", &flags.url, "The node").required();
  command.flag("--key VKEY", &flags.key, "The ledger's verifier key").required();
  command.flag("--state DIR", &flags.state, "Where to keep the replay; made on first start").required();
  command.flag("--name NAME", &flags.name, "This validator's name, such as example.net/validator").required();
  command.flag("--sign-key FILE", &flags.sign_key, "Its key, as PEM (default: validator.key, made in DIR)");
  command.flag("--once", &flags.once, "Stop after one seal");
  flags.declare_findings(command, "DIR");
}

}  // namespace client::cli
