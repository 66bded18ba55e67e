#pragma once

#include <optional>
#include <string>

#include "contract/base/note_key.hpp"
#include "contract/refusal.hpp"
#include "contract/state.hpp"

namespace contract {

using Salt = Bytes<16, struct SaltTag>;

/// Entry 0.
struct Genesis {
  VerifierKey key;
  Salt salt;
  Parameters parameters;

  [[nodiscard]] static Result<Genesis> parse(std::string_view entry);
  /// The key, even of a genesis that is wrong in other ways.
  [[nodiscard]] static std::optional<VerifierKey> key_in(std::string_view entry);

  [[nodiscard]] std::string text() const;
  /// The ledger's id, until a succession.
  [[nodiscard]] Hash id() const { return sha256({text()}); }
};

}  // namespace contract
