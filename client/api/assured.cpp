// Checks a node's answers against proofs of its sealed state.

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <thread>

#include "client/api/balance_tracker.hpp"
#include "client/api/sealed_state.hpp"

namespace client {
namespace {

using ledger::StateProof;
using ledger::Subject;
using Status = Assurance::Status;

struct Contradiction : std::runtime_error {
  Contradiction(std::string_view shown, const StateProof& proof)
      : std::runtime_error(fmt::format(
            "it shows {}, but its seal of {} entries proves {}, and its log does not "
            "account for the difference",
            shown, proof.seal.head.size,
            proof.record() ? '"' + *proof.record() + '"' : "that there is no " + proof.about.text)) {}
};

/// Retries after a contradiction, because one URL can lead to several cluster members, and one may be behind.
template <typename Read>
auto with_retries(SealedState& state, const Read& read) {
  constexpr int tries = 3;
  for (int attempt = 1;; ++attempt) {
    try {
      return read();
    } catch (const Contradiction& error) {
      if (attempt == tries)
        throw false_answer(state.session().url(), fmt::format("contradicts itself: {}", error.what()));
      std::this_thread::sleep_for(std::chrono::milliseconds(200 * attempt));
    }
  }
}

/// Whether the entries since the seal can explain the balances that the node showed.
bool is_explained_by_log(Answer& answer, const Account& account, const AssuredAccount& shown) {
  const contract::Holdings now = holdings_of(shown.json);
  const auto entries = answer.entries_since(shown.assurance.support.size);
  if (!entries) return now.nonce >= shown.sealed.nonce && now.games >= shown.sealed.games;
  BalanceTracker tracker(account, shown.sealed, answer.session().parameters());
  return std::ranges::any_of(*entries, [&](const ledger::Entry& entry) {
    return tracker.add(entry.transaction.body) && (now == shown.sealed || tracker.allows(now));
  });
}

AssuredAccount read_account(SealedState& state, const Account& account, std::uint64_t tokens) {
  const std::string path = account_path(account);
  const List unused{path + "/tokens?unused=true", "tokens", tokens};
  Answer answer = state.ask({.reads = {path, unused.page()}, .with_records = true});
  const auto proof = state.prove(answer, Subject::of<records::Accounts>(account));
  AssuredAccount shown{answer.get(path)};
  for (const Json& token : answer.items(unused)) shown.lowest_unused.push_back(number_of(token, "token"));
  if (!proof) {
    shown.assurance.reason = proof.error();
    return shown;
  }

  shown.sealed = proof->holdings();
  shown.assurance = {Status::proved, state.support(proof->seal)};
  const auto require_change = [&](const std::string& what, const StateProof& against) {
    if (shown.assurance.status != Status::newer && !is_explained_by_log(answer, account, shown))
      throw Contradiction(what, against);
    shown.assurance.status = Status::newer;
  };
  if (const contract::Holdings now = holdings_of(shown.json); now != shown.sealed)
    require_change('"' + ledger::record_line<records::Accounts>(account, now) + '"', *proof);
  if (std::ranges::adjacent_find(shown.lowest_unused, std::greater_equal()) != shown.lowest_unused.end())
    throw Contradiction("its tokens out of order", *proof);
  if (shown.lowest_unused.size() != std::min(tokens, shown.sealed.unused_tokens))
    require_change("a list of " + ledger::counted(shown.lowest_unused.size(), "unused token"), *proof);

  SealSupport weakest = shown.assurance.support;
  for (const TokenId token : shown.lowest_unused) {
    const auto of_token = state.prove(answer, Subject::of<records::Tokens>(token));
    if (!of_token) return {shown.json, shown.lowest_unused, {}, {.reason = of_token.error()}};
    if (of_token->record() != ledger::record_line<records::Tokens>(token, {account}))
      require_change(of_token->about.text + " as this account's, and unused", *of_token);
    if (of_token->seal != proof->seal) weakest = weaker_of(weakest, state.support(of_token->seal));
  }
  shown.assurance.support = weakest;
  return shown;
}

/// Adds the tokens that the entries since a seal minted, used or sent. False if there are too many entries.
bool add_changed_tokens(Answer& answer, std::uint64_t sealed_size, std::set<TokenId>& changed) {
  const auto entries = answer.entries_since(sealed_size);
  if (!entries) return false;
  for (const auto& [receipt, transaction] : *entries) {
    for (const Event& event : receipt.events) {
      if (event.kind == Event::Kind::evolved && event.game == GameId::infinite)
        changed.insert(event.generation);
    }
    for (const Call& call : transaction.body.calls) {
      if (const auto* use = std::get_if<contract::GiveLife>(&call)) changed.insert(use->token);
      if (const auto* send = std::get_if<contract::SendToken>(&call)) changed.insert(send->token);
    }
  }
  return true;
}

AssuredTokens read_tokens(SealedState& state, const Account& account, bool only_unused, std::uint64_t count) {
  const List list{fmt::format("{}/tokens?unused={}", account_path(account), only_unused), "tokens", count};
  // An empty list brings no proof, so the account's record gives the seal.
  const Subject owner = Subject::of<records::Accounts>(account);
  Answer answer = state.ask({.reads = {list.page()}, .with_records = true, .record = owner});
  const auto first = state.prove(answer, owner);
  if (!first) return {answer.items(list), {.reason = first.error()}};

  AssuredTokens shown{.assurance = {Status::proved, state.support(first->seal)}};
  ledger::Seal seal = first->seal;
  std::set<TokenId> changed;
  answer.visit(list, [&](const Json& token) {
    shown.tokens.push_back(token);
    const TokenId id = number_of(token, "token");
    const auto proof = state.prove(answer, Subject::of<records::Tokens>(id));
    if (!proof) shown.assurance = {.reason = proof.error()};
    if (shown.assurance.status == Status::unproved) return true;
    if (std::exchange(seal, proof->seal) != proof->seal)
      shown.assurance.support = weaker_of(shown.assurance.support, state.support(seal));
    const std::string line =
        ledger::record_line<records::Tokens>(id, {account, !field_of(token, "used").is_null()});
    if (proof->record() == line) return true;
    if (!changed.contains(id) && add_changed_tokens(answer, seal.head.size, changed) && !changed.contains(id))
      throw Contradiction('"' + line + '"', *proof);
    shown.assurance.status = Status::newer;
    return true;
  });
  return shown;
}

std::optional<ledger::GameSummary> sealed_game(const StateProof& proof) {
  return proof.record() ? std::optional(ledger::parse_record<records::Games>(*proof.record()).value)
                        : std::nullopt;
}

Generation generation_beside(Answer& answer, GameId game, std::optional<std::uint64_t> number,
                             const StateProof& proof) {
  try {
    return generation_in(answer, game, number);
  } catch (const Distrust&) {
    throw;
  } catch (const Refused&) {
    const auto sealed = sealed_game(proof);
    if (!sealed || (number && (*number > sealed->generation || *number < contract::first_generation(game))))
      throw;
    throw Contradiction("no such board", proof);
  }
}

// The board is already verified against the signed log. The seal also proves the rule, and whether the board
// was the newest.
AssuredGeneration assure_board(SealedState& state, const Generation& shown, const StateProof& proof,
                               bool may_be_earlier) {
  const std::optional<ledger::GameSummary> sealed = sealed_game(proof);
  const auto as = [&](Status status) {
    return AssuredGeneration{shown, {status, state.support(proof.seal)}};
  };
  if (!sealed || sealed->rule == shown.rule) {
    if (shown.entry >= proof.seal.head.size) return as(Status::newer);
    if (sealed && sealed->generation == shown.number && sealed->board_hash == contract::hash_of(shown.board))
      return as(Status::proved);
    if (sealed && may_be_earlier && shown.number <= sealed->generation) return as(Status::earlier);
  }
  throw Contradiction(fmt::format("generation {} under {}", shown.number, protocol_spelling(shown.rule)),
                      proof);
}

AssuredGeneration read_generation(SealedState& state, GameId game, std::optional<std::uint64_t> number) {
  Question question = generation_question(game, number);
  question.record = Subject::of<records::Games>(game);
  Answer answer = state.ask(question);
  const auto proof = state.prove(answer, *question.record);
  if (!proof) return {generation_in(answer, game, number), {.reason = proof.error()}};
  const auto sealed = sealed_game(*proof);
  return assure_board(state, generation_beside(answer, game, number, *proof), *proof,
                      number && sealed && *number < sealed->generation);
}

AssuredGeneration read_past_generation(SealedState& state, GameId game, std::uint64_t entry) {
  Question question = past_generation_question(game, entry);
  question.record = Subject::of<records::Games>(game);
  Answer answer = state.ask(question);
  const auto proof = state.prove(answer, *question.record);
  const auto [shown, has_changed_since] = past_generation_in(answer, game, entry);
  if (!proof) return {shown, {.reason = proof.error()}};
  return assure_board(state, shown, *proof, has_changed_since);
}

/// Checks the rows of a list of games against their proofs.
class GameRows {
 public:
  GameRows(SealedState& state, Answer& answer) : state_(state), answer_(answer) {}

