#include "node/folder/restore.hpp"

#include "client/api/source.hpp"
#include "ledger/store/data_folder.hpp"
#include "node/folder/founding.hpp"
#include "node/folder/rebuild.hpp"

namespace node {

ledger::Checkpoint restore(const Options& options, ledger::LogSource& source) {
  const ledger::Descriptor lock = claim_data_folder(options);
  ledger::Checkpoint held;
  const auto fill = [&](const std::filesystem::path& folder) { held = refill(folder, source, options); };
  if (!migrate(options, {}, fill)) fill(options.data);
  return held;
}

ledger::Checkpoint restore(const Options& options) {
  const std::string& name = options.restore.value();
  if (std::error_code absent;
      ledger::DataFolder::is_one(name) && std::filesystem::equivalent(name, options.data, absent))
    throw BadInput("to make a data folder anew from its own entries, use --rebuild");
  return restore(options, client::Source(name).log());
}

}  // namespace node
