#pragma once

// The contract's entries and transactions, with what is needed to create them and to recognise newer ones.

#include <sodium.h>

#include "contract/entry.hpp"
#include "contract/lineage.hpp"
#include "ledger/base/keys.hpp"
#include "ledger/base/text.hpp"
#include "ledger/format/vocabulary.hpp"
#include "ledger/log/checkpoint.hpp"

namespace ledger {

using contract::Entry;
using contract::entry_text;
using contract::EntryParts;
using contract::event_lines;
using contract::Genesis;
using contract::id_of;
using contract::Lineage;
using contract::parse_entry;
using contract::parse_game;
using contract::Receipt;
using contract::Salt;
using contract::SignedTransaction;
using contract::split_entry;
using contract::Succession;
using contract::to_text;
using contract::Transaction;
using contract::Verified;
using contract::VerifiedEntry;
using contract::verify;
using contract::verify_entry;

/// The data comes from a later version of this program, so this version cannot tell whether it is valid.
struct NewerFormat : BadInput {
  using BadInput::BadInput;
};

/// The newest version of the protocol that this program knows.
inline constexpr std::uint64_t protocol_version = 2;

/// Throws `NewerFormat` if the entry starts with `lifeledger/<n>` for n above 1, unless it is a succession or
/// a version 2 transaction.
inline void require_known_version(std::uint64_t index, std::string_view entry) {
  constexpr std::string_view prefix = "lifeledger/";
  if (!entry.starts_with(prefix) || Succession::has_heading(entry) ||
      entry.substr(0, entry.find('\n')) == contract::version_2_heading)
    return;
  entry.remove_prefix(prefix.size());
  const std::string_view version = entry.substr(0, entry.find_first_not_of("0123456789"));
  if (version.empty() || version.starts_with('0') || version == "1") return;
  if (version == "2") throw NewerFormat("entry {} is of an unknown kind, which needs a newer program", index);
  throw NewerFormat("entry {} is in version {:.20} of the protocol, which needs a newer program", index,
                    version);
}

[[nodiscard]] inline SignedTransaction sign(Transaction transaction, const SigningKey& key) {
  const Signature signature = key.sign(to_text(transaction));
  return {std::move(transaction), signature};
}

/// Its random salt gives each new ledger an id of its own.
[[nodiscard]] inline Genesis new_genesis(VerifierKey key, contract::Parameters parameters) {
  Genesis genesis{.key = std::move(key), .parameters = parameters};
  randombytes_buf(genesis.salt.bytes.data(), Salt::size);
  return genesis;
}

}  // namespace ledger
