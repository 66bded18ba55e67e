#pragma once

// A seal is a checkpoint, together with a signed note of the state root that its entries produce.

#include <fmt/core.h>

#include "ledger/base/text.hpp"
#include "ledger/log/checkpoint.hpp"
#include "ledger/log/policy.hpp"

namespace ledger {

struct Seal {
  Hash ledger_id;
  TreeHead head;
  Hash state_root;
  /// The signed notes, from which the fields above are parsed.
  Note state_note;
  Note checkpoint_note;

  /// Checks that the two notes agree, but does not verify signatures.
  [[nodiscard]] static OrError<Seal> parse(std::string_view text) {
    if (text.size() > limits::seal_bytes) return reject("it is too long");
    Lines lines(text);
    if (lines.take() != heading) return reject("its first line is not {}", heading);
    const auto ledger_id = Hash::parse(lines.take_field("ledger").value_or(""));
    const auto size = parse_number(lines.take_field("size").value_or(""));
    const auto log_root = Hash::parse(lines.take_field("log").value_or(""));
    const auto state_root = Hash::parse(lines.take_field("state").value_or(""));
    if (!ledger_id || !size || *size == 0 || !log_root || !state_root || lines.take() != "")
      return reject("its state note must consist of the lines ledger, size, log and state");

    const std::size_t gap = text.find("\n\n", text.size() - lines.rest().size());
    if (gap == std::string_view::npos) return reject("it has no checkpoint");
    auto state_note = Note::parse(text.substr(0, gap + 1));
    if (!state_note) return reject("its state note cannot be read: " + state_note.error());
    const std::string_view checkpoint = text.substr(gap + 2);
    const auto head = peek_checkpoint(checkpoint);
    if (!head) return reject("its checkpoint cannot be read: " + head.error());
    if (*head != TreeHead{*size, *log_root})
      return reject("its state note and its checkpoint describe different logs");
    return Seal{*ledger_id, *head, *state_root, std::move(*state_note), Note::parse(checkpoint).value()};
  }

  /// Parses a seal, and verifies that the key signed both notes.
  [[nodiscard]] static OrError<Seal> open(std::string_view text, const VerifierKey& key) {
    return parse(text).and_then(
        [&](const Seal& seal) { return seal.check(key).map([&](auto&&) { return seal; }); });
  }

  /// Requires that `key` signed the checkpoint.
  [[nodiscard]] static Seal sign(const Hash& ledger_id, const Checkpoint& checkpoint, const Hash& state_root,
                                 const SigningKey& key) {
    const std::string origin(Lines(checkpoint.note).take().value());
    std::string text = fmt::format("{}\nledger {}\nsize {}\nlog {}\nstate {}\n", heading, ledger_id.hex(),
                                   checkpoint.size, checkpoint.root.hex(), state_root.hex());
    return {ledger_id, checkpoint, state_root, Note::sign(std::move(text), origin, key),
            Note::parse(checkpoint.note).value()};
  }

  [[nodiscard]] std::string text() const { return state_note.bytes() + '\n' + checkpoint_note.bytes(); }
  [[nodiscard]] Checkpoint checkpoint() const { return {head, checkpoint_note.bytes()}; }
  /// Whether the two seals are the same, apart from their signatures.
  [[nodiscard]] bool has_texts_of(const Seal& other) const {
    return state_note.text == other.state_note.text && checkpoint_note.text == other.checkpoint_note.text;
  }

  /// Verifies that the key signed both notes, and that their cosignatures meet the policy.
  [[nodiscard]] OrError<CosignerSummary> check(const VerifierKey& key, const Policy& policy = {}) const {
    if (const auto opened = open_checkpoint(checkpoint_note.bytes(), key); !opened)
      return reject("its checkpoint is refused, because " + opened.error());
    if (const auto signed_by_key = state_note.check(key); !signed_by_key)
      return reject("its state note is refused, because " + signed_by_key.error());
    return policy.check(key, checkpoint_note, &state_note);
  }

  bool operator==(const Seal&) const = default;

 private:
  static constexpr std::string_view heading = "lifeledger/1 state";
};

}  // namespace ledger