  /// Requires the row to be from the answer's current page.
  Assurance assure(const Json& row) {
    const GameId id = contract::creator_game(number_of(row, "game"));
    const auto proved = state_.prove(answer_, Subject::of<records::Games>(id));
    if (!proved) return {.reason = proved.error()};
    const StateProof& proof = *proved;
    const std::optional<ledger::GameSummary> sealed = sealed_game(proof);
    const contract::Game game = game_of(row, state_.session().parameters().dim);
    const ledger::GameSummary shown = ledger::GameSummary::of(game);
    const bool is_consistent = number_of(row, "population") == game.board.population() &&
                               text_of(row, "board_hash") == shown.board_hash.hex();
    if (!is_consistent ||
        (shown != sealed && !is_explained_by_log(id, shown, sealed, proof.seal.head.size))) {
      throw Contradiction(fmt::format("\"{}\" with {}", ledger::record_line<records::Games>(id, shown),
                                      ledger::counted(number_of(row, "population"), "live cell")),
                          proof);
    }
    if (seal_ != proof.seal) support_ = state_.support(seal_.emplace(proof.seal));
    return {shown == sealed ? Status::proved : Status::newer, support_};
  }

 private:
  bool is_explained_by_log(GameId id, const ledger::GameSummary& shown,
                           const std::optional<ledger::GameSummary>& sealed, std::uint64_t size) {
    if (sealed && (sealed->owner != shown.owner || sealed->rule != shown.rule ||
                   sealed->generation >= shown.generation))
      return false;
    if (const std::pair range(size, answer_.log_size()); std::exchange(since_range_, range) != range)
      since_ = answer_.entries_since(size);
    const auto produced_it = [&](const Event& event) {
      return event.game == id && event.generation == shown.generation && event.board_hash == shown.board_hash;
    };
    return !since_ || std::ranges::any_of(*since_, [&](const ledger::Entry& entry) {
      return std::ranges::any_of(entry.receipt.events, produced_it);
    });
  }

