#include "ledger/state/seal.hpp"

#include <fmt/core.h>

#include "ledger/base/text.hpp"

namespace ledger {
namespace {

constexpr std::string_view state_heading = "lifeledger/1 state";

}  // namespace

tl::expected<Seal, std::string> Seal::parse(std::string_view text) {
  using tl::make_unexpected;
  if (text.size() > limits::seal_bytes) return make_unexpected("it is too long");
  Lines lines(text);
  if (lines.take() != state_heading)
    return make_unexpected(fmt::format("its first line is not {}", state_heading));
  const auto ledger_id = Hash::parse(lines.take_field("ledger").value_or(""));
  const auto size = parse_number(lines.take_field("size").value_or(""));
  const auto log_root = Hash::parse(lines.take_field("log").value_or(""));
  const auto state_root = Hash::parse(lines.take_field("state").value_or(""));
  if (!ledger_id || !size || *size == 0 || !log_root || !state_root || lines.take() != "")
    return make_unexpected("its state note must consist of the lines ledger, size, log and state");

  const std::size_t gap = text.find("\n\n", text.size() - lines.rest().size());
  if (gap == std::string_view::npos) return make_unexpected("it has no checkpoint");
  auto state_note = Note::parse(text.substr(0, gap + 1));
  if (!state_note) return make_unexpected("its state note cannot be read: " + state_note.error());
  const std::string_view checkpoint = text.substr(gap + 2);
  const auto head = peek_checkpoint(checkpoint);
  if (!head) return make_unexpected("its checkpoint cannot be read: " + head.error());
  if (*head != TreeHead{*size, *log_root})
    return make_unexpected("its state note and its checkpoint describe different logs");
  return Seal{*ledger_id, *head, *state_root, std::move(*state_note), Note::parse(checkpoint).value()};
}

tl::expected<Seal, std::string> Seal::open(std::string_view text, const VerifierKey& key) {
  return parse(text).and_then(
      [&](const Seal& seal) { return seal.check(key).map([&](auto&&) { return seal; }); });
}

Seal Seal::sign(const Hash& ledger_id, const Checkpoint& checkpoint, const Hash& state_root,
                const SigningKey& key) {
  const std::string origin(Lines(checkpoint.note).take().value());
  std::string text = fmt::format("{}\nledger {}\nsize {}\nlog {}\nstate {}\n", state_heading, ledger_id.hex(),
                                 checkpoint.size, checkpoint.root.hex(), state_root.hex());
  return {ledger_id, checkpoint, state_root, Note::sign(std::move(text), origin, key),
          Note::parse(checkpoint.note).value()};
}

tl::expected<CosignerSummary, std::string> Seal::check(const VerifierKey& key, const Policy& policy) const {
  if (const auto opened = open_checkpoint(checkpoint_note.bytes(), key); !opened)
    return tl::make_unexpected("its checkpoint is refused, because " + opened.error());
  if (const auto signed_by_key = state_note.check(key); !signed_by_key)
    return tl::make_unexpected("its state note is refused, because " + signed_by_key.error());
  return policy.check(key, checkpoint_note, &state_note);
}

}  // namespace ledger
