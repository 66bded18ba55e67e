#include "node/folder/copy_log.hpp"

#include <fmt/core.h>

#include "ledger/replay/opening.hpp"
#include "node/core/logging.hpp"
#include "node/folder/follower.hpp"
#include "node/folder/founding.hpp"

namespace node {

ledger::ProgressReport logged_progress(StatusReport report) {
  return
      [report = std::move(report), logged = Clock::now()](std::uint64_t done, std::uint64_t total) mutable {
        const std::string status = fmt::format("replayed {} of {} entries", done, total);
        if (report) report(status);
        if (done < total && Clock::now() - logged < 2s) return;
        logged = Clock::now();
        logging::info(status);
      };
}

ledger::Checkpoint copy_log(const fs::path& folder, ledger::LogSource& source, const LedgerOptions& options,
                            const StatusReport& report) {
  // If the log cannot be opened or parsed, the replay below reports why.
  if (const auto opened = ledger::open_log(source, options.key)) {
    require_same_name(options, opened->key);
    if (const Result<ledger::Genesis> genesis = ledger::Genesis::parse(opened->genesis))
      require_same_rules(options, genesis->parameters);
  }

  Follower follower(folder, options.key);
  const Followed followed = follower.step(source, logged_progress(report));
  if (!followed) throw Refused(fmt::format("{} is unchanged: {}", options.data, followed.error().text()));
  return follower.checkpoint();
}

}  // namespace node
