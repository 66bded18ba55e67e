#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "client/api/balance_tracker.hpp"
#include "client/api/sealed_state.hpp"
#include "client/cli/play/describe.hpp"
#include "client/cli/play/flags.hpp"
#include "ledger/base/json_build.hpp"

namespace client::cli {
namespace {

struct StatementOptions : AccountFlags {
  bool csv = false;
};

List statement_from(const Account& account, std::uint64_t index) {
  return {.path = account_path(account) + "/statement", .name = "entries", .cursor = std::to_string(index)};
}

/// Calls `visit(entry, before, after)` for each entry that names the account, oldest first, up to the proof's
/// seal. Throws `Distrust` unless each entry is in the log, each balance follows from the previous one, and
/// the last balance equals the proved one. So an omitted move shows in the nonce, and an omitted incoming
/// transfer in the balance.
template <typename Visitor>
void read_statement(Answer& answer, const Account& account, const ledger::StateProof& proof,
                    const Visitor& visit) {
  Session& session = answer.session();
  const auto false_statement = [&](const std::string& why) {
    return false_answer(session.url(), "gives a false statement: " + why);
  };
  std::uint64_t last_index = 0;
  contract::Holdings held;
  const auto take = [&](const Json& item) {
    const std::uint64_t index = number_of(item, "index");
    if (index >= proof.seal.head.size) return false;
    if (index <= last_index) throw false_statement("its entries are out of order");
    answer.require_logged(index, text_of(item, "text"), "a line of the statement");
    const ledger::Entry entry = answer.entry(index);
    const contract::Holdings after = holdings_of(field_of(item, "balance"));

    BalanceTracker tracker(account, held, session.parameters());
    if (!tracker.add(entry.transaction.body) || !tracker.allows(after))
      throw false_statement(
          fmt::format("the balance after entry {} does not follow from the one before", index));
    visit(entry, std::exchange(held, after), after);
    last_index = index;
    return true;
  };
  // One URL can lead to several cluster members, and a follower gets a seal slightly later than the leader.
  constexpr int tries = 5;
  for (int attempt = 1; attempt <= tries; ++attempt) {
    const List rest = statement_from(account, last_index + 1);
    if (attempt > 1) answer = session.ask({.reads = {rest.page()}, .with_entries = true});
    answer.visit(rest, take);
    if (held == proof.holdings()) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(200 * attempt));
  }
  throw false_statement("its final balances differ from the proved record");
}

struct StatementRow {
  std::uint64_t entry = 0;
  std::uint64_t time_ms = 0;
  std::int64_t credits_change = 0;
  std::int64_t tokens_change = 0;
  contract::Holdings after;
  std::string what;
  std::optional<PublicKey> signer;
};

std::string describe_entry(const ledger::Entry& entry, const Account& account, const NameBook& names) {
  const ledger::Transaction& body = entry.transaction.body;
  if (body.sender == account) return describe(body.calls, entry.receipt.events, names);
  std::vector<std::string> received;
  for (const Call& call : body.calls) {
    const auto transfer = balance_effect_of(call).transfer;
    if (!transfer || transfer->to != account) continue;
    received.push_back(transfer->token ? fmt::format("token {}", *transfer->token)
                                       : counted(transfer->credits, "credit"));
  }
  return fmt::format("received {} from {}", fmt::join(received, ", "),
                     describe(body.sender, names.of(body.sender)));
}

/// Looks at the calls instead of the balances, because two transfers that cancel out still deserve a row.
bool moves_anything(const ledger::Entry& entry) {
  const auto is_free = [](const Call& call) { return balance_effect_of(call) == contract::BalanceEffect{}; };
  return !std::ranges::all_of(entry.transaction.body.calls, is_free);
}

void print_table(const std::vector<StatementRow>& rows) {
  constexpr std::string_view columns = "{:>7}  {:<23}  {:>7} {:>6}  {:>7} {:>6}  {:>6}  {}";
  const auto change = [](std::int64_t by) { return by == 0 ? "" : fmt::format("{:+}", by); };
  say(fmt::format(columns, "entry", "time", "credits", "change", "tokens", "change", "unused", "what"));
  for (const StatementRow& row : rows) {
    say(fmt::format(columns, row.entry, describe_time(row.time_ms), row.after.credits,
                    change(row.credits_change), row.after.tokens, change(row.tokens_change),
                    row.after.unused_tokens, row.what));
  }
}

// The last field is text that we generate. It can contain commas but no quotes, so it needs no escaping.
void print_csv(const std::vector<StatementRow>& rows) {
  say("entry,time,credits_change,tokens_change,credits,tokens,unused_tokens,what");
  for (const StatementRow& row : rows) {
    say(fmt::format("{},{},{},{},{},{},{},\"{}\"", row.entry, describe_time(row.time_ms), row.credits_change,
                    row.tokens_change, row.after.credits, row.after.tokens, row.after.unused_tokens,
                    row.what));
  }
}

Json row_json(const StatementRow& row) {
  return ledger::object("entry", row.entry, "time", row.time_ms, "credits_change", row.credits_change,
                        "tokens_change", row.tokens_change, "credits", row.after.credits, "tokens",
                        row.after.tokens, "unused_tokens", row.after.unused_tokens, "what", row.what,
                        "signer", row.signer ? Json(row.signer->hex()) : Json());
}

/// A move that was just made is usually sealed within a second or two. If this has to wait, it also replaces
/// the answer, whose page ends at the earlier seal.
ledger::StateProof await_proof(SealedState& state, Answer& answer, const ledger::Subject& about,
                               const contract::Holdings& now) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  const std::uint64_t logged = answer.log_size();
  while (true) {
    const auto proof = state.prove(answer, about);
    const bool is_late = std::chrono::steady_clock::now() > deadline;
    if (proof && (is_late || proof->seal.head.size >= logged || proof->holdings() == now)) return *proof;
    if (!is_late) {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      answer = state.ask({.with_entries = true, .record = about});
      continue;
    }
    state.require_policy_met({.reason = proof.error()});
    throw IoError("a statement needs a proof of the final balances, but " + proof.error());
  }
}

