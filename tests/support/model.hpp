#pragma once

// The protocol's contract and nonces, as plainly as they can be written. It shares only types and SHA-256
// with the real thing.

#include <map>
#include <random>

#include "ledger/format/entry.hpp"
#include "tests/support/player.hpp"

namespace support {

/// A value: copy it to try something out. It is also a state for the real contract to read.
struct Model : contract::StateView {
  explicit Model(const contract::Parameters& chosen = {});

  /// All or none. Refusals carry a code and a position, or the expected nonce, but no detail.
  ledger::Result<std::vector<ledger::Event>> run(const ledger::Account& sender,
                                                 const std::vector<ledger::Call>& calls,
                                                 const std::optional<ledger::PublicKey>& signer = {});
  /// Checks the signer, the nonce and the expiry first, and uses the nonce up.
  ledger::Result<std::vector<ledger::Event>> apply(const ledger::Transaction& transaction,
                                                   std::uint64_t time_ms = 0);

  [[nodiscard]] std::uint64_t nonce(const ledger::Account& account) const;
  [[nodiscard]] contract::Parameters parameters() const override { return settings; }
  [[nodiscard]] std::uint64_t credits(const ledger::Account& account) const;
  [[nodiscard]] std::uint64_t creator_game_count() const override { return starts.size(); }

  contract::Parameters settings;
  std::map<ledger::Account, std::uint64_t> nonces;
  std::map<ledger::Account, std::uint64_t> balances;
  std::map<ledger::GameId, contract::Game> games;
  std::map<ledger::TokenId, contract::Token> tokens;
  /// The hash of each Creator game's generation 0.
  std::vector<ledger::Hash> starts;
  std::map<ledger::Account, contract::KeyList> key_lists;
  std::map<ledger::Hash, std::uint64_t> claims;
  /// The index of the next entry.
  std::uint64_t size = 1;

 private:
  void look_up(const AnyLookup& lookup) const override;
  [[nodiscard]] contract::Holdings read(contract::records::Accounts, const ledger::Account& account) const;
  [[nodiscard]] std::optional<contract::Game> read(contract::records::Games, ledger::GameId id) const;
  [[nodiscard]] std::optional<contract::Token> read(contract::records::Tokens, ledger::TokenId id) const;
  [[nodiscard]] std::optional<ledger::GameId> read(contract::records::Starts, const ledger::Hash& hash) const;
  [[nodiscard]] std::optional<contract::KeyList> read(contract::records::Keys,
                                                      const ledger::Account& account) const;
  [[nodiscard]] std::optional<std::uint64_t> read(contract::records::Claims, const ledger::Hash& hash) const;
};

/// Random calls, the same for the same seed. All are well formed, and about a third are refused.
class CallMaker {
 public:
  /// Tokens and credits are sent to the `accounts`. Requires at least one.
  CallMaker(std::uint64_t seed, std::vector<ledger::Account> accounts)
      : random_(seed), accounts_(std::move(accounts)) {}

  [[nodiscard]] std::uint64_t below(std::uint64_t bound) { return random_() % bound; }
  /// One to four calls.
  [[nodiscard]] std::vector<ledger::Call> calls(const Model& model, const ledger::Account& sender);
  /// Calls that the model would accept.
  [[nodiscard]] std::vector<ledger::Call> legal_calls(const Model& model, const ledger::Account& sender);
  /// Random calls, signed by one of the sender's keys. Now and then the signer, the nonce or the expiry is
  /// wrong.
  [[nodiscard]] ledger::SignedTransaction transaction(const Model& model, const Player& sender);

 private:
  ledger::Call call(const Model& model, const ledger::Account& sender);
  ledger::GameId game(const Model& model);
  ledger::TokenId token(const Model& model, const ledger::Account& sender);
  contract::Spawn spawn(int dim);
  contract::Expect expect(const Model& model);
  ledger::PublicKey key(const Model& model, const ledger::Account& sender);
  contract::Grant grant(const Model& model, const ledger::Account& sender);
  ledger::Call claim_or_claimed_spawn(int dim, const ledger::Account& sender);

  std::mt19937_64 random_;
  std::vector<ledger::Account> accounts_;
};

[[nodiscard]] ledger::Hash naive_hash(const life::Board& board);
/// Compares every shift.
[[nodiscard]] life::Board naive_least_shift(const life::Board& board);
/// Requires a salt, and the rows of a board.
[[nodiscard]] ledger::Hash naive_claim(const ledger::Account& sender, const contract::Spawn& spawn);

}  // namespace support
