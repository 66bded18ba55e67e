#include "node/folder/founding.hpp"

#include <fmt/core.h>

#include "ledger/audit/audit.hpp"
#include "ledger/store/data_folder.hpp"
#include "ledger/store/writer.hpp"
#include "node/core/damage.hpp"
#include "node/core/logging.hpp"
#include "node/guard/guard.hpp"

namespace node {
namespace {

namespace fs = std::filesystem;

template <typename Value>
void require_same(const char* flag, const std::optional<Value>& given, const Value& actual) {
  if (!given || *given == actual) return;
  throw BadInput(
      fmt::format("{} is {}, but this ledger's is {} and cannot change; leave the flag out, or found a new "
                  "ledger in a new data folder",
                  flag, *given, actual));
}

OwnLedger open(const Options& options) {
  ledger::Writer writer(options.database());
  require_same_ledger(options, writer.lineage());
  OwnLedger own{writer.lineage(), load_log_key(options, writer.lineage())};
  const Guard guard(options, own.lineage.key());
  own.locks = guard.lock();
  guard.require_caught_up(writer, guard.read());
  guard.require_known_newest(writer.size());
  guard.begin(writer.checkpoint().note);
  return own;
}

OwnLedger found(const Options& options) {
  OwnLedger own = make_genesis(options);
  const Guard guard(options, own.lineage.key());
  own.locks = guard.lock();
  guard.require_unused();
  set_guard_need(options.data, GuardNeed::none);
  guard.begin(create_store(options.database(), own).note);
  logging::info("founded ledger " + own.lineage.id().hex());
  return own;
}

void clear_leftovers(const Options& options) {
  const fs::path data = options.data;
  for (const fs::path& folder :
       {data, ledger::seals_in(data), fs::absolute(options.log_key_path()).parent_path(),
        fs::path(options.guard_folder.value_or(data))})
    ledger::sweep_drafts(folder);
  // The first release worked in the second.
  for (const fs::path& workshop : {rebuild_folder(options), data / "rebuilding"}) {
    std::error_code failure;
    fs::remove_all(workshop, failure);
    if (failure)
      logging::warn(
          fmt::format("a failed run left {}; delete it ({})", workshop.string(), failure.message()));
  }
}

}  // namespace

ledger::Descriptor lock_data_folder(const Options& options) {
  if (options.read_only && !fs::exists(options.database()))
    throw BadInput(options.data +
                   " has no ledger.db to serve; fill it from an export or a URL with --restore");
  if (!fs::exists(options.database()) && ledger::TileFolder(options.data).has_checkpoint()) {
    throw BadInput(
        fmt::format("{0} is an export, which is public; fill a data folder from it with `lifeledgerd --data "
                    "NEW --restore {0}`",
                    options.data));
  }
  ledger::make_folders(options.data);
  std::optional<ledger::Descriptor> lock = ledger::try_lock(options.data);
  if (!lock) throw IoError(fmt::format("the data folder {} is in use by another node", options.data));
  if (!options.read_only) clear_leftovers(options);
  return std::move(*lock);
}

void audit_or_refuse(const Options& options) {
  if (!options.read_only && !ledger::Writer::exists(options.database())) return;
  logging::info("auditing the whole ledger");
  const ledger::AuditResult result = ledger::audit_data_folder(options.data, {.notice = logging::warn});
  if (!result) {
    const ledger::Verdict verdict = result.error().verdict;
    const std::string& detail = result.error().detail;
    throw Refused(fmt::format("the audit failed with {}: {}", name_of(verdict),
                              verdict == ledger::Verdict::state_mismatch
                                  ? with_repair_advice(DamagedStore(detail), options.data)
                                  : detail));
  }
  logging::info(fmt::format("the audit passed: {} entries", result->checkpoint.size));
}

fs::path rebuild_folder(const Options& options) {
  return fs::weakly_canonical(options.database()).string() + ".rebuilding";
}

fs::path unused_backup_path(const fs::path& file) {
  fs::path place;
  for (int n = 1; place.empty() || fs::exists(place); ++n) place = fmt::format("{}.old-{}", file.string(), n);
  return place;
}

fs::path successor_work_folder(const Options& options) { return fs::path(options.data) / "succeeding"; }

void require_same_ledger(const Options& options, const ledger::Lineage& lineage) {
  require_same_name(options, lineage.key());
  require_same_rules(options, lineage.parameters());
  require_same("--key", options.key, lineage.key().text());
}

void require_same_name(const Options& options, const ledger::VerifierKey& key) {
  require_same("--origin", options.origin, key.name);
}

void require_same_rules(const Options& options, const contract::Parameters& parameters) {
  require_same<std::uint64_t>("--dim", options.dim, parameters.dim);
  require_same("--spawn-cost", options.spawn_cost, parameters.spawn_cost);
}

ledger::SigningKey load_log_key(const Options& options, const ledger::Lineage& lineage) {
  const fs::path path = options.log_key_path();
  if (!fs::exists(path)) {
    throw BadInput(fmt::format(
        "the log key {} is missing, and without it this ledger cannot be extended; put it back, "
        "or name it with --log-key. If it is lost, --read-only still serves the ledger, and --succeed "
        "carries it on under a new key",
        path.string()));
  }
  const auto key = ledger::SigningKey::load(path);
  if (key.public_key() != lineage.key().public_key) {
    throw BadInput(fmt::format("{} is not the log key of this ledger, which is {}", path.string(),
                               lineage.key().text()));
  }
  return key;
}

OwnLedger make_genesis(const Options& options) {
  if (options.key)
    throw BadInput("--key names a ledger that exists; copy it here with --follow or --restore");
  if (fs::exists(successor_work_folder(options))) {
    throw BadInput(
        fmt::format("a --succeed into {} was cut off; run it again, or delete {} to found a new ledger",
                    options.data, successor_work_folder(options).string()));
  }
  const fs::path path = options.log_key_path();
  if (ledger::SigningKey::generate().save_new(path))
    logging::info(fmt::format("made the log key {}; back it up", path.string()));
  const auto key = ledger::SigningKey::load(path);

  const contract::Parameters defaults;
  const std::string origin = options.origin.value_or("localhost/life-" + key.public_key().hex().substr(0, 8));
  const contract::Parameters parameters{static_cast<int>(options.dim.value_or(defaults.dim)),
                                        options.spawn_cost.value_or(defaults.spawn_cost)};
  return {ledger::Lineage(ledger::Genesis::generate({origin, key.public_key()}, parameters)), key};
}

ledger::Checkpoint create_store(const fs::path& database, const OwnLedger& own) {
  ledger::Writer writer(database, own.lineage.genesis());
  writer.commit(ledger::sign_checkpoint(writer.head(), own.lineage.key().name, own.key));
  ledger::sync_to_disk(database.parent_path());
  return writer.checkpoint();
}

OwnLedger open_or_create(const Options& options) {
  return ledger::Writer::exists(options.database()) ? open(options) : found(options);
}

}  // namespace node
