// A key file is refused without being quoted, or holds a key that can be saved and used. Its account
// line and its backup words read back.

#include "client/api/words.hpp"
#include "ledger/base/keys.hpp"
#include "ledger/base/text.hpp"
#include "tests/fuzz/target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ledger;
  const std::string_view text = text_of(data, size);
  if (const auto bytes = from_base64(text)) invariant(to_base64(*bytes) == text, "base64 has one spelling");

  if (const auto account = client::account_line_in(text); account && *account) {
    invariant(client::account_line_in("account " + (*account)->hex()) == account, "the account reads back");
  }
  if (const auto wallet = client::wallet_from_words(text)) {
    invariant(
        client::wallet_from_words(client::words_of(wallet->key)).value().key.seed() == wallet->key.seed(),
        "the words read back");
  }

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
