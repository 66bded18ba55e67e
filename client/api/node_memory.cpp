#include "client/api/node_memory.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "client/api/node_url.hpp"
#include "client/api/vocabulary.hpp"
#include "ledger/base/pasted.hpp"
#include "ledger/base/text.hpp"
#include "ledger/log/tile_tree.hpp"

namespace client {
namespace {

namespace fs = std::filesystem;

constexpr const char* file_name = "seen.json";
constexpr const char* policy_file_name = "policy";

Remembered parse(const std::string& text) {
  const Json json = ledger::parse_json(text).value();
  Remembered remembered{
      ledger::Lineage(ledger::Genesis::parse(json.at("genesis").get<std::string>()).value())};
  if (json.contains("succession"))
    remembered.lineage.add(ledger::Succession::parse(json.at("succession").get<std::string>()).value());
  remembered.checkpoint =
      ledger::open_checkpoint(json.at("checkpoint").get<std::string>(), remembered.lineage.key()).value();
  for (const auto& [path, bytes] : json.at("tiles").items()) {
    remembered.tiles[path] = ledger::from_base64(bytes.get<std::string>()).value();
  }
  if (json.contains("conflicting"))
    remembered.conflicting =
        ledger::open_checkpoint(json.at("conflicting").get<std::string>(), remembered.lineage.key()).value();

  // A damaged tile would make an honest node look forked.
  RememberedLog log(remembered, nullptr);
  ledger::TileTree tree(log, remembered.checkpoint);
  for (const auto& [path, bytes] : remembered.tiles) (void)tree.bytes_of(ledger::Tile::parse(path).value());
  return remembered;
}

std::optional<Remembered> load_pin(const fs::path& file, const std::string& url) {
  const std::optional<std::string> text = ledger::read_file_if_present(file, limits::mib);
  if (!text) return std::nullopt;
  try {
    return parse(*text);
  } catch (const std::exception&) {
    throw Corruption(
        fmt::format("{} is damaged; start afresh with: lifeledger forget --node {}", file.string(), url));
  }
}

bool is_pin_of(const fs::path& file, const std::string& url) try {
  const Json pin = ledger::parse_json(ledger::read_file(file, limits::mib)).value();
  return NodeUrl::parse(pin.at("url").get<std::string>()).url() == url;
} catch (const std::exception&) {
  return false;  // Nothing, or another node's trouble.
}

/// Without the cost of checking its tiles. None if it is absent or damaged.
std::optional<std::pair<ledger::VerifierKey, ledger::Checkpoint>> peek_pin(const fs::path& folder) try {
  const Json pin = ledger::parse_json(ledger::read_file(folder / file_name, limits::mib)).value();
  const ledger::VerifierKey key =
      pin.contains("succession") ? ledger::Succession::parse(pin["succession"].get<std::string>()).value().key
                                 : ledger::Genesis::parse(pin.at("genesis").get<std::string>()).value().key;
  return {{key, ledger::open_checkpoint(pin.at("checkpoint").get<std::string>(), key).value()}};
} catch (const std::exception&) {
  return std::nullopt;
}

fs::path policy_path(const ledger::VerifierKey& key) {
  return data_home() / "policies" / (contract::sha256({key.text()}).hex().substr(0, 32) + ".policy");
}

/// A policy used to be kept beside each address's pin. Of several for one ledger, the newest holds.
void migrate_policies(const fs::path& nodes) {
  for (const fs::path& folder : fs::directory_iterator(nodes)) {
    std::error_code absent;
    const fs::file_time_type written = fs::last_write_time(folder / policy_file_name, absent);
    const auto pin = absent ? std::nullopt : peek_pin(folder);
    if (!pin) continue;
    const fs::path moved = policy_path(pin->first);
    ledger::make_folders(moved.parent_path(), 0700);
    const bool is_newest = written > fs::last_write_time(moved, absent);
    // Another command may be moving it too.
    fs::rename(folder / policy_file_name, is_newest ? moved : folder / "replaced.policy", absent);
  }
}

}  // namespace

std::optional<std::string> RememberedLog::read(const ledger::Tile& tile) {
  if (const auto kept = remembered_.tiles.find(tile.path()); kept != remembered_.tiles.end())
    return kept->second;
  return node_ != nullptr ? node_->read(tile) : std::nullopt;
}

fs::path data_home() {
  if (const char* xdg = std::getenv("XDG_DATA_HOME"); xdg != nullptr && *xdg == '/')
    return fs::path(xdg) / "lifeledger";
  if (const fs::path home = ledger::home_folder(); !home.empty()) return home / ".local/share/lifeledger";
  throw BadInput("set HOME or XDG_DATA_HOME, so that there is a place for wallets and known nodes");
}

NodeMemory::NodeMemory(std::string url)
    : url_(std::move(url)), folder_(data_home() / "nodes" / contract::sha256({url_}).hex().substr(0, 32)) {
  ledger::make_folders(folder_, 0700);
  lock_ = ledger::lock(folder_);
  ledger::sweep_drafts(folder_);
  migrate_policies(folder_.parent_path());
}

std::vector<fs::path> NodeMemory::pins_spelt_otherwise() const {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_.parent_path())) {
    const fs::path& folder = entry.path();
    if (folder != folder_ && is_pin_of(folder / file_name, url_)) files.push_back(folder / file_name);
  }
  return files;
}

