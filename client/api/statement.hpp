#pragma once

#include "client/api/sealed_state.hpp"

namespace client {

struct StatementLine {
  ledger::Entry entry;
  contract::Holdings before;
  contract::Holdings after;
};

/// Calls `visit` for each entry that names the account, oldest first, up to the proof's seal. Throws
/// `Distrust` unless each entry is in the log, each balance follows from the previous one, and the last
/// balance equals the proved one. So an omitted move shows in the nonce, and an omitted incoming transfer in
/// the balance.
void read_statement(Session& session, const Account& account, const ledger::StateProof& proof,
                    const std::function<void(const StatementLine&)>& visit);

}  // namespace client
