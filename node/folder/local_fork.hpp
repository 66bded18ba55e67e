#pragma once

#include <stop_token>

#include "ledger/base/files.hpp"
#include "node/core/options.hpp"

namespace node {

/// A private temporary folder for a local fork. It is locked while this object lives, so that the next fork
/// can tell it from one that a killed process left behind, and delete those.
class ForkFolder {
 public:
  ForkFolder();
  ForkFolder(const ForkFolder&) = delete;
  ForkFolder& operator=(const ForkFolder&) = delete;
  ~ForkFolder() { remove(); }

  [[nodiscard]] fs::path data() const { return path_ / "data"; }
  /// It works even while another thread writes there.
  void remove() const;

 private:
  fs::path path_;
  ledger::Descriptor lock_;
};

/// Makes a successor of the source in the folder, and returns the options that serve it with no pace or rate
/// limits. Throws as `succeed` does. If `stop` comes first, it removes the folder and ends the process.
[[nodiscard]] SequencerOptions make_local_fork(const ForkOptions& options, const ForkFolder& folder,
                                               const std::stop_token& stop);

}  // namespace node
