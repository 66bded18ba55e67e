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

  void send(Mover& mover, std::span<const Call> calls) const {
    if (!mover.offline()) check.warn_of_mistakes(mover.session(), calls, !move.dry_run && !move.node.json);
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
  options.flags.send(mover, std::vector<Call>{contract::SendCredits{options.amount, to}});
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

/// Several transactions are not atomic, so look for a mistake before sending the first.
void require_owned(Mover& mover, const std::vector<TokenId>& tokens) {
  auto next = tokens.begin();
  const auto keep_reading = [&](const Json& owned) {
    if (number_of(owned, "token") == *next) ++next;
    return next != tokens.end() && number_of(owned, "token") < *next;
  };
  mover.session().visit_list("/v1/accounts/" + mover.account().hex() + "/tokens", "tokens",
                             limits::max_number, keep_reading, tokens.front());
  if (next != tokens.end())
    throw Refused("nothing was sent: token {} is not yours\nSee your tokens with: lifeledger account", *next);
}

void send_token(const SendTokenOptions& options) {
  std::vector<TokenId> tokens = tokens_named(std::span(options.words).first(options.words.size() - 1));
  if (tokens.empty() == !options.count)
    throw BadInput("give either the tokens or --count, and then the account that gets them");
  const Account to = account_flag(options.words.back());
  options.flags.check.require_usable(to);

  Mover mover(options.flags.move);
  if (options.count) {
    if (mover.offline()) throw BadInput("with no node to ask, name the tokens in place of --count");
    tokens = mover.unused_tokens(*options.count);
  } else if (tokens.size() > limits::transaction_calls && !mover.offline()) {
    require_owned(mover, tokens);
  }
  std::vector<Call> calls;
  calls.reserve(tokens.size());
  for (const TokenId token : tokens) calls.emplace_back(contract::SendToken{token, to});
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
