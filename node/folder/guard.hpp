#pragma once

#include <filesystem>

#include "ledger/store/writer.hpp"
#include "node/core/options.hpp"

namespace node {

/// A recent signed checkpoint in a file beside the log key, one for each origin. A database that is behind
/// it is an old copy, and to sign on top of that would fork the log.
class Guard {
 public:
  Guard(const Options& options, ledger::VerifierKey key);

  /// Whether the log key has a guard under any origin.
  [[nodiscard]] static bool any_exists(const Options& options);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Throws `Corruption` if the file is there but is not a checkpoint of this key.
  [[nodiscard]] std::optional<ledger::Checkpoint> read() const;

  /// These throw `Refused`, with the steps to take.
  void require_caught_up(ledger::Writer& writer) const { require_caught_up(writer, read()); }
  /// With what `read` gave earlier. Members may share a guard, and move it on meanwhile.
  void require_caught_up(ledger::Writer& writer,
                         const std::optional<ledger::Checkpoint>& signed_before) const;
  void require_unused() const;

  /// Keeps the note, durably, unless a later one is there. Requires all that it covers to be durable.
  void advance(const std::string& note) const;
  /// The same, at start-up: a guard that cannot be written stops no node.
  void try_advance(const std::string& note) const;

 private:
  std::string data_folder_;
  ledger::VerifierKey key_;
  std::filesystem::path path_;
};

}  // namespace node