void statement(const StatementOptions& options) {
  if (options.csv && options.node.json) throw BadInput("choose one of --csv and --json");
  const Account who = options.load();
  SealedState state = options.connect();
  const std::string path = account_path(who);
  const ledger::Subject about = ledger::Subject::of<records::Accounts>(who);
  Answer answer =
      state.ask({.reads = {path, statement_from(who, 1).page()}, .with_entries = true, .record = about});
  const contract::Holdings now = holdings_of(answer.get(path));
  const ledger::StateProof proof = await_proof(state, answer, about, now);

  // Print nothing until the whole statement is verified.
  std::vector<StatementRow> rows;
  // Names are untrusted text, so they appear only in the table, and not in CSV or JSON.
  const bool shows_names = !options.csv && !options.node.json;
  NameBook names;
  // The entries of the last rows. They are described together, so that their names take few requests.
  std::vector<ledger::Entry> undescribed;
  const auto describe_rows = [&] {
    if (shows_names) names.learn(state.session(), undescribed);
    auto row = rows.end() - std::ssize(undescribed);
    for (const ledger::Entry& entry : std::exchange(undescribed, {}))
      (row++)->what = describe_entry(entry, who, names) + signer_remark(entry.transaction.body);
  };
  bool covers_now = now == contract::Holdings{};
  read_statement(
      answer, who, proof,
      [&, progress = show_progress("Checking", "entries")](
          const ledger::Entry& entry, const contract::Holdings& before, const contract::Holdings& after) {
        progress(entry.receipt.index, proof.seal.head.size);
        covers_now = covers_now || after == now;
        if (!moves_anything(entry)) return;
        rows.push_back({entry.receipt.index, entry.receipt.time_ms,
                        static_cast<std::int64_t>(after.credits - before.credits),
                        static_cast<std::int64_t>(after.tokens - before.tokens), after, "",
                        entry.transaction.body.signer});
        undescribed.push_back(entry);
        if (undescribed.size() == limits::page_items) describe_rows();
      });
  describe_rows();

  const Assurance assurance{Assurance::Status::proved, state.support(proof.seal)};
  const std::string ending =
      fmt::format("It ends on {}: {}.", describe(proof.holdings()), describe(assurance));
  if (options.node.json) {
    say_json(ledger::object("account", who.hex(), "entries", ledger::array_of(rows, row_json), "record",
                            ledger::or_null(proof.record()), "seal", seal_json(assurance)));
  } else {
    (options.csv ? print_csv : print_table)(rows);
    (options.csv ? note : say)(ending);
  }
  if (std::ranges::any_of(rows, [](const StatementRow& row) { return row.signer.has_value(); }))
    note(signer_caveat);
  if (!covers_now)
    note(fmt::format("Newer than the seal, and so not listed: the node now says {}.", describe(now)));
  state.require_policy_met(assurance);
}

}  // namespace

void add_statement_command(const Command& program) {
  const Command command = program.subcommand(
      look_group, "statement", "List every entry that changed an account's credits and tokens",
      "  lifeledger statement\n  lifeledger statement --csv > statement.csv");
  StatementOptions& options = command.runs(statement);
  command.flag("--csv", &options.csv, "Write it as CSV");
  options.declare(command);
}

}  // namespace client::cli
