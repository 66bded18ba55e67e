#include "ledger/log/checkpoint.hpp"

#include <fmt/core.h>

#include "ledger/base/text.hpp"

namespace ledger {
namespace {

tl::expected<TreeHead, std::string> parse_head(const Note& note) {
  using tl::make_unexpected;
  Lines text(note.text);
  const std::string_view origin = text.take().value_or("");
  const auto size = parse_number(text.take().value_or(""));
  if (!size) return make_unexpected("its second line is not a size");
  const auto root = Hash::from_raw(from_base64(text.take().value_or("")).value_or(""));
  if (!root) return make_unexpected("its third line is not a root hash");
  if (origin.empty() || note.text.find("\n\n") != std::string::npos)
    return make_unexpected("its text has an empty line");
  return TreeHead{*size, *root};
}

}  // namespace

Checkpoint sign_checkpoint(const TreeHead& head, const std::string& origin, const SigningKey& key) {
  std::string text = fmt::format("{}\n{}\n{}\n", origin, head.size, to_base64(head.root.raw()));
  return {head, Note::sign(std::move(text), origin, key).bytes()};
}

tl::expected<Checkpoint, std::string> open_checkpoint(std::string_view note, const VerifierKey& key) {
  const auto parsed = Note::parse(note);
  const auto head = parsed.and_then(parse_head);
  if (!head) return tl::make_unexpected(head.error());
  if (const auto signed_by_key = parsed->check(key); !signed_by_key)
    return tl::make_unexpected(signed_by_key.error());
  if (Lines(note).take() != key.name) return tl::make_unexpected("its origin is not " + key.name);
  return Checkpoint{*head, std::string(note)};
}

tl::expected<TreeHead, std::string> peek_checkpoint(std::string_view note) {
  return Note::parse(note).and_then(parse_head);
}

}  // namespace ledger
