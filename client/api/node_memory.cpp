#include "client/api/node_memory.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "client/api/address.hpp"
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
  return Address::parse(pin.at("url").get<std::string>()).url() == url;
} catch (const std::exception&) {
  return false;  // Nothing, or another node's trouble.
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
  if (remembered.lineage.is_heir()) json["succession"] = remembered.lineage.founding_entry();
  if (remembered.conflicting) json["conflicting"] = remembered.conflicting->note;
  ledger::replace_file(folder_ / file_name, ledger::dump(json) + '\n');
}

std::optional<ledger::Policy> NodeMemory::load_policy() const {
  const fs::path file = folder_ / policy_file_name;
  return fs::exists(file) ? std::optional(ledger::Policy::load(file)) : std::nullopt;
}

void NodeMemory::save_policy(const ledger::Policy& policy) const {
  const fs::path file = folder_ / policy_file_name;
  if (ledger::read_file_if_present(file, limits::mib) != policy.text())
    ledger::replace_file(file, policy.text());
}

std::optional<fs::path> NodeMemory::set_policy_aside(const ledger::VerifierKey& earlier) const {
  if (!fs::exists(folder_ / policy_file_name)) return std::nullopt;
  fs::path aside = folder_ / fmt::format("predecessor-{}.policy", earlier.id().hex());
  fs::rename(folder_ / policy_file_name, aside);
  return aside;
}

bool NodeMemory::forget() const {
  const bool had_policy = fs::remove(folder_ / policy_file_name);
  bool had_pin = fs::remove(folder_ / file_name);
  for (const fs::path& file : pins_spelt_otherwise()) had_pin = fs::remove(file) || had_pin;
  return had_pin || had_policy;
}

}  // namespace client
