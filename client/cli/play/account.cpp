// account and forget.

#include <fmt/format.h>

#include "client/api/node_url.hpp"
#include "client/api/past.hpp"
#include "client/cli/play/describe.hpp"
#include "client/cli/play/flags.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

void account(const AccountAtFlags& options) {
  constexpr std::uint64_t tokens_shown = 20;
  const Account who = options.load();
  SealedState state = options.connect();
  auto [json, lowest, sealed, assurance] = options.at
                                               ? past_account(state.session(), who, tokens_shown, *options.at)
                                               : assured_account(state, who, tokens_shown);
  const std::uint64_t unused = number_of(json, "unused_tokens");

  const std::string ledger_id = state.session().log().lineage().id().hex();
  if (options.node.json) {
    json["ledger"] = ledger_id;
    json["lowest_unused_tokens"] = lowest;
    json["seal"] = seal_json(assurance);
    say_json(with_entry(json, options.at));
    return state.require_policy_met(assurance);
  }
  const std::string which =
      lowest.empty() ? ""
                     : fmt::format(": {}{}", fmt::join(lowest, " "), unused > lowest.size() ? " ..." : "");
  say(
      fmt::format("account  {}\nledger   {}\nnonce    {}\ncredits  {} (a spawn costs {})\ntokens   {}, {} "
                  "unused{}\ngames    {}",
                  who.hex(), ledger_id, number_of(json, "nonce"), number_of(json, "credits"),
                  state.session().parameters().spawn_cost, number_of(json, "tokens"), unused, which,
                  number_of(json, "games")));
  if (const std::string name = name_in(json, "name"); !name.empty()) say("name     " + name);
  say("seal     " + describe(assurance));
  if (assurance.status == Assurance::Status::newer) say("         then: " + describe(sealed));
  state.require_policy_met(assurance);
}

void forget(const NodeFlags& node) {
  const std::string url = NodeUrl::parse(node.url).url();
  const bool forgotten = NodeMemory(url).forget(note);
  say_result(node.json, ledger::object("node", url, "forgotten", forgotten),
             forgotten ? "Forgot " + url + ". The next command pins whatever key it has then."
                       : "Nothing was remembered about " + url + ".");
}

}  // namespace

void add_account_commands(const Command& program) {
  const Command looking =
      program.subcommand(look_group, "account", "Show an account's credits, tokens and nonce",
                         "  lifeledger account\n  lifeledger account --at 40");
  looking.runs(account).declare(looking);

  const Command forgetting =
      program.subcommand(check_group, "forget", "Forget a node's pinned key, checkpoint and policy",
                         "  lifeledger forget --node http://127.0.0.1:8620");
  NodeFlags& forgotten = forgetting.runs(forget);
  forgotten.declare_url(forgetting);
  declare_json(forgetting, forgotten.json);
}

}  // namespace client::cli
