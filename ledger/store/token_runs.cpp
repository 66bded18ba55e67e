#include "ledger/store/token_runs.hpp"

#include <fmt/core.h>

#include "ledger/store/checksum.hpp"
#include "ledger/store/schema.hpp"

namespace ledger {
namespace {

bool starts_block(TokenId id) { return id % schema::token_block == 0; }

[[noreturn]] void throw_bad_checksum(TokenId id) {
  throw DamagedStore(fmt::format("token {} fails its checksum", id));
}

}  // namespace

// The checksum covers the owner's key instead of its number, so it also verifies the join with `accounts`.
std::uint64_t TokenRuns::Run::checksum() const {
  return Checksum::of("tokens", first, last, token.owner.raw(), token.used ? "used" : "unused");
}

std::optional<contract::Token> TokenRuns::find(TokenId id) const {
  Query row = database_.query(
      "SELECT last - length + 1, last, key, revival, tokens.checksum FROM tokens "
      "LEFT JOIN accounts ON account = owner WHERE last >= ? ORDER BY last LIMIT 1",
      id);
  if (!row.next() || id < row.number(0) || id > row.number(1)) return std::nullopt;
  const Run run{row.number(0), row.number(1), {.owner = row.fixed<Account>(2), .used = !row.is_null(3)}};
  if (row.number(4) != run.checksum()) throw_bad_checksum(id);
  return run.token;
}

std::vector<TokenId> TokenRuns::of(std::uint64_t owner, bool only_unused, TokenId start,
                                   std::uint64_t count) const {
  constexpr const char* settled_unused =
      "SELECT last, length FROM tokens WHERE owner = ?1 AND last >= ?2 AND settled AND revival IS NULL "
      "ORDER BY last";
  constexpr const char* settled_all =
      "SELECT last, length FROM tokens WHERE owner = ?1 AND last >= ?2 AND settled AND revival IS NULL "
      "UNION ALL "
      "SELECT last, length FROM tokens WHERE owner = ?1 AND last >= ?2 AND settled AND revival IS NOT NULL "
      "ORDER BY last";
  constexpr const char* open_block =
      "SELECT last, length FROM tokens WHERE last >= max(?2, (SELECT max(last) FROM tokens) / ?4 * ?4) "
      "AND owner = ?1 AND (revival IS NULL OR NOT ?3) ORDER BY last";

  std::vector<TokenId> ids;
  const auto take = [&](Query&& runs) {
    while (ids.size() < count && runs.next()) {
      const TokenId last = runs.number(0);
      for (TokenId id = std::max(start, last + 1 - runs.number(1)); id <= last && ids.size() < count; ++id)
        ids.push_back(id);
    }
  };
  take(database_.query(only_unused ? settled_unused : settled_all, owner, start));
  take(database_.query(open_block, owner, start, std::uint64_t{only_unused}, schema::token_block));
  return ids;
}

void TokenRuns::write(const std::map<TokenId, contract::Token>& changed, TokenId first_minted,
                      const Account& sender, const Numbering& number_of) {
  std::optional<Run> run;
  for (const auto& [id, token] : changed) {
    if (id < first_minted) {
      change(id, token, sender, number_of);
    } else if (run && run->token == token && token == contract::Token{sender} && !starts_block(id)) {
      run->last = id;
    } else {
      if (run) mint(*run, number_of(run->token.owner));
      run = {id, id, token};
    }
  }
  if (run) mint(*run, number_of(run->token.owner));
}

void TokenRuns::mint(const Run& run, std::uint64_t owner) {
  if (starts_block(run.first))
    database_.run("UPDATE OR FAIL tokens SET settled = 1 WHERE last >= ?", run.first - schema::token_block);
  database_.append("tokens", run.last, run.length(), owner, run.revival(), std::uint64_t{false},
                   run.checksum());
}

// Only a token's owner can change it, so the other tokens in its run belong to the sender and are unused.
void TokenRuns::change(TokenId id, const contract::Token& token, const Account& sender,
                       const Numbering& number_of) {
  Run run{.token = {sender}};
  bool settled = false;
  {
    Query row = database_.query(
        "SELECT last - length + 1, last, settled, checksum FROM tokens WHERE last >= ? ORDER BY last LIMIT 1",
        id);
    if (!row.next()) throw_bad_checksum(id);
    run.first = row.number(0);
    run.last = row.number(1);
    settled = row.number(2) != 0;
    if (run.first != run.last && row.number(3) != run.checksum()) throw_bad_checksum(id);
  }
  if (run.first < id) put({run.first, id - 1, run.token}, number_of(sender), settled);
  if (run.last > id) put({id + 1, run.last, run.token}, number_of(sender), settled);
  put({id, id, token}, number_of(token.owner), settled);
}

void TokenRuns::put(const Run& run, std::uint64_t owner, bool settled) {
  database_.run(
      "INSERT OR FAIL INTO tokens VALUES (?1, ?2, ?3, ?4, ?5, ?6) "
      "ON CONFLICT (last) DO UPDATE SET length = ?2, owner = ?3, revival = coalesce(revival, ?4), "
      "checksum = ?6",
      run.last, run.length(), owner, run.revival(), std::uint64_t{settled}, run.checksum());
}

}  // namespace ledger
