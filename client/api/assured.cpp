// Checks a node's answers against proofs of its sealed state.

#include <fmt/core.h>

#include <algorithm>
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
        throw false_answer(state.session().http().url(), fmt::format("contradicts itself: {}", error.what()));
      std::this_thread::sleep_for(std::chrono::milliseconds(200 * attempt));
    }
  }
}

/// Whether the entries since the seal can explain the balances that the node showed.
bool is_explained_by_log(SealedState& state, const Account& account, const AssuredAccount& shown) {
  const contract::Holdings now = holdings_of(shown.json);
  const auto entries = state.entries_since(shown.assurance.support.size);
  if (!entries) return now.nonce >= shown.sealed.nonce && now.games >= shown.sealed.games;
  BalanceTracker tracker(account, shown.sealed, state.session().parameters());
  return std::ranges::any_of(*entries, [&](const ledger::Entry& entry) {
    return tracker.add(entry.transaction.body) && (now == shown.sealed || tracker.allows(now));
  });
}

AssuredAccount read_account(SealedState& state, const Account& account, std::uint64_t tokens) {
  // Fetch the proof first, so that the other answers are at least as new.
  const auto proof = state.prove(Subject::of<records::Accounts>(account));
  const std::string path = "/v1/accounts/" + account.hex();
  AssuredAccount shown{state.session().get(path)};
  std::vector<Subject> subjects;
  for (const Json& token : state.session().list(path + "/tokens?unused=true", "tokens", tokens))
    subjects.push_back(
        Subject::of<records::Tokens>(shown.lowest_unused.emplace_back(number_of(token, "token"))));
  const auto token_proofs =
      proof.and_then([&](const StateProof& /*account's*/) { return state.prove_all(subjects); });
  if (!token_proofs) {
    shown.assurance.reason = token_proofs.error();
    return shown;
  }

  shown.sealed = proof->holdings();
  shown.assurance = {Status::proved, state.support(proof->seal)};
  const auto require_change = [&](const std::string& what, const StateProof& against) {
    if (shown.assurance.status != Status::newer && !is_explained_by_log(state, account, shown))
      throw Contradiction(what, against);
    shown.assurance.status = Status::newer;
  };
  if (const contract::Holdings now = holdings_of(shown.json); now != shown.sealed)
    require_change('"' + ledger::record_line<records::Accounts>(account, now) + '"', *proof);
  if (std::ranges::adjacent_find(shown.lowest_unused, std::greater_equal()) != shown.lowest_unused.end())
    throw Contradiction("its tokens out of order", *proof);
  if (subjects.size() != std::min(tokens, shown.sealed.unused_tokens))
    require_change("a list of " + ledger::counted(subjects.size(), "unused token"), *proof);

  SealSupport weakest = shown.assurance.support;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const StateProof& of_token = (*token_proofs)[i];
    if (of_token.record() != ledger::record_line<records::Tokens>(shown.lowest_unused[i], {account}))
      require_change(subjects[i].text + " as this account's, and unused", of_token);
    if (of_token.seal != proof->seal) weakest = weaker_of(weakest, state.support(of_token.seal));
  }
  shown.assurance.support = weakest;
  return shown;
}

std::optional<ledger::GameSummary> sealed_game(const StateProof& proof) {
  return proof.record() ? std::optional(ledger::parse_record<records::Games>(*proof.record()).value)
                        : std::nullopt;
}

