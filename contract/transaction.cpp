#include "contract/transaction.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "contract/base/limits.hpp"

namespace contract {
namespace {

bool is_claimed_spawn(const Call& call) {
  const auto* spawn = std::get_if<Spawn>(&call);
  return spawn != nullptr && spawn->salt;
}

std::string_view heading_of(const Transaction& transaction) {
  const auto is_new = [](const Call& call) {
    return std::holds_alternative<Grant>(call) || std::holds_alternative<Revoke>(call) ||
           std::holds_alternative<Claim>(call) || is_claimed_spawn(call);
  };
  return transaction.signer || std::ranges::any_of(transaction.calls, is_new) ? version_2_heading
                                                                              : version_1_heading;
}

std::optional<Call> parse_call(std::string_view line) {
  WordReader words(line);
  const std::string_view name = words.take();
  std::optional<Call> call =
      name == Spawn::claimed_name ? Spawn{.salt = Salt()} : alternative_named<Call>(name);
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
  transaction.ledger.append_hex_to(text.append(heading_of(transaction)).append("\nledger "));
  transaction.sender.append_hex_to(text.append("\nsender "));
  if (transaction.signer) transaction.signer->append_hex_to(text.append("\nsigner "));
  text.append("\nnonce ").append(std::to_string(transaction.nonce)).push_back('\n');
  if (transaction.expires_ms)
    text.append("expires ").append(std::to_string(*transaction.expires_ms)).push_back('\n');
  for (const Call& call : transaction.calls) {
    for_each_call_field(
        call, WordWriter(text.append(is_claimed_spawn(call) ? Spawn::claimed_name : name_of(call))));
    text.push_back('\n');
  }
  return text;
}

Result<SignedTransaction> take_transaction(Lines& lines) {
  const std::optional<std::string_view> heading = lines.take();
  if (heading != version_1_heading && heading != version_2_heading) return bad_line("first");
  const auto ledger = Hash::parse(lines.take_field("ledger").value_or(""));
  if (!ledger) return bad_line("ledger");
  const auto sender = Account::parse(lines.take_field("sender").value_or(""));
  if (!sender) return bad_line("sender");
  Transaction body{.ledger = *ledger, .sender = *sender};
  if (const auto signer = lines.take_field("signer")) {
    body.signer = PublicKey::parse(*signer);
    if (!body.signer) return bad_line("signer");
  }
  const auto nonce = parse_number(lines.take_field("nonce").value_or(""));
  if (!nonce) return bad_line("nonce");
  body.nonce = *nonce;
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
  if (heading != heading_of(body))
    return refuse(Code::malformed, fmt::format("its first line must be \"{}\"", heading_of(body)));
  return SignedTransaction{std::move(body), *signature};
}

Result<void> check_form(const Transaction& transaction) {
  const std::vector<Call>& calls = transaction.calls;
  if (calls.empty() || calls.size() > limits::transaction_calls) {
    return refuse(Code::malformed, fmt::format("a transaction has 1 to {} calls, and this has {}",
                                               limits::transaction_calls, calls.size()));
  }
  if (transaction.signer == transaction.sender)
    return refuse(Code::malformed, "the signer is the sender", "leave the signer out");
  for (std::size_t position = 0; position < calls.size(); ++position) {
    const auto* grant = std::get_if<Grant>(&calls[position]);
    if (grant != nullptr && grant->role == KeyRole::owner && grant->until)
      return refuse(Code::malformed, fmt::format("call {}: an owner key cannot have an until", position));
  }
  return {};
}

Result<Verified> verify(SignedTransaction transaction, const Hash& ledger_id) {
  const Transaction& body = transaction.body;
  if (const Result<void> form = check_form(body); !form) return refuse(form.error());
  std::string text = to_text(body);
  if (text.size() > limits::transaction_bytes) {
    return refuse(Code::malformed, fmt::format("the signed text is {} bytes, and at most {} are allowed",
                                               text.size(), limits::transaction_bytes));
  }
  if (body.ledger != ledger_id) {
    return refuse(Code::wrong_ledger, "it is signed for another ledger", "this is " + ledger_id.hex());
  }
  const char* const who = body.signer ? "signer" : "sender";
  if (body.nonce == 0 && !has_prime_order(body.signing_key())) {
    return refuse(Code::bad_signature, fmt::format("the {} is not an Ed25519 key of prime order", who),
                  "make a new key");
  }
  if (!signature_is_valid(body.signing_key(), text, transaction.signature)) {
    return refuse(Code::bad_signature, fmt::format("the signature is not the {}'s", who),
                  "sign the text whose SHA-256 is " + sha256({text}).hex());
  }
  return Verified(std::move(transaction), std::move(text));
}

}  // namespace contract
