#include "contract/transaction.hpp"

#include <fmt/core.h>

#include <span>

#include "contract/base/limits.hpp"

namespace contract {
namespace {

constexpr std::string_view transaction_heading = "lifeledger/1 transaction";

struct CallText {
  std::string operator()(const Evolve& call) const { return "evolve " + to_string(call.game); }
  std::string operator()(const GiveLife& call) const {
    return fmt::format("give_life {} {} {}", call.token, call.row, call.col);
  }
  std::string operator()(const Spawn& call) const {
    std::string text = "spawn " + protocol_spelling(call.rule);
    for (const Row& row : call.rows) text.append(" ").append(to_string(row));
    return text;
  }
  std::string operator()(const Expect& call) const {
    const std::string text = fmt::format("expect {} {}", to_string(call.game), call.generation);
    return call.board_hash ? text + ' ' + call.board_hash->hex() : text;
  }
  std::string operator()(const SendToken& call) const {
    return fmt::format("send_token {} {}", call.token, call.to.hex());
  }
  std::string operator()(const SendCredits& call) const {
    return fmt::format("send_credits {} {}", call.amount, call.to.hex());
  }
};

/// The call made of these fields, if each of them parsed.
template <typename Kind, typename... Fields>
std::optional<Call> call_of(const std::optional<Fields>&... fields) {
  if (!(fields && ...)) return std::nullopt;
  return Kind{*fields...};
}

std::optional<std::vector<Row>> parse_rows(std::span<const std::string_view> words) {
  std::vector<Row> rows;
  for (const std::string_view word : words) {
    const auto row = parse_row(word);
    if (!row) return std::nullopt;
    rows.push_back(*row);
  }
  return rows;
}

std::optional<Call> parse_call(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  const auto is = [&](std::string_view name, std::size_t fields) {
    return words[0] == name && words.size() == fields + 1;
  };
  const auto number = [&](std::size_t field) { return parse_number(words[field]); };

  if (is("evolve", 1)) return call_of<Evolve>(parse_game(words[1]));
  if (is("give_life", 3)) return call_of<GiveLife>(number(1), number(2), number(3));
  if (is("expect", 2)) return call_of<Expect>(parse_game(words[1]), number(2));
  if (const auto hash = is("expect", 3) ? Hash::parse(words[3]) : std::nullopt) {
    return call_of<Expect>(parse_game(words[1]), number(2), std::make_optional(hash));
  }
  if (is("send_token", 2)) return call_of<SendToken>(number(1), Account::parse(words[2]));
  if (is("send_credits", 2)) return call_of<SendCredits>(number(1), Account::parse(words[2]));
  if (words[0] == "spawn" && words.size() >= 3) {
    return call_of<Spawn>(life::parse_protocol_rule(words[1]), parse_rows(std::span(words).subspan(2)));
  }
  return std::nullopt;
}

tl::unexpected<Refusal> bad_line(std::string_view which) {
  return refuse(Code::malformed, fmt::format("its {} line is missing or does not fit the grammar", which));
}

}  // namespace

std::optional<GameId> parse_game(std::string_view text) {
  if (text == "infinite") return GameId::infinite;
  const auto index = parse_number(text);
  return index ? std::optional(creator_game(*index)) : std::nullopt;
}

std::string to_text(const Call& call) { return std::visit(CallText{}, call); }

std::string to_text(const Transaction& transaction) {
  constexpr std::size_t usual_bytes = 256;
  std::string text;
  text.reserve(usual_bytes);
  append_hex(text.append(transaction_heading).append("\nledger "), transaction.ledger.bytes);
  append_hex(text.append("\nsender "), transaction.sender.bytes);
  text.append("\nnonce ").append(std::to_string(transaction.nonce)).push_back('\n');
  if (transaction.expires_ms)
    text.append("expires ").append(std::to_string(*transaction.expires_ms)).push_back('\n');
  for (const Call& call : transaction.calls) text.append(to_text(call)).push_back('\n');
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

Hash id_of(const Transaction& transaction) { return sha256({to_text(transaction)}); }

Verified::Verified(SignedTransaction transaction, std::string text)
    : transaction_(std::move(transaction)), text_(std::move(text)), id_(sha256({text_})) {}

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
    return refuse(Code::wrong_ledger,
                  fmt::format("it is signed for another ledger; this is {}", ledger_id.hex()));
  }
  if (body.nonce == 0 && !has_prime_order(body.sender)) {
    return refuse(Code::bad_signature, "the sender is not an Ed25519 key of prime order; make a new key");
  }
  if (!signature_is_valid(body.sender, text, transaction.signature)) {
    return refuse(Code::bad_signature,
                  fmt::format("the signature is not the sender's; sign the text whose SHA-256 is {}",
                              sha256({text}).hex()));
  }
  return Verified(std::move(transaction), std::move(text));
}

}  // namespace contract
