#pragma once

#include <ctime>

#include "node/core/options.hpp"

namespace node {

/// Root may work in a service's folders, as with `sudo lifeledgerd --rebuild`. When this object goes, what
/// root has written there meanwhile passes to the data folder's owner, so that the service can still open it.
class Handover {
 public:
  explicit Handover(const Options& options) : options_(options) {}
  Handover(const Handover&) = delete;
  Handover& operator=(const Handover&) = delete;
  ~Handover();

 private:
  const Options& options_;
  std::time_t began_ = std::time(nullptr);
};

}  // namespace node
