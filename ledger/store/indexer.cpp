#include "ledger/store/indexer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <utility>

#include "ledger/store/compact_text.hpp"
#include "ledger/store/schema.hpp"

namespace ledger {
namespace {

bool evolved(const contract::Changes& changes, GameId game) {
  return std::ranges::any_of(changes.effects, [&](const contract::Effect& effect) {
    return effect.event.kind == Event::Kind::evolved && effect.event.game == game;
  });
}

bool has_stored_board(const Event& step) { return step.generation % schema::board_interval == 0; }

/// How many of the leading effects share one row of `generations`. Consecutive steps of one game share a row,
/// up to the first whose board is stored. Any other effect is a run of one.
std::size_t run_length(std::span<const contract::Effect> effects) {
  const auto ends_row = [](const Event& one, const Event& next) {
    return one.kind != Event::Kind::evolved || next.kind != one.kind || next.game != one.game ||
           has_stored_board(one);
  };
  const auto last = std::ranges::adjacent_find(effects, ends_row, &contract::Effect::event);
  return last == effects.end() ? effects.size() : last - effects.begin() + 1;
}

}  // namespace

void Indexer::add_game(GameId id, const life::Board& start, std::uint64_t entry, std::uint64_t found) {
  origins_.push_back({id, entry, found, start.population()});
  database_.run("INSERT INTO generations VALUES (?, ?, NULL, ?, ?, ?, '')", id,
                contract::first_generation(id), entry, start.population(), Blob{contract::pack(start)});
}

void Indexer::add(const Verified& transaction, const contract::Changes& changes, const Author& author) {
  for (std::span rest(changes.effects); !rest.empty();) {
    const std::span run = rest.first(run_length(rest));
    rest = rest.subspan(run.size());
    const contract::Effect& effect = run.front();
    const Event& event = effect.event;
    if (event.kind == Event::Kind::evolved) add_steps(run, author);
    if (event.kind == Event::Kind::revived) add_revival(effect, author);
    if (event.kind == Event::Kind::spawned)
      add_game(event.game, effect.board, author.entry, event.claimed.value_or(author.entry));
  }
  for (const auto& [id, game] : changes.diff.games) {
    database_.append("game_entries", id, author.entry, game.generation);
    if (evolved(changes, id)) add_player(id, author.account);
  }
  for (const auto& [id, more] : std::exchange(counters_, {})) more.add_to(database_, id, author.entry);
  for (const Call& call : transaction.body().calls) {
    const auto* grant = std::get_if<contract::Grant>(&call);
    if (grant != nullptr && grant->role != contract::KeyRole::play)
      database_.run("INSERT OR IGNORE INTO naming_keys VALUES (?, ?)", author.account, grant->key);
  }
  add_accounts(transaction, changes.diff, author);
}

void Indexer::flush() {
  for (const Origin& origin : std::exchange(origins_, {})) {
    database_.run("UPDATE games SET entry = ?, found = ?, start_population = ? WHERE game = ?", origin.entry,
                  origin.found, origin.start_population, origin.game);
  }
}

void Indexer::add_accounts(const Verified& transaction, const contract::Diff& diff, const Author& author) {
  const Account& sender = transaction.body().sender;
  for (const auto& [account, held] : diff.accounts) {
    if (account == sender) {
      database_.append("recent", author.entry, schema::id_prefix(transaction.id()), author.account,
                       transaction.body().nonce, held.credits, held.tokens, held.unused_tokens, held.games);
    } else {
      database_.append("account_entries", state_.find_number(account).value(), author.entry, held.nonce,
                       held.credits, held.tokens, held.unused_tokens, held.games);
    }
  }
  // A transaction changes only the keys and the tokens of its sender.
  for (const auto& [account, keys] : diff.keys) {
    database_.append("key_lists", author.account, author.entry,
                     Blob{compact(record_line<records::Keys>(account, keys))});
  }
  for (const auto& [id, token] : diff.tokens) {
    const bool is_sent = token.owner != sender;
    if (is_sent)
      database_.append("token_transfers", id, author.entry, state_.find_number(token.owner).value());
    if (is_sent || token.used) add_spent_token(id, author);
  }
}

void Indexer::add_spent_token(TokenId id, const Author& author) {
  for (std::uint64_t level = 0, block = id; level < schema::spending_levels;
       ++level, block /= schema::spending_block) {
    database_.run(
        "INSERT OR FAIL INTO spent_tokens VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET entry = ?4",
        author.account, level, block, author.entry);
  }
}

// Writes one row for the run's last generation, with the populations of the others in the column `earlier`.
// It also counts extinctions: steps that take a board from some live cells to none.
void Indexer::add_steps(std::span<const contract::Effect> run, const Author& author) {
  const Event& last = run.back().event;
  std::string earlier;
  std::optional<std::uint64_t> population;
  for (const auto& [event, board, revival] : run) {
    std::optional<std::uint64_t> before = std::exchange(population, board.population());
    if (before) earlier += fmt::format(FMT_COMPILE("{:0{}}"), *before, schema::population_digits);
    if (population != 0U) continue;
    if (!before) {
      before = database_.number("SELECT population FROM generations WHERE game = ? AND generation = ? - 1",
                                event.game, event.generation);
    }
    if (before > 0U) counters_[event.game].extinctions += 1;
  }
  const std::string packed = has_stored_board(last) ? contract::pack(run.back().board) : "";
  database_.append("generations", last.game, last.generation, author.account, author.entry, population,
                   packed.empty() ? std::nullopt : std::optional(Blob{packed}), earlier);
}

void Indexer::add_revival(const contract::Effect& effect, const Author& author) {
  const contract::GiveLife& call = effect.revival;
  const std::uint64_t revival = database_.number("SELECT max(revival) + 1 FROM revivals").value_or(0);
  database_.run("INSERT INTO revivals VALUES (?, ?, ?, ?, ?, ?, ?)", revival, call.token,
                effect.event.generation, call.row, call.col, author.account, author.entry);
  database_.run("UPDATE generations SET population = ?, board = ? WHERE game = ? AND generation = ?",
                effect.board.population(), Blob{contract::pack(effect.board)}, GameId::infinite,
                effect.event.generation);
  counters_[GameId::infinite].lives_given += 1;
  database_.run("UPDATE tokens SET revival = ? WHERE last = ?", revival, call.token);
}

void Indexer::add_player(GameId id, std::uint64_t account) {
  constexpr std::size_t max_cached = 16384;
  if (known_players_.size() == max_cached) known_players_.clear();
  if (known_players_.emplace(id, account).second &&
      database_.run("INSERT OR IGNORE INTO players VALUES (?, ?)", id, account) > 0)
    counters_[id].players += 1;
}

void Indexer::index_recent(std::uint64_t size) {
  if (size % schema::recent_senders == 0) {
    database_.run("INSERT OR FAIL INTO transactions SELECT sender, nonce, entry FROM recent WHERE entry >= ?",
                  size - schema::recent_senders);
    database_.run(
        "INSERT OR FAIL INTO account_entries SELECT sender, entry, nonce + 1, credits, tokens, "
        "unused_tokens, games FROM recent WHERE entry >= ?",
        size - schema::recent_senders);
  }
  if (size % schema::recent_ids == 0) {
    database_.run("INSERT OR FAIL INTO settled_ids SELECT ?, prefix, entry FROM recent ORDER BY prefix",
                  (size - 1) / schema::id_block_entries);
    database_.run("DELETE FROM recent");
  }
}

}  // namespace ledger
