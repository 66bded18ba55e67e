#pragma once

#include <functional>

#include "contract/state.hpp"
#include "ledger/store/sqlite.hpp"

namespace ledger {

/// The table of tokens. Those that one transaction mints are a run of ids and share a row, until one of them
/// is sent or used and splits it.
///
/// An index by owner would rewrite a page for each minter in every commit. So a row joins the index only when
/// its block of ids is full, and a reader scans the one block that is not.
class TokenRuns {
 public:
  /// Rows name an owner by a number.
  using Numbering = std::function<std::uint64_t(const Account&)>;

  explicit TokenRuns(Database& database) : database_(database) {}

  /// Throws `DamagedStore` in place of a wrong token. Whether an absence is right is the caller's to check.
  [[nodiscard]] std::optional<contract::Token> find(TokenId id) const;
  /// The lowest from `start` on. They are not checked.
  [[nodiscard]] std::vector<TokenId> of(std::uint64_t owner, bool only_unused, TokenId start,
                                        std::uint64_t count) const;

  /// What one transaction changed. It has minted those from `first_minted` on.
  void write(const std::map<TokenId, contract::Token>& changed, TokenId first_minted, const Account& sender,
             const Numbering& number_of);

 private:
  struct Run {
    TokenId first = 0;
    TokenId last = 0;
    contract::Token token;

    [[nodiscard]] std::uint64_t length() const { return last - first + 1; }
    /// A token is used if it has any. Which one is for the `Indexer` to say.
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
