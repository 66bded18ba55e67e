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

  /// 0 for none.
  void set_succession(std::uint64_t index);
  /// With its policy.
  void drop_seal();

  /// Checks every tile of `tree` here, copies those that are absent or wrong, and writes its checkpoint last,
  /// so that the folder's log is never the worse. Requires `tree` to extend the `held` entries. Returns how
  /// many of the tiles that those should have had were absent or wrong.
  std::uint64_t complete(TileTree& tree, const std::string& note, std::uint64_t held,
                         const ProgressReport& progress);

 private:
  /// Removes drafts and old partial tiles. The last but one stays, for whoever has just read its checkpoint.
  void remove_stale_files(std::uint64_t size);

  std::filesystem::path folder_;
};

}  // namespace ledger
