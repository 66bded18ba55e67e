#pragma once

#include <filesystem>

#include "client/api/vocabulary.hpp"
#include "ledger/base/files.hpp"
#include "ledger/format/claim_proof.hpp"

namespace client {

/// What this computer keeps about an account's claim on a start and all its shifts. Saving is durable. Other
/// commands for the same claim wait while this object lives.
class ClaimMemory {
 public:
  struct Progress {
    /// The earliest entry that is known to make the claim.
    std::optional<std::uint64_t> entry;
    /// The nonce of the last spawn that was signed, until the player has been told that it was logged.
    std::optional<std::uint64_t> nonce;
    /// The ledger for which that spawn was signed.
    std::optional<Hash> ledger_id;
    /// The entry of the last spawn that the player was told about.
    std::optional<std::uint64_t> spawned;
  };

  /// Without a salt it chooses one, unless there is one already.
  ClaimMemory(const ledger::Lineage& lineage, const Account& account, const life::Rule& rule,
              const life::Board& start, const std::optional<ledger::Salt>& salt);

  [[nodiscard]] const ledger::Salt& salt() const { return salt_; }
  /// A ledger shares it with its successors, but not with a local fork.
  [[nodiscard]] const Progress& progress() const { return progress_; }
  void save(const Progress& progress);
  /// Returns the file. It never replaces the proof of another entry, or one from another ledger.
  [[nodiscard]] std::filesystem::path save(const ledger::ClaimProof& proof) const;

 private:
  /// The path of each file, up to its suffix.
  std::string stem_;
  std::string progress_file_;
  Hash ledger_id_;
  ledger::Descriptor lock_;
  ledger::Salt salt_;
  Progress progress_;
};

}  // namespace client
