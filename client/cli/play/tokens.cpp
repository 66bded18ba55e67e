// The command that lists an account's tokens.

#include <fmt/core.h>

#include "client/api/past.hpp"
#include "client/cli/play/describe.hpp"
#include "client/cli/play/flags.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

struct TokensOptions : AccountAtFlags {
  bool unused = false;
  std::uint64_t limit = 100;
};

void print_tokens(const std::vector<Json>& tokens) {
  constexpr std::string_view columns = "{:>8}  {:<9}  {}";
  say(fmt::format(columns, "token", "minted by", "used"));
  for (const Json& token : tokens) {
    const Json& used = field_of(token, "used");
    say(fmt::format(columns, number_of(token, "token"), text_of(token, "minted_by").substr(0, 8),
                    used.is_null()
                        ? "no"
                        : fmt::format("in generation {}, at row {}, column {}", number_of(used, "generation"),
                                      number_of(used, "row"), number_of(used, "col"))));
  }
}

void list_tokens(const TokensOptions& options) {
  const Account account = options.load();
  SealedState state = options.connect();
  const auto [tokens, assurance] =
      options.at ? past_tokens(state.session(), account, options.unused, options.limit, *options.at)
                 : assured_tokens(state, account, options.unused, options.limit);
  if (options.node.json) {
    say_json(
        with_entry(ledger::object("account", account.hex(), "tokens", tokens, "seal", seal_json(assurance)),
                   options.at));
  } else {
    tokens.empty() ? note("That list has no token. Earn one with: lifeledger evolve") : print_tokens(tokens);
    if (tokens.size() == options.limit) note("There may be more. See them with a higher --limit.");
    note(sentence(describe(assurance)));
    if (assurance.status == Assurance::Status::proved)
      note("No proof covers who minted a token or where it was used, or shows that the list is complete.");
  }
  state.require_policy_met(assurance);
}

}  // namespace

void add_tokens_command(const Command& program) {
  const Command command = program.subcommand(look_group, "tokens", "List an account's tokens, lowest first",
                                             "  lifeledger tokens --unused\n  lifeledger tokens --at 40");
  TokensOptions& options = command.runs(list_tokens);
  command.flag("--unused", &options.unused, "Only those that can still give life");
  command.flag("--limit N", &options.limit, "At most this many").within(1, 100'000);
  options.declare(command);
}

}  // namespace client::cli
