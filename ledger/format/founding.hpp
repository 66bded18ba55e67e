#pragma once

#include <sodium.h>

#include "contract/lineage.hpp"
#include "ledger/format/vocabulary.hpp"
#include "ledger/log/checkpoint.hpp"

namespace ledger {

using contract::Genesis;
using contract::Lineage;
using contract::Salt;
using contract::Succession;

/// Its random salt gives each new ledger an id of its own.
[[nodiscard]] inline Genesis new_genesis(VerifierKey key, contract::Parameters parameters) {
  Genesis genesis{.key = std::move(key), .parameters = parameters};
  randombytes_buf(genesis.salt.bytes.data(), Salt::size);
  return genesis;
}

}  // namespace ledger
