#include "client/api/source.hpp"

#include <fmt/core.h>

#include "client/api/address.hpp"
#include "client/api/remote_log.hpp"
#include "ledger/log/tile_folder.hpp"

namespace client {

Source::Source(const std::string& name) {
  if (is_address(name)) {
    log_ = std::make_unique<PatientLog>(http_.emplace(name));
  } else if (ledger::DataFolder::is_one(name)) {
    data_.emplace(name);
  } else if (ledger::TileFolder(name).has_checkpoint()) {
    log_ = std::make_unique<ledger::TileFolder>(name);
  } else {
    throw ledger::BadInput(fmt::format(
        "{} is not a URL, and is neither a data folder with ledger.db nor an export with checkpoint", name));
  }
}

}  // namespace client
