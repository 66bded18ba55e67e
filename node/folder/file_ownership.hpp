#pragma once

#include <ctime>

#include "node/core/options.hpp"

namespace node {

/// Root may work in a service's folders, as with `sudo lifeledgerd --rebuild`. The destructor gives the files
/// that root wrote in the meantime to the data folder's owner, so that the service can still open them.
class FileOwnership {
 public:
  /// `signer` is null for work that does not use the log key.
  explicit FileOwnership(std::string data_folder, const SignerOptions* signer = nullptr)
      : data_(std::move(data_folder)), signer_(signer) {}
  FileOwnership(const FileOwnership&) = delete;
  FileOwnership& operator=(const FileOwnership&) = delete;
  ~FileOwnership();

 private:
  std::string data_;
  const SignerOptions* signer_;
  std::time_t began_ = std::time(nullptr);
};

}  // namespace node
