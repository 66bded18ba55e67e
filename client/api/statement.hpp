#pragma once

#include "client/api/sealed_state.hpp"

namespace client {

struct StatementLine {
  ledger::Entry entry;
  contract::Holdings before;
  contract::Holdings after;
};

/// Gives `visit` each entry that named an account, oldest first, as far as the proof's seal. Each is in the
/// log, and its numbers follow from the last. To leave out a move of its own would miss the proved nonce at
/// the end, and a transfer that it received, the proved balance. Anything else is `Distrust`.
void read_statement(Session& session, const Account& account, const ledger::StateProof& proof,
                    const std::function<void(const StatementLine&)>& visit);

}  // namespace client
