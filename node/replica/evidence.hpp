#pragma once

// Records in the data folder why a replica stopped. The replica stays stopped for as long as the record
// exists.

#include <fmt/core.h>

#include "ledger/base/files.hpp"
#include "node/core/logging.hpp"
#include "node/folder/follower.hpp"

namespace node {

inline fs::path evidence_in(const fs::path& data_folder) { return data_folder / "evidence"; }

inline constexpr const char* reason_file = "reason.txt";

/// Logs the misbehaviour and saves its evidence. Returns what to tell clients, even if the disk fails.
[[nodiscard]] inline std::string record_misbehaviour(const fs::path& data_folder,
                                                     const Misbehaviour& misbehaviour) {
  std::string reason = "this replica stopped following, on " + misbehaviour.text();
  const fs::path folder = evidence_in(data_folder);
  try {
    ledger::make_folders(folder);
    for (const auto& [name, bytes] : misbehaviour.evidence_files) ledger::replace_file(folder / name, bytes);
    ledger::replace_file(folder / reason_file, reason + "\n");
    logging::error("{}; the evidence is in {}", reason, folder.string());
  } catch (const IoError& error) {
    logging::error("{}; the evidence could not be saved ({}), so here it is", reason, error.what());
    for (const auto& [name, bytes] : misbehaviour.evidence_files)
      logging::error("{}, in base64: {}", name, ledger::to_base64(bytes));
  }
  return reason;
}

/// Lets a stopped replica follow a successor. The evidence moves to a folder that is named after the old
/// key's id.
inline void archive_evidence(const fs::path& data_folder, const ledger::VerifierKey& key) {
  const fs::path folder = evidence_in(data_folder);
  const fs::path aside = fmt::format("{}-{}", folder.string(), key.id().hex());
  if (!fs::exists(folder) || fs::exists(aside)) return;
  fs::rename(folder, aside);
  logging::info("the evidence against {} is now in {}", key.name, aside.string());
}

/// What `record_misbehaviour` returned in an earlier run, if it was called.
[[nodiscard]] inline std::optional<std::string> recorded_misbehaviour(const fs::path& data_folder) {
  const fs::path folder = evidence_in(data_folder);
  std::optional<std::string> reason = ledger::read_file_if_present(folder / reason_file, limits::note_bytes);
  if (!reason) return std::nullopt;
  if (reason->ends_with('\n')) reason->pop_back();
  logging::error("{}; to follow again, move {} away", *reason, folder.string());
  return reason;
}

}  // namespace node
