#pragma once

#include "ledger/format/founding.hpp"
#include "node/core/options.hpp"

namespace node {

struct Succeeded {
  ledger::Succession succession;
  ledger::Checkpoint checkpoint;
  /// How many of the source's entries came after those that the successor took over.
  std::uint64_t left_behind = 0;
};

/// Replays what `--succeed` names into a new data folder, and adds a succession. The source is only read. It
/// is all or nothing: a failure leaves no ledger, and no key or folder that was made for it. Throws `Refused`
/// if the source cannot be trusted or holds an illegal entry, with the `--up-to` that would work.
Succeeded succeed(const SucceedOptions& options);

}  // namespace node
