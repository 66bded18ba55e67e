#include "node/folder/local_fork.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "ledger/format/local_fork.hpp"
#include "node/admission/charges.hpp"
#include "node/core/client_identifier.hpp"
#include "node/core/logging.hpp"
#include "node/folder/restore.hpp"
#include "node/http/server.hpp"

namespace node {
namespace {

constexpr std::string_view fork_folder_prefix = "lifeledger-local-fork.";

/// Other users share this folder, so their files and any links are left alone.
void sweep_fork_folders(const fs::path& parent) {
  std::error_code ignored;
  for (const fs::path& path : fs::directory_iterator(parent, ignored)) {
    struct stat status{};
    if (!path.filename().string().starts_with(fork_folder_prefix) || ::lstat(path.c_str(), &status) != 0 ||
        !S_ISDIR(status.st_mode) || status.st_uid != geteuid() || !fs::exists(path / "data", ignored))
      continue;
    try {
      if (const auto lock = ledger::try_lock(path)) fs::remove_all(path, ignored);
    } catch (const DiskError&) {
      continue;  // Its own process has just removed it.
    }
  }
}

/// The copy may take minutes, so a port that is in use is reported before it.
void require_free_port(const ServerOptions& options) {
  const ClientIdentifier clients({}, {});
  Charges charges(options);
  const HttpServer server(options.listen, clients, charges.work_us);
}

}  // namespace

ForkFolder::ForkFolder() {
  const fs::path parent = fs::absolute(fs::temp_directory_path());
  sweep_fork_folders(parent);
  std::string name = parent / fmt::format("{}XXXXXX", fork_folder_prefix);
  if (::mkdtemp(name.data()) == nullptr) {
    throw DiskError("cannot make a folder in {}: {}; name another with TMPDIR", parent.string(),
                    std::generic_category().message(errno));
  }
  path_ = name;
  lock_ = ledger::lock(path_);
  // A sweep skips a folder without this one in it, because it may not be locked yet.
  ledger::make_folders(data());
}

void ForkFolder::remove() const {
  std::error_code failure;
  do {
    fs::remove_all(path_, failure);
  } while (failure == std::errc::directory_not_empty || failure == std::errc::no_such_file_or_directory);
}

SequencerOptions make_local_fork(const ForkOptions& options, const ForkFolder& folder,
                                 const std::stop_token& stop) {
  // The copy may be waiting for the network, so it is not asked to stop.
  const std::stop_callback abandon(stop, [&] {
    folder.remove();
    logging::info("stopping before there was a ledger to serve");
    std::_Exit(0);
  });

  SequencerOptions serving;
  serving.data = folder.data();
  serving.listen = options.listen;
  serving.rate_limit = 0;
  serving.disk_reserve_mib = options.disk_reserve_mib;
  require_free_port(serving);

  const auto key = ledger::SigningKey::generate();
  (void)key.save_new(serving.log_key_path());
  SucceedOptions copying{serving, options.source, options.up_to};
  copying.key = options.key;
  copying.origin = fmt::format("{}{}", ledger::local_fork_prefix, key.public_key().hex().substr(0, 16));
  (void)succeed(copying);
  return serving;
}

}  // namespace node
