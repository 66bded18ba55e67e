#pragma once

#include <ctime>

#include "node/core/options.hpp"

namespace node {

/// Root may work in a service's folders, as with `sudo lifeledgerd --rebuild`. When this object goes, what
/// root has written there meanwhile passes to the data folder's owner, so that the service can still open it.
class FileOwnership {
 public:
  explicit FileOwnership(const Options& options) : options_(options) {}
  FileOwnership(const FileOwnership&) = delete;
  FileOwnership& operator=(const FileOwnership&) = delete;
  ~FileOwnership();

 private:
  const Options& options_;
  std::time_t began_ = std::time(nullptr);
};

}  // namespace node
