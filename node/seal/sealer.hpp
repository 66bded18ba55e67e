#pragma once

#include "node/core/context.hpp"
#include "node/seal/signature_collector.hpp"

namespace node {

/// Updates the node's seal from its log in the background, so that commits do not wait for it. The node that
/// orders writes proposes seals, and any other publishes its upstream's. The state is committed only when a
/// seal is published. Until then a proposal's changes stay in an open transaction, so proofs under the old
/// seal still work. A replica has no `key`, nor has a read-only node.
[[nodiscard]] std::unique_ptr<BackgroundWork> start_sealer(Context& context, SignatureCollector& collector,
                                                           const std::optional<ledger::SigningKey>& key);

}  // namespace node
