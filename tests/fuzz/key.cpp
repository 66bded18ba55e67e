// A key file is refused without being quoted, or holds a key that can be saved and used.

#include "ledger/base/keys.hpp"
#include "ledger/base/text.hpp"
#include "tests/fuzz/target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledger;
  const std::string_view text = text_of(data, size);
  if (const auto bytes = from_base64(text)) invariant(to_base64(*bytes) == text, "base64 has one spelling");

  const auto key = SigningKey::from_pem(text);
  if (!key) {
    for (const std::string_view line : split(text, '\n')) {
      invariant(line.size() < 16 || !from_base64(line) || key.error().find(line) == std::string::npos,
                "an error holds no secret");
    }
    return 0;
  }
  invariant(SigningKey::from_pem(key->to_pem()).value().public_key() == key->public_key(),
            "the key reads back");
  invariant(signature_is_valid(key->public_key(), text, key->sign(text)), "the key signs");
  return 0;
}
