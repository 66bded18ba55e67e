#include "ledger/log/checkpoint.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ledger/base/text.hpp"

namespace ledger {
namespace {

constexpr std::string_view ed25519_tag = "\x01";
constexpr std::string_view em_dash = "\xe2\x80\x94";

using KeyId = contract::Bytes<4, struct KeyIdTag>;

KeyId id_of(const VerifierKey& key) {
  const Hash hash = contract::sha256({key.name, "\n", ed25519_tag, key.public_key.raw()});
  return *KeyId::from_raw(hash.raw().substr(0, KeyId::size));
}

struct NoteSignature {
  std::string_view name;
  KeyId id;
  std::string bytes;
};

struct Note {
  std::string_view text;
  std::string_view origin;
  TreeHead head;
  std::vector<NoteSignature> signatures;
};

std::optional<NoteSignature> parse_signature(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  if (words.size() != 3 || words[0] != em_dash) return std::nullopt;
  if (words[1].empty() || words[1].find('+') != std::string_view::npos) return std::nullopt;
  const auto bytes = from_base64(words[2]);
  if (!bytes || bytes->size() <= KeyId::size) return std::nullopt;
  return NoteSignature{words[1], *KeyId::from_raw(bytes->substr(0, KeyId::size)), bytes->substr(KeyId::size)};
}

tl::expected<Note, std::string> parse_note(std::string_view bytes) {
  using tl::make_unexpected;
  if (bytes.size() > limits::note_bytes) return make_unexpected("it is too long");
  if (std::ranges::any_of(bytes, [](char c) { return static_cast<std::uint8_t>(c) < ' ' && c != '\n'; })) {
    return make_unexpected("it holds a control character");
  }
  const std::size_t gap = bytes.rfind("\n\n");
  if (gap == std::string_view::npos) return make_unexpected("it is not a signed note");

  Note note{.text = bytes.substr(0, gap + 1)};
  Lines text(note.text);
  note.origin = text.take().value_or("");
  const auto size = parse_number(text.take().value_or(""));
  if (!size) return make_unexpected("its second line is not a size");
  const auto root = Hash::from_raw(from_base64(text.take().value_or("")).value_or(""));
  if (!root) return make_unexpected("its third line is not a root hash");
  if (note.origin.empty() || note.text.find("\n\n") != std::string_view::npos) {
    return make_unexpected("its text has an empty line");
  }
  note.head = {*size, *root};

  for (Lines lines(bytes.substr(gap + 2)); !lines.rest().empty();) {
    auto signature = parse_signature(lines.take().value_or(""));
    if (!signature) return make_unexpected("a signature line is malformed");
    if (note.signatures.size() == limits::note_signatures)
      return make_unexpected("it has too many signatures");
    note.signatures.push_back(std::move(*signature));
  }
  return note;
}

}  // namespace

bool is_origin(std::string_view name) {
  return !name.empty() && name.size() <= limits::origin_bytes &&
         std::ranges::all_of(name, [](char c) { return c > ' ' && c <= '~' && c != '+'; });
}

std::optional<VerifierKey> VerifierKey::parse(std::string_view text) {
  const std::string_view name = text.substr(0, text.find('+'));
  const std::size_t key_offset = name.size() + 2 * KeyId::size + 2;
  if (!is_origin(name) || text.size() < key_offset) return std::nullopt;
  const std::string tagged = from_base64(text.substr(key_offset)).value_or("");
  const auto public_key = PublicKey::from_raw(tagged.empty() ? "" : tagged.substr(1));
  if (!public_key) return std::nullopt;
  // Spelling it again checks the separators, the id and the tag.
  VerifierKey key{std::string(name), *public_key};
  return key.text() == text ? std::optional(key) : std::nullopt;
}

std::string VerifierKey::text() const {
  return fmt::format("{}+{}+{}", name, id_of(*this).hex(),
                     to_base64(std::string(ed25519_tag).append(public_key.raw())));
}

Checkpoint sign_checkpoint(const TreeHead& head, const std::string& origin, const SigningKey& key) {
  const std::string text = fmt::format("{}\n{}\n{}\n", origin, head.size, to_base64(head.root.raw()));
  const std::string signature =
      std::string(id_of({origin, key.public_key()}).raw()).append(key.sign(text).raw());
  return {head, fmt::format("{}\n{} {} {}\n", text, em_dash, origin, to_base64(signature))};
}

tl::expected<Checkpoint, std::string> open_checkpoint(std::string_view note, const VerifierKey& key) {
  const auto parsed = parse_note(note);
  if (!parsed) return tl::make_unexpected(parsed.error());

  const KeyId id = id_of(key);
  bool signed_by_key = false;
  for (const NoteSignature& line : parsed->signatures) {
    if (line.name != key.name || line.id != id) continue;
    const auto signature = Signature::from_raw(line.bytes);
    if (!signature || !signature_is_valid(key.public_key, parsed->text, *signature)) {
      return tl::make_unexpected("its signature is not valid");
    }
    signed_by_key = true;
  }
  if (!signed_by_key) return tl::make_unexpected("it is not signed by " + key.text());
  if (parsed->origin != key.name) return tl::make_unexpected("its origin is not " + key.name);
  return Checkpoint{parsed->head, std::string(note)};
}

tl::expected<TreeHead, std::string> peek_checkpoint(std::string_view note) {
  return parse_note(note).map([](const Note& parsed) { return parsed.head; });
}

}  // namespace ledger
