#pragma once

// Logs made without a node, so that they can say anything.

#include <filesystem>
#include <map>

#include "ledger/format/entry.hpp"
#include "ledger/log/tile.hpp"
#include "tests/support/model.hpp"
#include "tests/support/player.hpp"

namespace support {

/// A log's files by path, such as `checkpoint` and `tile/0/000.p/6`.
struct LogFiles : ledger::LogSource {
  [[nodiscard]] std::string checkpoint() override { return files.at("checkpoint"); }
  [[nodiscard]] std::optional<std::string> read(const ledger::Tile& tile) override;
  [[nodiscard]] std::optional<std::string> seal() override {
    return files.contains("seal") ? std::optional(files.at("seal")) : std::nullopt;
  }
  [[nodiscard]] std::optional<std::string> succession() override {
    return files.contains("succession") ? std::optional(files.at("succession")) : std::nullopt;
  }
  /// Over whatever is there, the checkpoint last.
  void write_to(const std::filesystem::path& folder) const;

  std::map<std::string, std::string> files;
};

/// Signs any entries at all. Requires at least one.
[[nodiscard]] LogFiles publish(const std::vector<std::string>& entries, const std::string& origin,
                               const ledger::SigningKey& key);

/// RFC 6962's root, straight from its definition. Requires at least one leaf.
[[nodiscard]] ledger::Hash naive_root(std::span<const ledger::Hash> leaves);

/// An operator who keeps honest books by the model, until a test edits `entries`. Copy one to fork it.
struct Forge {
  explicit Forge(const contract::Parameters& parameters = {});

  [[nodiscard]] Player player(std::uint64_t seed) const { return {seed, ledger_id}; }
  /// Logs the calls with their true events. A refusal is thrown.
  void play(Player& player, std::vector<ledger::Call> calls);
  /// Logs the transaction, legal or not, with these event lines. The model does not see it.
  void append(const ledger::SignedTransaction& transaction, const std::string& event_lines = {});
  /// Logs a true succession to that name and the key of that seed, which signs from then on.
  void succeed(const std::string& name, std::uint64_t seed);

  [[nodiscard]] ledger::VerifierKey signer() const { return {origin, key.public_key()}; }
  [[nodiscard]] LogFiles publish() const;

  ledger::SigningKey key;
  ledger::Genesis genesis;
  std::string origin = genesis.key.name;
  ledger::Hash ledger_id = genesis.id();
  std::optional<std::uint64_t> last_succession;
  Model model;
  std::vector<std::string> entries;
  std::uint64_t time_ms = 1'700'000'000'000;
};

}  // namespace support
