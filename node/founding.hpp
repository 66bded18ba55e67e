#pragma once

// Opens the ledger that the flags describe, or founds it.

#include "ledger/files.hpp"
#include "ledger/genesis.hpp"
#include "node/options.hpp"

namespace node {

/// Makes the data folder if need be, and keeps other nodes out of it.
[[nodiscard]] ledger::Descriptor claim_data_folder(const Options& options);

/// Throws `client::cli::Refused` if the folder holds a ledger that fails a whole audit.
void audit_before_serving(const Options& options);

struct OwnLedger {
  ledger::Genesis genesis;
  ledger::SigningKey key;
};

/// Throws `BadInput` if a flag or the log key disagrees with an existing ledger.
[[nodiscard]] OwnLedger open_or_found(const Options& options);

}  // namespace node
