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
  [[nodiscard]] std::optional<std::string> seal() override;
  [[nodiscard]] std::optional<std::string> policy() override;
  [[nodiscard]] std::optional<std::string> succession() override;

  /// An index of 0 removes the hint.
  void set_succession(std::uint64_t index);
  /// Removes the seal and its policy.
  void drop_seal();

  /// Copies each tile of `tree` that is missing or wrong in the folder. It writes the checkpoint last, so
  /// that an interrupted copy leaves a valid log. Requires `tree` to extend the `held` entries that the
  /// folder has. Returns how many tiles of those entries were repaired.
  std::uint64_t complete(TileTree& tree, const std::string& note, std::uint64_t held,
                         const ProgressReport& progress);

 private:
  /// Removes temporary files and old partial tiles. The previous partial tile stays, for a reader who has
  /// just fetched the previous checkpoint.
  void remove_stale_files(std::uint64_t size);

  std::filesystem::path folder_;
};

}  // namespace ledger
