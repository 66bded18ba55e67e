#pragma once

#include <filesystem>

#include "ledger/log/tile_tree.hpp"

namespace ledger {

/// A folder that holds `checkpoint` and `tile/`: a whole copy of a log, which any web server can host.
class TileFolder : public LogSource {
 public:
  explicit TileFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] bool has_checkpoint() const;
  [[nodiscard]] std::string checkpoint() override;
  [[nodiscard]] std::optional<std::string> read(const Tile& tile) override;

  /// Copies the tiles that `tree` has beyond the `held` entries here, and its checkpoint last, so that the
  /// folder is a whole log at every moment. Requires `tree` to extend what is here.
  void extend(TileTree& tree, const std::string& note, std::uint64_t held, const ProgressReport& progress);

 private:
  std::filesystem::path folder_;
};

}  // namespace ledger
