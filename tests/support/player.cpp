#include "tests/support/player.hpp"

#include <stdexcept>

#include "tests/support/node.hpp"

namespace support {

using ledger::Call;

ledger::SigningKey key_from(std::uint64_t seed) {
  return ledger::SigningKey(ledger::Seed{contract::sha256({"test key ", std::to_string(seed)}).bytes});
}

Player::Player(std::uint64_t seed, const Node& node) : Player(seed, node.ledger_id()) {}

ledger::Transaction Player::draft(std::vector<Call> calls) const {
  return {.ledger = ledger_id_,
          .sender = account_,
          .signer = key_.public_key() == account_ ? std::nullopt : std::optional(key_.public_key()),
          .nonce = nonce_,
          .calls = std::move(calls)};
}

ledger::SignedTransaction Player::sign(std::vector<Call> calls) const {
  return ledger::sign(draft(std::move(calls)), key_);
}

ledger::SignedTransaction Player::next(std::vector<Call> calls) {
  ledger::SignedTransaction transaction = sign(std::move(calls));
  advance();
  return transaction;
}

ledger::OrProblem<ledger::Receipt> Player::attempt(const Node& node, std::vector<Call> calls) {
  auto receipt = node.submit(sign(std::move(calls)));
  if (receipt) advance();
  return receipt;
}

ledger::Receipt Player::play(const Node& node, std::vector<Call> calls) {
  const auto receipt = attempt(node, std::move(calls));
  if (!receipt) throw std::runtime_error("refused: " + receipt.error().detail);
  return *receipt;
}

}  // namespace support
