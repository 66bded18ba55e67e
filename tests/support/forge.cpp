#include "tests/support/forge.hpp"

#include <bit>

#include "ledger/base/files.hpp"

namespace support {
namespace {

using ledger::Hash;
using ledger::Tile;
using namespace std::string_view_literals;

/// Calls `add` with each tile of a level, and the items in it.
template <typename Item, typename Add>
void for_each_tile(int level, const std::vector<Item>& items, Add add) {
  for (std::uint64_t first = 0; first < items.size(); first += Tile::full_width) {
    const std::uint64_t width = std::min(Tile::full_width, items.size() - first);
    add(Tile{level, first / Tile::full_width, width}, std::span(items).subspan(first, width));
  }
}

}  // namespace

std::optional<std::string> LogFiles::read(const Tile& tile) {
  const auto found = files.find(tile.path());
  return found == files.end() ? std::nullopt : std::optional(found->second);
}

void LogFiles::write_to(const std::filesystem::path& folder) const {
  for (const auto& [path, bytes] : files) {
    std::filesystem::create_directories((folder / path).parent_path());
    if (path != "checkpoint") ledger::replace_file(folder / path, bytes);
  }
  if (files.contains("checkpoint")) ledger::replace_file(folder / "checkpoint", files.at("checkpoint"));
}

Hash naive_root(std::span<const Hash> leaves) {
  if (leaves.size() == 1) return leaves.front();
  const std::size_t split = std::bit_floor(leaves.size() - 1);
  return contract::sha256(
      {"\1", naive_root(leaves.first(split)).raw(), naive_root(leaves.subspan(split)).raw()});
}

LogFiles publish(const std::vector<std::string>& entries, const std::string& origin,
                 const ledger::SigningKey& key) {
  LogFiles log;
  std::vector<Hash> hashes;
  for_each_tile(Tile::entries_level, entries, [&](const Tile& tile, std::span<const std::string> bundle) {
    std::string& bytes = log.files[tile.path()];
    for (const std::string& entry : bundle) {
      ledger::append_to_bundle(bytes, entry);
      hashes.push_back(contract::sha256({"\0"sv, entry}));
    }
  });
  log.files["checkpoint"] = ledger::sign_checkpoint({entries.size(), naive_root(hashes)}, origin, key).note;

  for (int level = 0; !hashes.empty(); ++level) {
    std::vector<Hash> above;
    for_each_tile(level, hashes, [&](const Tile& tile, std::span<const Hash> row) {
      std::string& bytes = log.files[tile.path()];
      for (const Hash& hash : row) bytes += hash.raw();
      if (tile == tile.full()) above.push_back(naive_root(row));
    });
    hashes = std::move(above);
  }
  return log;
}

Forge::Forge(const contract::Parameters& parameters)
    : key(key_from(1'000'000)),
      genesis{.key = {"example.org/forged", key.public_key()}, .salt = {}, .parameters = parameters},
      model(parameters),
      entries{genesis.text()} {}

void Forge::play(Player& player, std::vector<ledger::Call> calls) {
  const ledger::SignedTransaction transaction = player.next(std::move(calls));
  model.size = entries.size();
  append(transaction, ledger::event_lines(model.apply(transaction.body, time_ms).value()));
}

void Forge::append(const ledger::SignedTransaction& transaction, const std::string& event_lines) {
  entries.push_back(ledger::to_text(transaction.body) + "signature " + transaction.signature.hex() +
                    "\ntime " + std::to_string(time_ms) + "\n" + event_lines);
}

void Forge::succeed(const std::string& name, std::uint64_t seed) {
  const Hash root = ledger::peek_checkpoint(publish().checkpoint()).value().root;
  origin = name;
  key = key_from(seed);
  last_succession = entries.size();
  entries.push_back("lifeledger/2 succession\nfollows " + ledger_id.hex() + "\nafter " +
                    std::to_string(entries.size()) + " " + root.hex() + "\nkey " + signer().text() + "\n");
  ledger_id = contract::sha256({entries.back()});
}

LogFiles Forge::publish() const {
  LogFiles log = support::publish(entries, origin, key);
  if (last_succession) log.files["succession"] = std::to_string(*last_succession) + "\n";
  return log;
}

}  // namespace support
