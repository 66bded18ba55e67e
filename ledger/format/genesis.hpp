#pragma once

#include <optional>
#include <string>

#include "ledger/format/vocabulary.hpp"
#include "ledger/log/checkpoint.hpp"

namespace ledger {

using Salt = contract::Bytes<16, struct SaltTag>;

/// Entry 0.
struct Genesis {
  VerifierKey key;
  Salt salt;
  contract::Parameters parameters;

  /// With a fresh salt.
  [[nodiscard]] static Genesis generate(VerifierKey key, contract::Parameters parameters);
  [[nodiscard]] static Result<Genesis> parse(std::string_view entry);
  /// The key, even of a genesis that is wrong in other ways.
  [[nodiscard]] static std::optional<VerifierKey> key_in(std::string_view entry);

  [[nodiscard]] std::string text() const;
  /// The ledger's id, until a succession.
  [[nodiscard]] Hash id() const { return contract::sha256({text()}); }
};

}  // namespace ledger
