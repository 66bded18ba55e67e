#pragma once

#include "ledger/base/keys.hpp"
#include "ledger/base/text.hpp"
#include "ledger/format/vocabulary.hpp"

namespace ledger {

using contract::id_of;
using contract::parse_game;
using contract::SignedTransaction;
using contract::to_text;
using contract::Transaction;
using contract::Verified;
using contract::verify;

[[nodiscard]] inline SignedTransaction sign(Transaction transaction, const SigningKey& key) {
  const Signature signature = key.sign(to_text(transaction));
  return {std::move(transaction), signature};
}

}  // namespace ledger
