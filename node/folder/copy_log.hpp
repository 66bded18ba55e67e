#pragma once

#include <fmt/core.h>

#include <functional>

#include "ledger/base/cores.hpp"
#include "ledger/log/tile.hpp"
#include "ledger/replay/opening.hpp"
#include "node/core/logging.hpp"
#include "node/core/options.hpp"
#include "node/folder/follower.hpp"
#include "node/folder/founding.hpp"

namespace node {

/// Called often with a sentence about the progress of a long job. It may throw to end the job.
using StatusReport = std::function<void(const std::string& status)>;

/// Logs a replay's progress every few seconds, and passes every update to `report`.
[[nodiscard]] inline ledger::ProgressReport logged_progress(StatusReport report = {}) {
  return
      [report = std::move(report), logged = Clock::now()](std::uint64_t done, std::uint64_t total) mutable {
        const std::string status = fmt::format("replayed {} of {} entries", done, total);
        if (report) report(status);
        if (done < total && Clock::now() - logged < 2s) return;
        logged = Clock::now();
        logging::info(status);
      };
}

/// Replays a source into a folder's store, all or nothing, with progress in the log. Returns the checkpoint
/// that the store then holds. Throws `Refused` on a fork or an illegal entry, and `BadInput` if a flag
/// disagrees with the source's ledger.
inline ledger::Checkpoint copy_log(const fs::path& folder, ledger::LogSource& source,
                                   const LedgerOptions& options, const StatusReport& report = {}) {
  // If the log cannot be opened or parsed, the replay below reports why.
  if (const auto opened = ledger::open_log(source, options.key)) {
    require_same_name(options, opened->key);
    if (const Result<ledger::Genesis> genesis = ledger::Genesis::parse(opened->genesis))
      require_same_rules(options, genesis->parameters);
  }

  Follower follower(folder, options.key);
  const Followed followed = follower.step(source, logged_progress(report));
  if (!followed) throw Refused("{} is unchanged: {}", options.data, followed.error().text());
  return follower.checkpoint();
}

}  // namespace node
