#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ledger/base/files.hpp"
#include "ledger/format/lineage.hpp"
#include "ledger/log/policy.hpp"
#include "ledger/log/tile.hpp"

namespace client {

/// `$XDG_DATA_HOME/lifeledger`, or the same under `~/.local/share`.
[[nodiscard]] std::filesystem::path data_home();

/// What a node has shown us, and must stay true to.
struct Remembered {
  ledger::Lineage lineage;
  ledger::Checkpoint checkpoint;
  /// The checkpoint's partial tiles, by path. A node that lags has none to check its older checkpoint with.
  std::map<std::string, std::string> tiles;
  /// A shorter checkpoint that is known to be no part of that log, though no hashes show it.
  std::optional<ledger::Checkpoint> conflicting;
};

/// The remembered log: its own tiles first, and then those of the node, if there is one.
class RememberedLog : public ledger::LogSource {
 public:
  RememberedLog(const Remembered& remembered, LogSource* node) : remembered_(remembered), node_(node) {}

  [[nodiscard]] std::string checkpoint() override { return remembered_.checkpoint.note; }
  [[nodiscard]] std::optional<std::string> read(const ledger::Tile& tile) override;

 private:
  const Remembered& remembered_;
  LogSource* node_;
};

/// The folder that remembers one node. Other commands wait while this object lives.
class NodeMemory {
 public:
  /// `url` is as `NodeUrl` spells it.
  explicit NodeMemory(std::string url);

  [[nodiscard]] std::optional<Remembered> load() const;
  void save(const Remembered& remembered) const;
  /// The longest checkpoint of that key that was seen at any address.
  [[nodiscard]] ledger::Checkpoint newest_of(const ledger::VerifierKey& key) const;

  /// The policy that the player gave for the ledger of that key, at whatever address.
  [[nodiscard]] std::optional<std::filesystem::path> policy_file(const ledger::VerifierKey& key) const;
  void save_policy(const ledger::VerifierKey& key, const ledger::Policy& policy) const;
  /// The ledger's policy goes too, unless another address is pinned to that ledger. False if there was
  /// nothing to forget.
  [[nodiscard]] bool forget(const ledger::Notice& notice) const;

  [[nodiscard]] std::filesystem::path folder() const { return folder_; }

 private:
  /// Release 1 kept a folder for each spelling of an address. `load` merges them into this one.
  [[nodiscard]] std::vector<std::filesystem::path> pins_spelt_otherwise() const;

  std::string url_;
  std::filesystem::path folder_;
  ledger::Descriptor lock_;
};

}  // namespace client
