#include "ledger/audit/audit.hpp"

#include <fmt/core.h>

#include "ledger/audit/auditor.hpp"
#include "ledger/store/data_folder.hpp"
#include "ledger/store/schema.hpp"

namespace ledger {
namespace {

AuditResult audit_with_tables(DataFolder& folder, const AuditOptions& options) {
  constexpr int max_rounds = 8;
  constexpr std::uint64_t short_tail = 4096;

  const bool is_outdated = schema::is_outdated(folder.database());
  if (is_outdated) {
    options.notice(
        "This folder has an older schema, so only its log is audited. Its tables will be rebuilt when it is "
        "migrated.");
  }
  Database scratch("", Database::Mode::read_write);
  scratch.execute("PRAGMA journal_mode = OFF; PRAGMA cache_size = -32768; PRAGMA secure_delete = OFF; BEGIN");
  schema::create_tables(scratch);

  // A long read transaction would make a running node's write-ahead log grow, so catch up without one first.
  Auditor auditor(folder.log(), options, is_outdated ? nullptr : &scratch);
  for (int round = 0; round < max_rounds; ++round) {
    AuditResult result = auditor.advance();
    if (!result) return result;
    if (folder.log().size() < result->checkpoint.size + short_tail) break;
  }

  const Snapshot snapshot(folder.database());
  AuditResult result = auditor.advance();
  if (!result) return result;
  if (folder.log().exceeds(result->checkpoint.size)) {
    return found(Verdict::root_mismatch,
                 fmt::format("the log continues past the {} entries that the checkpoint covers",
                             result->checkpoint.size));
  }
  if (is_outdated) return result;

  std::optional<std::string> difference;
  std::optional<std::string> damage;
  parallel_for(1, [&](std::uint64_t) { damage = check_structure(DataFolder(folder.path()).database()); },
               {.meanwhile = [&] { difference = compare_tables(folder.database(), scratch); }});
  if (difference || damage) return found(Verdict::state_mismatch, difference ? *difference : *damage);
  return result;
}

}  // namespace

AuditResult audit(LogSource& source, const AuditOptions& options) {
  return Auditor(source, options).advance();
}

AuditResult audit_data_folder(const std::filesystem::path& folder, const AuditOptions& options) {
  DataFolder data(folder);
  try {
    AuditResult result = options.state ? audit(data.log(), options) : audit_with_tables(data, options);
    if (!result) data.require_unmodified();
    return result;
  } catch (const std::runtime_error&) {
    data.require_unmodified();
    throw;
  }
}

}  // namespace ledger
