#pragma once

#include "ledger/store/writer.hpp"

namespace node {

/// The cluster did not agree, or could not be asked. The store itself is not damaged.
struct NoAgreement : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// How a sequencer in a cluster gets agreement on entries before it signs them. Only the sequencer's thread
/// calls it. Any call may throw `NoAgreement`, and the caller must then roll back the writer.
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
