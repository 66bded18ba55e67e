#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "client/api/key_changes.hpp"
#include "client/cli/play/describe.hpp"
#include "client/cli/play/mover.hpp"
#include "client/cli/play/transfers.hpp"
#include "ledger/base/json_build.hpp"
#include "ledger/format/wire.hpp"

namespace client::cli {
namespace {

struct SubmitOptions {
  NodeFlags node;
  TransferCheck check;
  std::string file;
  bool dry_run = false;
};

using SignedFile = std::vector<ledger::SignedTransaction>;

SignedFile read_transactions(const std::string& path) {
  const auto unusable = [&](std::string_view why) {
    return BadInput(fmt::format("{} is not what --sign-only writes: {}", path, why));
  };
  const auto json = ledger::parse_json(read_pasted_file(path, limits::reply_bytes));
  if (!json) throw unusable(json.error());
  const bool is_batch = json->contains("transactions") && json->at("transactions").is_array();
  SignedFile transactions;
  for (const Json& item : is_batch ? json->at("transactions") : Json::array({*json})) {
    Result<ledger::SignedTransaction> transaction = ledger::transaction_from_json(item);
    if (!transaction) throw unusable(transaction.error().detail);
    transactions.push_back(std::move(*transaction));
  }
  if (transactions.empty()) throw unusable("it has no transactions");
  return transactions;
}

std::vector<Call> calls_in(const SignedFile& file) {
  std::vector<Call> calls;
  for (const ledger::SignedTransaction& transaction : file)
    calls.insert(calls.end(), transaction.body.calls.begin(), transaction.body.calls.end());
  return calls;
}

void warn_of_mistakes(Session& session, const SignedFile& file, const TransferCheck& check, bool may_ask) {
  const std::vector<Call> calls = calls_in(file);
  Answer answer = session.ask(transfer_question(file.front().body.sender, calls));
  std::map<Account, std::set<TokenId>> sent;
  for (const auto& [body, signature] : file) sent[body.sender].merge(tokens_sent_by(body.calls));
  std::vector<TokenId> used;
  for (const auto& [sender, tokens] : sent)
    std::ranges::copy(SentTokens(answer, sender, tokens).used, std::back_inserter(used));
  check.warn_of_mistakes(answer, calls, used, may_ask);
}

/// One paragraph for each transaction, or one for a whole run of revocations.
std::string words_for_file(const SignedFile& file) {
  const bool is_run = is_revocation_run(file);
  std::string text;
  for (const auto& [body, signature] : std::span(file).first(is_run ? 1 : file.size())) {
    text += fmt::format("Account {} {}.\n  ledger   {}\n  signer   {}\n  nonce    {}\n  expires  {}\n",
                        body.sender.hex(), describe_dry_run(body.calls), body.ledger.hex(),
                        body.signer ? body.signer->hex() : "the account's first key",
                        is_run ? fmt::format("any one of {} to {}", body.nonce, file.back().body.nonce)
                               : std::to_string(body.nonce),
                        body.expires_ms ? describe_time(*body.expires_ms) : "never");
  }
  text.pop_back();
  return text;
}

struct Forecast {
  std::string words;
  std::vector<Event> events;
};

/// What the node would do with the first transaction that it does not have yet. Later ones depend on that
/// one.
OrProblem<Forecast> forecast(Session& session, const SignedFile& file) {
  std::span<const ledger::SignedTransaction> rest(file);
  if (is_revocation_run(file)) {
    const ledger::Transaction& first = file.front().body;
    rest = rest.subspan(
        std::clamp(next_nonce(session, first.sender), first.nonce, file.back().body.nonce) - first.nonce, 1);
  }
  const auto is_logged = [&](const ledger::Transaction& body) {
    const Hash id = ledger::id_of(body);
    const std::string path = "/v1/transactions/" + id.hex();
    Answer answer = session.ask({.reads = {path}, .with_entries = true});
    const OrProblem<Json> found = answer.try_get(path);
    return found && answer.entry(number_of(*found, "index")).receipt.id == id;
  };
  std::size_t logged = 0;
  while (logged < rest.size() && is_logged(rest[logged].body)) ++logged;
  if (logged == rest.size())
    return Forecast{"It is in the ledger already, so submitting it would change nothing."};

  const ledger::Transaction& next = rest[logged].body;
  if (const auto valid = ledger::verify(rest[logged], session.log().lineage().id()); !valid)
    return refuse(valid.error());
  if (const std::uint64_t nonce = next_nonce(session, next.sender); nonce != next.nonce)
    return refuse(Code::bad_nonce,
                  fmt::format("it has nonce {}, and the account's next is {}", next.nonce, nonce));
  if (const auto in_time = contract::check_expiry(next, session.now_ms()); !in_time)
    return refuse(in_time.error());
  return session.simulate({next.sender, next.calls, next.signer}).map([&](const std::vector<Event>& events) {
    return Forecast{fmt::format("{}The node would accept nonce {} now, and the account {}.{}",
                                logged > 0 ? fmt::format("The ledger has {} of them already. ", logged) : "",
                                next.nonce, describe_dry_run(next.calls, events),
                                logged + 1 < rest.size() ? " Later transactions were not tried." : ""),
                    events};
  });
}

/// A file can be read on a computer with no node, so failing to reach one is only noted.
void preview_file(const SignedFile& file, const SubmitOptions& options) {
  const std::string words = words_for_file(file);
  if (!options.node.json) say(words);
  Json json = ledger::object("detail", words, "checked", false);
  Outcomes outcomes(options.node.json);
  for (const ledger::SignedTransaction& transaction : file) {
    if (const auto valid = ledger::verify(transaction, transaction.body.ledger); !valid) {
      outcomes.add({}, refuse(valid.error()));
      return outcomes.finish(json);
    }
  }
  options.check.require_usable_accounts(calls_in(file));
  try {
    const auto session = options.node.connect();
    warn_of_mistakes(*session, file, options.check, false);
    const OrProblem<Forecast> expected = forecast(*session, file);
    json["checked"] = true;
    if (expected) {
      json["events"] =
          ledger::array_of(expected->events, [](const Event& event) { return ledger::to_json(event); });
      if (!options.node.json) say(expected->words);
    } else {
      outcomes.add({}, fail_with(expected.error()));
    }
  } catch (const IoError& error) {
    note(fmt::format("Only the signatures were checked, and not whether a node would accept it: {}",
                     error.what()));
  }
  outcomes.finish(json);
  note("Dry run, so nothing was sent.");
}

void submit_file(const SubmitOptions& options) {
  const SignedFile file = read_transactions(options.file);
  if (options.dry_run) return preview_file(file, options);
  options.check.require_usable_accounts(calls_in(file));
  const auto session = options.node.connect();
  warn_of_mistakes(*session, file, options.check, !options.node.json);
  Outcomes outcomes(options.node.json);
  if (is_revocation_run(file)) {
    outcomes.add(file.front().body.calls, submit_revocation_run(*session, file));
  } else {
    for (const ledger::SignedTransaction& transaction : file) {
      if (!outcomes.add(transaction.body.calls, submit(*session, transaction, Signed::earlier))) break;
    }
  }
  outcomes.finish();
}

}  // namespace

void add_submit_command(const Command& program) {
  const Command command =
      program.subcommand(play_group, "submit", "Submit what was signed elsewhere with --sign-only",
                         "  lifeledger evolve --sign-only --ledger \"$id\" --nonce 0 > move.json\n"
                         "  lifeledger submit move.json --dry-run\n"
                         "  lifeledger submit move.json");
  SubmitOptions& options = command.runs(submit_file);
  command.flag("FILE", &options.file, "The signed JSON").required();
  command.flag("--dry-run", &options.dry_run, "Say what it would do, and send nothing");
  options.check.declare(command);
  options.node.declare(command);
}

}  // namespace client::cli