  SealedState& state_;
  Answer& answer_;
  /// The entries between a seal and a checkpoint, and the sizes of those two.
  std::optional<std::vector<ledger::Entry>> since_;
  std::pair<std::uint64_t, std::uint64_t> since_range_;
  std::optional<ledger::Seal> seal_;
  SealSupport support_;
};

std::vector<AssuredGame> read_games(SealedState& state, const std::string& path, std::uint64_t count) {
  const List list{path, "games", count};
  Answer answer = state.ask({.reads = {list.page()}, .with_records = true});
  GameRows rows(state, answer);
  std::vector<AssuredGame> games;
  answer.visit(list, [&](const Json& row) {
    games.push_back({row, rows.assure(row)});
    return true;
  });
  return games;
}

}  // namespace

AssuredAccount assured_account(SealedState& state, const Account& account, std::uint64_t tokens) {
  return with_retries(state, [&] { return read_account(state, account, tokens); });
}

AssuredTokens assured_tokens(SealedState& state, const Account& account, bool only_unused,
                             std::uint64_t count) {
  return with_retries(state, [&] { return read_tokens(state, account, only_unused, count); });
}

AssuredGeneration assured_past_generation(SealedState& state, GameId game, std::uint64_t entry) {
  return with_retries(state, [&] { return read_past_generation(state, game, entry); });
}

AssuredGeneration assured_generation(SealedState& state, GameId game, std::optional<std::uint64_t> number) {
  return with_retries(state, [&] { return read_generation(state, game, number); });
}

std::vector<AssuredGame> assured_games(SealedState& state, const std::string& path, std::uint64_t count) {
  return with_retries(state, [&] { return read_games(state, path, count); });
}

}  // namespace client
