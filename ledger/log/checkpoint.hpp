#pragma once

// Checkpoints, as C2SP signed notes.

#include <optional>
#include <string>
#include <string_view>

#include "ledger/base/keys.hpp"
#include "ledger/log/merkle.hpp"

namespace ledger {

/// 1 to 255 printable ASCII characters, without a space or a `+`.
[[nodiscard]] bool is_origin(std::string_view name);

struct VerifierKey {
  /// The log's origin.
  std::string name;
  PublicKey public_key;

  [[nodiscard]] static std::optional<VerifierKey> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  bool operator==(const VerifierKey&) const = default;
};

/// A tree head, and the note that vouches for it.
struct Checkpoint : TreeHead {
  std::string note;
};

[[nodiscard]] Checkpoint sign_checkpoint(const TreeHead& head, const std::string& origin,
                                         const SigningKey& key);

/// Accepts a checkpoint of the key's origin that the key signed. The error says why not.
[[nodiscard]] tl::expected<Checkpoint, std::string> open_checkpoint(std::string_view note,
                                                                    const VerifierKey& key);

/// What a note says, whoever signed it.
[[nodiscard]] tl::expected<TreeHead, std::string> peek_checkpoint(std::string_view note);

}  // namespace ledger
