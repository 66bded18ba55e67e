#pragma once

#include "client/api/sealed_state.hpp"
#include "client/cli/play/wallet_flags.hpp"

namespace client::cli {

/// One line for each key. Keys that have expired by `now_ms` are marked, and so is the wallet's `own` key.
[[nodiscard]] std::string key_table(const contract::KeyList& keys, const Account& account,
                                    std::uint64_t now_ms, const std::optional<PublicKey>& own = {});

/// A successor may lack a revocation, even one that this computer never saw. So this shows the keys of the
/// wallet's account on standard error, or else says how to see them.
void note_keys_after_succession(const std::shared_ptr<Session>& session, const WalletFlags& wallet);

}  // namespace client::cli
