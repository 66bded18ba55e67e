#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <random>

#include "ledger/base/files.hpp"

namespace node {

/// A folder that starts empty, and lasts only as long as this object.
class ScratchFolder {
 public:
  explicit ScratchFolder(std::filesystem::path path) : path_(std::move(path)) {
    std::filesystem::remove_all(path_);
    ledger::make_folders(path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  /// A path in the system's folder for temporary files.
  [[nodiscard]] static std::filesystem::path unused_path() {
    std::random_device random;
    return std::filesystem::temp_directory_path() /
           fmt::format("lifeledger-{:08x}{:08x}", random(), random());
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace node
