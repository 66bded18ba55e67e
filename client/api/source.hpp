#pragma once

#include <memory>
#include <optional>

#include "client/api/http.hpp"
#include "ledger/format/naming.hpp"
#include "ledger/store/data_folder.hpp"

namespace client {

/// A copy of a log, as a user names it: a URL, a node's data folder, or a folder of tiles.
class Source {
 public:
  /// Throws `BadInput` if it is none of these.
  explicit Source(const std::string& name);

  [[nodiscard]] ledger::LogSource& log() { return data_ ? data_->log() : *log_; }
  /// Its namings and takedowns, with no signature checked. Throws if they cannot be read.
  [[nodiscard]] std::vector<ledger::Naming> names(const ledger::Notice& notice);

 private:
  std::string name_;
  std::optional<Http> http_;
  std::optional<ledger::DataFolder> data_;
  std::unique_ptr<ledger::LogSource> log_;
};

}  // namespace client
