#pragma once

// Logs made without a node, so that they can say anything.

#include <filesystem>
#include <map>

#include "ledger/format/genesis.hpp"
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

  [[nodiscard]] Player player(std::uint64_t seed) const { return {seed, genesis.id()}; }
  /// Logs the calls with their true events. A refusal is thrown.
  void play(Player& player, std::vector<ledger::Call> calls);
  /// Logs the transaction, legal or not, with these event lines. The model does not see it.
  void append(const ledger::SignedTransaction& transaction, const std::string& event_lines = {});

  [[nodiscard]] LogFiles publish() const { return support::publish(entries, genesis.key.name, key); }

  ledger::SigningKey key;
  ledger::Genesis genesis;
  Model model;
  std::vector<std::string> entries;
  std::uint64_t time_ms = 1'700'000'000'000;
};

}  // namespace support
