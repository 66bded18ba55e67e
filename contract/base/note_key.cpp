#include "contract/base/note_key.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "contract/base/limits.hpp"
#include "contract/base/text.hpp"

namespace contract {
namespace {

std::string tagged(KeyType type, const PublicKey& key) {
  return std::string(1, static_cast<char>(type)).append(key.raw());
}

}  // namespace

bool is_key_name(std::string_view name) {
  return !name.empty() &&
         std::ranges::all_of(name, [](char c) { return static_cast<std::uint8_t>(c) > ' ' && c != '+'; });
}

bool is_origin(std::string_view name) {
  return !name.empty() && name.size() <= limits::origin_bytes &&
         std::ranges::all_of(name, [](char c) { return c > ' ' && c <= '~' && c != '+'; });
}

template <KeyType Type>
std::optional<NoteKey<Type>> NoteKey<Type>::parse(std::string_view text) {
  const std::string_view name = text.substr(0, text.find('+'));
  const std::size_t key_offset = name.size() + 2 * KeyId::size + 2;
  if (!(Type == KeyType::ed25519 ? is_origin(name) : is_key_name(name)) || text.size() < key_offset)
    return std::nullopt;
  const std::string bytes = from_base64(text.substr(key_offset)).value_or("");
  const auto public_key = PublicKey::from_raw(bytes.empty() ? "" : bytes.substr(1));
  if (!public_key) return std::nullopt;
  // Formatting the key and comparing checks the separators, the id and the type.
  NoteKey key{std::string(name), *public_key};
  return key.text() == text ? std::optional(key) : std::nullopt;
}

template <KeyType Type>
std::string NoteKey<Type>::text() const {
  return fmt::format("{}+{}+{}", name, id().hex(), to_base64(tagged(Type, public_key)));
}

template <KeyType Type>
KeyId NoteKey<Type>::id() const {
  const Hash hash = sha256({name, "\n", tagged(Type, public_key)});
  return *KeyId::from_raw(hash.raw().substr(0, KeyId::size));
}

template struct NoteKey<KeyType::ed25519>;
template struct NoteKey<KeyType::cosignature>;

}  // namespace contract
