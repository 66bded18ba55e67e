// send-token and send-credits.

#include <algorithm>
#include <set>

#include "client/cli/play/mover.hpp"
#include "client/cli/play/transfers.hpp"

namespace client::cli {
namespace {

constexpr std::uint64_t max_tokens_sent = 10'000;

struct SendFlags {
  MoveFlags move;
  TransferCheck check;

  void declare(const Command& command) {
    check.declare(command);
    move.declare(command);
  }

  void warn(Answer& answer, std::span<const Call> calls, const std::vector<TokenId>& used = {}) const {
    check.warn_of_mistakes(answer, calls, used, !move.dry_run && !move.node.json);
  }

  /// Sends calls that the user spelled out.
  void check_and_send(Mover& mover, std::span<const Call> calls) const {
    if (mover.offline()) return send(mover, calls);
    Answer answer = mover.ask(transfer_question(mover.account(), calls));
    const SentTokens tokens(answer, mover.account(), tokens_sent_by(calls));
    // Several transactions are not atomic, so look for a mistake before sending the first.
    if (calls.size() > limits::transaction_calls && !tokens.not_owned.empty()) {
      throw Refused("nothing was sent: token {} is not yours\nSee your tokens with: lifeledger account",
                    tokens.not_owned.front());
    }
    warn(answer, calls, tokens.used);
    send(mover, calls);
  }

  void send(Mover& mover, std::span<const Call> calls) const {
    if (move.dry_run && calls.size() > limits::transaction_calls)
      note("A dry run covers the first transaction only.");
    for (bool ok = true; ok && !calls.empty();) {
      const std::span<const Call> some = calls.first(std::min(calls.size(), limits::transaction_calls));
      ok = mover.make({some.begin(), some.end()});
      calls = calls.subspan(some.size());
    }
    mover.finish();
  }
};

struct SendCreditsOptions {
  SendFlags flags;
  std::uint64_t amount = 0;
  std::string to;
};

void send_credits(const SendCreditsOptions& options) {
  const Account to = account_flag(options.to);
  options.flags.check.require_usable(to);
  Mover mover(options.flags.move);
  options.flags.check_and_send(mover, std::vector<Call>{contract::SendCredits{options.amount, to}});
}

struct SendTokenOptions {
  SendFlags flags;
  /// The tokens, and then the account.
  std::vector<std::string> words;
  std::optional<std::uint64_t> count;
};

/// Parses ids and ranges such as `4-9`, separated by spaces or commas. The result is sorted, without repeats.
std::vector<TokenId> tokens_named(std::span<const std::string> words) {
  std::set<TokenId> tokens;
  for (const std::string& word : words) {
    for (const std::string_view piece : ledger::split(word, ',')) {
      if (ledger::trim(piece).empty()) continue;
      const std::vector<std::string_view> ends = ledger::split(piece, '-');
      const TokenId first = number_flag(ledger::trim(ends.front()), "a token");
      const TokenId last = number_flag(ledger::trim(ends.back()), "a token");
      if (ends.size() > 2 || first > last)
        throw BadInput("'{}' is not a range of tokens, such as 4-9", piece);
      for (TokenId token = first; token <= last && tokens.size() <= max_tokens_sent; ++token)
        tokens.insert(token);
    }
  }
  if (tokens.size() > max_tokens_sent) throw BadInput("one command sends at most {} tokens", max_tokens_sent);
  return {tokens.begin(), tokens.end()};
}

std::vector<Call> calls_to_send(const std::vector<TokenId>& tokens, const Account& to) {
  std::vector<Call> calls;
  calls.reserve(tokens.size());
  for (const TokenId token : tokens) calls.emplace_back(contract::SendToken{token, to});
  return calls;
}

void send_token(const SendTokenOptions& options) {
  const std::vector<TokenId> tokens = tokens_named(std::span(options.words).first(options.words.size() - 1));
  if (tokens.empty() == !options.count)
    throw BadInput("give either the tokens or --count, and then the account that gets them");
  const Account to = account_flag(options.words.back());
  options.flags.check.require_usable(to);

  Mover mover(options.flags.move);
  if (!options.count) return options.flags.check_and_send(mover, calls_to_send(tokens, to));
  if (mover.offline()) throw BadInput("with no node to ask, name the tokens in place of --count");
  const List unused = mover.unused_tokens(*options.count);
  Answer answer = mover.ask({.reads = {account_path(to), unused.page()}});
  const std::vector<Call> calls = calls_to_send(mover.choose_tokens(answer, unused, unused.count), to);
  options.flags.warn(answer, calls);
  options.flags.send(mover, calls);
}

}  // namespace

void add_send_commands(const Command& program) {
  const Command of_tokens =
      program.subcommand(play_group, "send-token", "Give warden tokens to another account",
                         "  lifeledger send-token 2 \"$friend\"\n"
                         "  lifeledger send-token 3 5 10-20 \"$friend\"\n"
                         "  lifeledger send-token --count 4 \"$friend\"");
  SendTokenOptions& tokens = of_tokens.runs(send_token);
  of_tokens
      .flag("TOKENS_THEN_TO", &tokens.words,
            "Ids or ranges, and last the account that gets them: 64 hex digits")
      .required();
  of_tokens.flag("--count N", &tokens.count, "Send your N lowest unused tokens").within(1, max_tokens_sent);
  tokens.flags.declare(of_tokens);

  const Command of_credits = program.subcommand(play_group, "send-credits", "Give credits to another account",
                                                "  lifeledger send-credits 3 \"$friend\"");
  SendCreditsOptions& credits = of_credits.runs(send_credits);
  of_credits.flag("AMOUNT", &credits.amount, "How many credits").required().within(0, limits::max_number);
  of_credits.flag("TO", &credits.to, "The account that gets them: 64 hex digits").required();
  credits.flags.declare(of_credits);
}

}  // namespace client::cli