std::optional<Remembered> NodeMemory::load() const {
  std::optional<Remembered> remembered = load_pin(folder_ / file_name, url_);
  for (const fs::path& file : pins_spelt_otherwise()) {
    std::optional<Remembered> other = load_pin(file, url_);
    if (remembered && other && other->lineage.id() != remembered->lineage.id()) {
      throw Refused(fmt::format(
          "{0} has shown two ledgers, under two spellings of its address: one with the key {1}, and one with "
          "{2}. If you know which is right, run 'lifeledger forget --node {0}', and then give that --key",
          url_, remembered->lineage.key().text(), other->lineage.key().text()));
    }
    if (other && (!remembered || other->checkpoint.size > remembered->checkpoint.size)) {
      remembered = std::move(other);
      save(*remembered);
    }
    fs::rename(file, file.parent_path() / "merged.json");
  }
  return remembered;
}

void NodeMemory::save(const Remembered& remembered) const {
  Json json = {{"url", url_},
               {"genesis", remembered.lineage.genesis().text()},
               {"checkpoint", remembered.checkpoint.note},
               {"tiles", Json::object()}};
  for (const auto& [path, bytes] : remembered.tiles) json["tiles"][path] = ledger::to_base64(bytes);
  if (remembered.lineage.is_successor()) json["succession"] = remembered.lineage.founding_entry();
  if (remembered.conflicting) json["conflicting"] = remembered.conflicting->note;
  ledger::replace_file(folder_ / file_name, ledger::dump(json) + '\n');
}

ledger::Checkpoint NodeMemory::newest_of(const ledger::VerifierKey& key) const {
  ledger::Checkpoint newest = ledger::Checkpoint::none();
  for (const fs::path& folder : fs::directory_iterator(folder_.parent_path())) {
    const auto pin = peek_pin(folder);
    if (pin && pin->first == key && pin->second.size > newest.size) newest = pin->second;
  }
  return newest;
}

std::optional<fs::path> NodeMemory::policy_file(const ledger::VerifierKey& key) const {
  // The second is one that could not be migrated.
  for (const fs::path& file : {policy_path(key), folder_ / policy_file_name}) {
    if (fs::exists(file)) return file;
  }
  return std::nullopt;
}

void NodeMemory::save_policy(const ledger::VerifierKey& key, const ledger::Policy& policy) const {
  const fs::path file = policy_path(key);
  if (ledger::read_file_if_present(file, limits::mib) == policy.text()) return;
  ledger::make_folders(file.parent_path(), 0700);
  ledger::replace_file(file, policy.text());
}

bool NodeMemory::forget(const ledger::Notice& notice) const {
  const auto pin = peek_pin(folder_);
  const bool had_policy = fs::remove(folder_ / policy_file_name);
  bool had_pin = fs::remove(folder_ / file_name);
  for (const fs::path& file : pins_spelt_otherwise()) had_pin = fs::remove(file) || had_pin;
  if (pin && newest_of(pin->first).size == 0) fs::remove(policy_path(pin->first));
  if (pin && fs::exists(policy_path(pin->first))) {
    notice(fmt::format(
        "Your policy stays, since its ledger is pinned at another address too. To drop it, delete {}",
        policy_path(pin->first).string()));
  }
  return had_pin || had_policy;
}

}  // namespace client
