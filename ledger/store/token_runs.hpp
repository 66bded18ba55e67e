#pragma once

#include <functional>

#include "contract/state.hpp"
#include "ledger/store/sqlite.hpp"

namespace ledger {

/// The table `tokens`. Tokens that one transaction mints have consecutive ids, and share one row: a run. A
/// run is split when one of its tokens is sent or used.
///
/// Indexing each row by owner at once would rewrite a page for each minter in every commit. So a row is
/// marked `settled`, and enters the index, only when its block of ids is full. Readers scan the last,
/// unfilled block.
class TokenRuns {
 public:
  /// Returns the account number under which an owner is stored.
  using Numbering = std::function<std::uint64_t(const Account&)>;

  explicit TokenRuns(Database& database) : database_(database) {}

  /// Throws `DamagedStore` if the row fails its checksum. The caller must detect a missing row.
  [[nodiscard]] std::optional<contract::Token> find(TokenId id) const;
  /// The owner's lowest token ids, beginning at `start`. Checksums are not verified.
  [[nodiscard]] std::vector<TokenId> of(std::uint64_t owner, bool only_unused, TokenId start,
                                        std::uint64_t count) const;

  /// Writes the tokens that one transaction changed. Those from `first_minted` on are new.
  void write(const std::map<TokenId, contract::Token>& changed, TokenId first_minted, const Account& sender,
             const Numbering& number_of);

 private:
  struct Run {
    TokenId first = 0;
    TokenId last = 0;
    contract::Token token;

    [[nodiscard]] std::uint64_t length() const { return last - first + 1; }
    /// The column `revival`: NULL if unused, and otherwise a placeholder that the `Indexer` replaces.
    [[nodiscard]] std::optional<std::uint64_t> revival() const {
      return token.used ? std::optional(0U) : std::nullopt;
    }
    [[nodiscard]] std::uint64_t checksum() const;
  };

  void mint(const Run& run, std::uint64_t owner);
  void change(TokenId id, const contract::Token& token, const Account& sender, const Numbering& number_of);
  void put(const Run& run, std::uint64_t owner, bool settled);

  Database& database_;
};

}  // namespace ledger
