#pragma once

#include "client/api/http.hpp"
#include "node/core/context.hpp"
#include "node/core/worker.hpp"
#include "node/seal/signature_collector.hpp"

namespace node {

/// Asks one witness for cosignatures, by C2SP's tlog-witness protocol. Each link has its own thread, so a
/// witness that hangs delays no other.
class WitnessLink {
 public:
  /// Requires that cosigner of the collector's policy to have a URL.
  WitnessLink(Context& node, SignatureCollector& collector, std::size_t cosigner);

 private:
  Worker::Next step(client::Http& http);
  [[nodiscard]] bool needs_cosignature(const Seal& seal) const;
  /// Returns the checkpoint with the witness's cosignature, or throws with the cause.
  ledger::Note request_cosignature(client::Http& http, const Seal& seal);
  [[nodiscard]] std::string request_body(const ledger::TreeHead& head, const ledger::Note& checkpoint);

  std::size_t cosigner_;
  const ledger::Policy::Cosigner& witness_;

  SignatureCollector& collector_;
  Context& node_;

  /// The size that the witness is believed to hold.
  std::uint64_t witness_size_ = 0;
  Clock::time_point last_signed_ = Clock::now();
  Worker worker_;
};

}  // namespace node
