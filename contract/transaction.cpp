#include "contract/transaction.hpp"

#include <fmt/core.h>

#include "contract/base/limits.hpp"

namespace contract {
namespace {

constexpr std::string_view transaction_heading = "lifeledger/1 transaction";

std::optional<Call> parse_call(std::string_view line) {
  WordReader words(line);
  std::optional<Call> call = alternative_named<Call>(words.take());
  if (call) for_each_call_field(*call, words);
  return words.is_valid() ? std::move(call) : std::nullopt;
}

tl::unexpected<Refusal> bad_line(std::string_view which) {
  return refuse(Code::malformed, fmt::format("its {} line is missing or does not fit the grammar", which));
}

}  // namespace

std::string to_text(const Transaction& transaction) {
  constexpr std::size_t usual_bytes = 256;
  std::string text;
  text.reserve(usual_bytes);
  append_hex(text.append(transaction_heading).append("\nledger "), transaction.ledger.bytes);
  append_hex(text.append("\nsender "), transaction.sender.bytes);
  text.append("\nnonce ").append(std::to_string(transaction.nonce)).push_back('\n');
  if (transaction.expires_ms)
    text.append("expires ").append(std::to_string(*transaction.expires_ms)).push_back('\n');
  for (const Call& call : transaction.calls) {
    for_each_call_field(call, WordWriter(text.append(name_of(call))));
    text.push_back('\n');
  }
  return text;
}

Result<SignedTransaction> take_transaction(Lines& lines) {
  if (lines.take() != transaction_heading) return bad_line("first");
  const auto ledger = Hash::parse(lines.take_field("ledger").value_or(""));
  if (!ledger) return bad_line("ledger");
  const auto sender = Account::parse(lines.take_field("sender").value_or(""));
  if (!sender) return bad_line("sender");
  const auto nonce = parse_number(lines.take_field("nonce").value_or(""));
  if (!nonce) return bad_line("nonce");

  Transaction body{.ledger = *ledger, .sender = *sender, .nonce = *nonce};
  if (const auto expires = lines.take_field("expires")) {
    body.expires_ms = parse_number(*expires);
    if (!body.expires_ms) return bad_line("expires");
  }
  while (!lines.rest().empty() && !lines.rest().starts_with("signature ")) {
    std::optional<Call> call = parse_call(lines.take().value_or(""));
    if (!call)
      return refuse(Code::malformed, fmt::format("call {} does not fit the grammar", body.calls.size()));
    body.calls.push_back(std::move(*call));
  }
  const auto signature = Signature::parse(lines.take_field("signature").value_or(""));
  if (!signature) return bad_line("signature");
  return SignedTransaction{std::move(body), *signature};
}

Result<Verified> verify(SignedTransaction transaction, const Hash& ledger_id) {
  const Transaction& body = transaction.body;
  if (body.calls.empty() || body.calls.size() > limits::transaction_calls) {
    return refuse(Code::malformed, fmt::format("a transaction has 1 to {} calls, and this has {}",
                                               limits::transaction_calls, body.calls.size()));
  }
  std::string text = to_text(body);
  if (text.size() > limits::transaction_bytes) {
    return refuse(Code::malformed, fmt::format("the signed text is {} bytes, and at most {} are allowed",
                                               text.size(), limits::transaction_bytes));
  }
  if (body.ledger != ledger_id) {
    return refuse(Code::wrong_ledger, "it is signed for another ledger", "this is " + ledger_id.hex());
  }
  if (body.nonce == 0 && !has_prime_order(body.sender)) {
    return refuse(Code::bad_signature, "the sender is not an Ed25519 key of prime order", "make a new key");
  }
  if (!signature_is_valid(body.sender, text, transaction.signature)) {
    return refuse(Code::bad_signature, "the signature is not the sender's",
                  "sign the text whose SHA-256 is " + sha256({text}).hex());
  }
  return Verified(std::move(transaction), std::move(text));
}

}  // namespace contract
