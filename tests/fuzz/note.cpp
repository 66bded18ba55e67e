// No change to a signed note makes it vouch for another tree, and a verifier key has one spelling.

#include "ledger/log/checkpoint.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/fuzz/vector_key.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledger;
  static const SigningKey own_key{Seed{}};

  const std::string_view text = text_of(data, size);
  if (const auto key = VerifierKey::parse(text)) invariant(key->text() == text, "the key reads back");

  const auto claimed = peek_checkpoint(text);
  if (const auto opened = open_checkpoint(text, vector_key)) {
    invariant(claimed == signed_head && signed_head == *opened, "only what was signed opens");
  }
  if (!claimed) return 0;
  const std::string origin(text.substr(0, text.find('\n')));
  if (!is_origin(origin)) return 0;
  const auto again =
      open_checkpoint(sign_checkpoint(*claimed, origin, own_key).note, {origin, own_key.public_key()});
  invariant(again && *claimed == *again, "the checkpoint reads back");
  return 0;
}
