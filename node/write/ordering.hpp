#pragma once

#include "ledger/store/writer.hpp"

namespace node {

/// The others did not agree, or could not be asked. The store itself is sound.
struct NoAgreement : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What a sequencer that shares its log key must ask before it signs. Called by the sequencer's thread
/// alone. All calls throw `NoAgreement`, after which whatever is uncommitted must be rolled back.
class Ordering {
 public:
  virtual ~Ordering() = default;

  /// Appends some entries that are agreed and that the writer lacks. Returns whether there are more.
  [[nodiscard]] virtual bool fetch(ledger::Writer& writer) = 0;
  /// Returns once the writer's whole log, uncommitted entries included, is the agreed one.
  virtual void propose(ledger::Writer& writer) = 0;
  /// Tries a write that changes nothing, since reads may work where writes do not.
  virtual void require_writable() = 0;
};

}  // namespace node
