#pragma once

#include <map>

#include "client/api/replies.hpp"
#include "ledger/audit/evidence.hpp"

namespace client {

/// What `/v1/proofs` gives, and what a receipt brings. Parsing verifies nothing.
struct Proofs {
  std::string checkpoint;
  /// By index. Each has its entry's text.
  std::map<std::uint64_t, ledger::Proof> entries;
  /// By size.
  std::map<std::uint64_t, ledger::Prefix> prefixes;
  /// By path.
  std::map<std::string, std::string> tiles;
  /// These two are empty if the node has none.
  std::string seal;
  std::string policy;
  /// State proofs, without their seal.
  std::vector<std::string> records;

  /// Throws `IoError` if a field is malformed.
  [[nodiscard]] static Proofs parse(const Json& json);
};

/// The proofs that came with receipts, or null.
[[nodiscard]] inline Json proofs_in(const Json& reply) {
  return reply.contains("proofs") ? reply["proofs"] : Json();
}

/// Reads `/v1/proofs`. If the first request of a command fails, the error suggests checking the address.
[[nodiscard]] Json fetch_proofs(Http& http, const std::string& query, bool is_first_request);

}  // namespace client
