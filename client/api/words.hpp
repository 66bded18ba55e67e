#pragma once

// A wallet's backup: its key's seed as 24 English BIP-39 words, and its account if that is not the key's own.

#include "client/api/wallet.hpp"

namespace client {

/// The words, separated by spaces. The seed is BIP-39's entropy, with no PBKDF2 step.
[[nodiscard]] std::string words_of(const ledger::SigningKey& key);

/// Reads the words as people write them down. If they are all numbered, the numbers give their order. An
/// error quotes only a word that is not in the list.
[[nodiscard]] ledger::OrError<Wallet> wallet_from_words(std::string_view text);

}  // namespace client
