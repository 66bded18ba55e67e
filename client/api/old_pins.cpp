#include "client/api/old_pins.hpp"

#include <nlohmann/json.hpp>

#include "client/api/node_url.hpp"
#include "client/api/vocabulary.hpp"

namespace client {
namespace {

namespace fs = std::filesystem;

/// If a ledger has several policies, the newest one applies.
void migrate_policy(const fs::path& folder) {
  const auto pin = fs::exists(folder / "policy") ? peek_pin(folder) : std::nullopt;
  if (!pin) return;
  const fs::path target = policy_path(pin->first);
  ledger::make_folders(target.parent_path(), 0700);
  const bool is_newest =
      !fs::exists(target) || fs::last_write_time(folder / "policy") > fs::last_write_time(target);
  if (is_newest && fs::exists(target)) fs::rename(target, folder / "replaced.policy");
  fs::rename(folder / "policy", is_newest ? target : folder / "replaced.policy");
}

/// The canonical address of a pin that was stored under another spelling.
std::optional<std::string> canonical_address(const std::string& pin) try {
  const std::string stored = ledger::parse_json(pin).value().at("url").get<std::string>();
  const std::string url = NodeUrl::parse(stored).url();
  return url != stored ? std::optional(url) : std::nullopt;
} catch (const std::exception&) {
  return std::nullopt;
}

/// Of two pins of one ledger, the one with the longer checkpoint applies.
void migrate_pin(const fs::path& folder, const std::string& url) {
  const fs::path file = pin_file(folder);
  const fs::path target = pin_folder(url);
  if (target == folder) return;
  ledger::make_folders(target, 0700);
  const ledger::Descriptor lock = ledger::lock(target);

  fs::path destination = unmerged_pin(target);
  try {
    const Remembered old = load_pin(file, url).value();
    const std::optional<Remembered> current = load_pin(pin_file(target), url);
    if (!current || current->lineage.id() == old.lineage.id())
      destination = !current || old.checkpoint.size > current->checkpoint.size ? pin_file(target)
                                                                               : folder / "merged.json";
  } catch (const Corruption&) {
    destination = unmerged_pin(target);  // The next command for that address reports the damage.
  }
  if (fs::exists(destination))
    ledger::replace_file(folder / "replaced.json", ledger::read_file(destination, limits::mib));
  fs::rename(file, destination);
  ledger::sync_to_disk(target);
}

}  // namespace

void migrate_old_pins(const std::string& url) {
  const fs::path nodes = data_home() / "nodes";
  const fs::path done = data_home() / "pins-migrated";
  if (fs::exists(done)) return;
  ledger::make_folders(nodes, 0700);
  const ledger::Descriptor lock = ledger::lock(nodes);
  bool is_complete = true;
  for (const fs::path& folder : std::vector<fs::path>(fs::directory_iterator(nodes), {})) {
    std::optional<std::string> address;
    try {
      if (fs::exists(pin_file(folder)))
        address = canonical_address(ledger::read_file(pin_file(folder), limits::mib));
      migrate_policy(folder);
      if (address) migrate_pin(folder, *address);
    } catch (const std::runtime_error&) {
      // Going on would ignore this address's pin or policy. Other addresses are not held up, and the next
      // command retries.
      if (address == url || folder == pin_folder(url)) throw;
      is_complete = false;
    }
  }
  std::error_code ignored;
  if (is_complete) fs::create_directory(done, ignored);
}

fs::path unmerged_pin(const fs::path& folder) { return folder / "unmerged.json"; }

void require_no_unmerged_pin(const fs::path& folder, const std::string& url) {
  const std::optional<Remembered> other = load_pin(unmerged_pin(folder), url);
  if (!other) return;
  const std::optional<Remembered> pin = load_pin(pin_file(folder), url);
  throw Refused(
      "{0} has shown two ledgers, under two spellings of its address: one with the key {1}, and "
      "one with {2}. "
      "If you know which is right, run 'lifeledger forget --node {0}', and then give that --key",
      url, other->lineage.key().text(), pin ? pin->lineage.key().text() : "another key");
}

}  // namespace client
