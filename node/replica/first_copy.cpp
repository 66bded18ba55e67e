#include "node/replica/replica.hpp"

#include <fmt/core.h>

#include "client/api/remote_log.hpp"
#include "ledger/replay/opening.hpp"
#include "node/core/logging.hpp"
#include "node/folder/founding.hpp"
#include "node/guard/guard.hpp"
#include "node/replica/evidence.hpp"
#include "node/replica/spool.hpp"

namespace node {
namespace {

using Health = Startup::Health;

/// This file pins the first key that the upstream showed, until ledger.db holds it.
fs::path pin_in(const fs::path& folder) { return folder / "upstream.vkey"; }

ledger::VerifierKey pinned_key(const fs::path& folder, ledger::LogSource& upstream) {
  const auto pinned = ledger::read_file_if_present(pin_in(folder), limits::key_file_bytes);
  if (const auto key = ledger::VerifierKey::parse(pinned.value_or(""))) return *key;
  const auto opened = ledger::open_log(upstream, std::nullopt);
  if (!opened) throw IoError(opened.error());
  ledger::replace_file(pin_in(folder), opened->key.text());
  logging::warn("no --key was given, so {} is pinned", opened->key.text());
  return opened->key;
}

/// Retries until the copy succeeds. If it never can, returns the reason.
std::optional<std::string> copy_upstream(const ReplicaOptions& options, client::Http& http, DiskReserve& disk,
                                         Startup& startup) {
  client::RemoteLog upstream(http);
  Spool spool(upstream, options.data);
  const auto progress = [&](std::uint64_t done, std::uint64_t total) {
    disk.require_space();
    startup.report(Health::alive, fmt::format("this replica has replayed {} of {} entries", done, total));
  };
  startup.report(Health::alive, "this replica is starting");
  while (true) {
    try {
      Follower follower(options.data, options.key ? *options.key : pinned_key(options.data, upstream));
      const Followed followed = spool.feed(follower, progress);
      return followed ? std::nullopt : std::optional(record_misbehaviour(options.data, followed.error()));
    } catch (const CannotFollow&) {
      throw;
    } catch (const ledger::NewerFormat& error) {
      return fmt::format("this replica stopped following: {}", error.what());
    } catch (const DiskError& error) {
      startup.wait(Health::troubled, fmt::format("this replica cannot store the ledger: {}", error.what()));
    } catch (const std::runtime_error& error) {
      startup.wait(Health::alive, fmt::format("waiting for the upstream's ledger: {}", error.what()));
    }
  }
}

void fill(const ReplicaOptions& options, client::Http& http, DiskReserve& disk, Startup& startup) {
  std::optional<std::string> stopped = recorded_misbehaviour(options.data);
  if (!stopped) stopped = copy_upstream(options, http, disk, startup);
  while (stopped) startup.wait(Health::troubled, *stopped);
  fs::remove(pin_in(options.data));
}

/// A mistyped key should fail the start, rather than make it wait for an upstream for ever.
void require_successor_upstream(const ReplicaOptions& options, client::Http& http,
                                const ledger::VerifierKey& held) {
  client::RemoteLog upstream(http);
  try {
    Follower(options.data, options.key).require_successor(upstream);
  } catch (const IoError& error) {
    throw BadInput(
        "--key is {}, but {} holds the ledger of {}, and the upstream cannot be asked "
        "whether it is a successor of that: {}",
        options.key->text(), options.data, held.text(), error.what());
  }
}

}  // namespace

ledger::Lineage open_or_copy(const ReplicaOptions& options, DiskReserve& disk, Startup& startup) {
  client::Http http(options.upstream, {.stop = startup.stop()});
  set_guard_need(options.data, GuardNeed::current);
  if (!ledger::Writer::exists(options.database())) fill(options, http, disk, startup);
  const auto stored_lineage = [&] { return ledger::Writer(options.database()).lineage(); };
  ledger::Lineage lineage = stored_lineage();
  if (options.key.value_or(lineage.key()) != lineage.key()) {
    require_successor_upstream(options, http, lineage.key());
    archive_evidence(options.data, lineage.key());
    fill(options, http, disk, startup);
    lineage = stored_lineage();
  }
  require_same_ledger(options, lineage);
  return lineage;
}

}  // namespace node
