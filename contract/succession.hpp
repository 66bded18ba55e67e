#pragma once

#include <string>

#include "contract/base/note_key.hpp"
#include "contract/base/tree_head.hpp"
#include "contract/refusal.hpp"

namespace contract {

/// The entry by which anyone carries a world on under a new key. It changes no state.
struct Succession {
  /// The ledger's id until now.
  Hash follows;
  /// The entries before this one.
  TreeHead after;
  VerifierKey key;

  /// Whether the entry sets out to be one, however the rest of it reads.
  [[nodiscard]] static bool has_heading(std::string_view entry);
  /// Refuses with `bad_succession`, also if the entry gives another index as its own.
  [[nodiscard]] static Result<Succession> parse(std::uint64_t index, std::string_view entry);
  [[nodiscard]] static Result<Succession> parse(std::string_view entry);

  [[nodiscard]] std::uint64_t index() const { return after.size; }
  [[nodiscard]] std::string text() const;
  /// The ledger's id from here on.
  [[nodiscard]] Hash id() const { return sha256({text()}); }
};

}  // namespace contract