Generation ask_for_generation(SealedState& state, GameId game, std::optional<std::uint64_t> number,
                              const StateProof& proof) {
  try {
    return state.session().generation(game, number);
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
AssuredGeneration read_generation(SealedState& state, GameId game, std::optional<std::uint64_t> number) {
  const auto proof = state.prove(Subject::of<records::Games>(game));
  if (!proof) return {state.session().generation(game, number), {.reason = proof.error()}};
  const Generation shown = ask_for_generation(state, game, number, *proof);

  const std::optional<ledger::GameSummary> sealed = sealed_game(*proof);
  const auto as = [&](Status status) {
    return AssuredGeneration{shown, {status, state.support(proof->seal)}};
  };
  if (!sealed || sealed->rule == shown.rule) {
    if (shown.entry >= proof->seal.head.size) return as(Status::newer);
    if (sealed && sealed->generation == shown.number && sealed->board_hash == contract::hash_of(shown.board))
      return as(Status::proved);
    if (sealed && number && shown.number < sealed->generation) return as(Status::earlier);
  }
  throw Contradiction(fmt::format("generation {} under {}", shown.number, protocol_spelling(shown.rule)),
                      *proof);
}

/// Checks the rows of a list of games against their proofs, which were fetched after the list.
class GameRows {
 public:
  GameRows(SealedState& state, std::uint64_t size_before) : state_(state), size_before_(size_before) {}

  Assurance assure(Json& row, const StateProof& proof) {
    const std::optional<ledger::GameSummary> sealed = sealed_game(proof);
    if (sealed && number_of(row, "generation") < sealed->generation && proof.seal.head.size > size_before_) {
      row = state_.session().get(fmt::format("/v1/games/{}", number_of(row, "game")));
      since_.clear();
    }
    const GameId id = contract::creator_game(number_of(row, "game"));
    const contract::Game game = game_of(row, state_.session().parameters().dim);
    const ledger::GameSummary shown = ledger::GameSummary::of(game);
    const bool is_consistent = Subject::of<records::Games>(id) == proof.about &&
                               number_of(row, "population") == game.board.population() &&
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
    if (!since_.contains(size)) since_[size] = state_.entries_since(size);
    const auto produced_it = [&](const Event& event) {
      return event.game == id && event.generation == shown.generation && event.board_hash == shown.board_hash;
    };
    const auto& entries = since_[size];
    return !entries || std::ranges::any_of(*entries, [&](const ledger::Entry& entry) {
      return std::ranges::any_of(entry.receipt.events, produced_it);
    });
  }

  SealedState& state_;
  std::uint64_t size_before_;
  /// The entries since each seal, keyed by the seal's size.
  std::map<std::uint64_t, std::optional<std::vector<ledger::Entry>>> since_;
  std::optional<ledger::Seal> seal_;
  SealSupport support_;
};

std::vector<AssuredGame> read_games(SealedState& state, const std::string& path, std::uint64_t count) {
  constexpr std::size_t proofs_at_once = 1000;
  GameRows rows(state, state.session().log().checkpoint().size);
  std::vector<AssuredGame> games;
  for (Json& row : state.session().list(path, "games", count)) games.push_back({std::move(row)});

  for (std::span rest(games); !rest.empty(); rest = rest.subspan(std::min(rest.size(), proofs_at_once))) {
    std::vector<Subject> subjects;
    for (const AssuredGame& game : rest.first(std::min(rest.size(), proofs_at_once)))
      subjects.push_back(Subject::of<records::Games>(contract::creator_game(number_of(game.json, "game"))));
    const auto proofs = state.prove_all(subjects);
    for (std::size_t i = 0; i < subjects.size(); ++i)
      rest[i].assurance =
          proofs ? rows.assure(rest[i].json, (*proofs)[i]) : Assurance{.reason = proofs.error()};
  }
  return games;
}

}  // namespace

AssuredAccount assured_account(SealedState& state, const Account& account, std::uint64_t tokens) {
  return with_retries(state, [&] { return read_account(state, account, tokens); });
}

AssuredGeneration assured_generation(SealedState& state, GameId game, std::optional<std::uint64_t> number) {
  return with_retries(state, [&] { return read_generation(state, game, number); });
}

std::vector<AssuredGame> assured_games(SealedState& state, const std::string& path, std::uint64_t count) {
  return with_retries(state, [&] { return read_games(state, path, count); });
}

}  // namespace client
