#pragma once

// Converts the protocol's types to and from JSON. Invalid JSON is refused as `malformed`.

#include <span>

#include "ledger/base/json.hpp"
#include "ledger/format/entry.hpp"
#include "ledger/format/problem.hpp"

namespace ledger {

/// The request header in which a client sends the newest checkpoint that it has seen, in base64.
inline constexpr const char* checkpoint_header = "lifeledger-checkpoint";
/// How often `/v1/proofs` takes `?read=`.
inline constexpr std::size_t reads_per_request = 8;

[[nodiscard]] Json to_json(GameId game);
/// Rows are JSON numbers if the board is at most 53 cells wide, and decimal strings otherwise.
[[nodiscard]] Json to_json(const life::Board& board);
[[nodiscard]] Json to_json(std::span<const Call> calls);
[[nodiscard]] Json to_json(const SignedTransaction& transaction);
[[nodiscard]] Json to_json(const contract::KeyList& keys);
[[nodiscard]] Json to_json(const Event& event);
[[nodiscard]] Json to_json(const Receipt& receipt);
[[nodiscard]] Json to_json(const Entry& entry);
/// An RFC 9457 problem.
[[nodiscard]] Json to_json(const Problem& problem);

/// The same text as `dump(to_json(...))`, but faster: building the JSON value costs more than the move.
[[nodiscard]] std::string json_text(const Receipt& receipt);
[[nodiscard]] std::string json_text(const life::Board& board);

struct Simulation {
  Account sender;
  std::vector<Call> calls;
  std::optional<PublicKey> signer;
};

/// These parse requests, and refuse unknown keys.
[[nodiscard]] Result<SignedTransaction> transaction_from_json(const Json& json);
[[nodiscard]] Result<Simulation> simulation_from_json(const Json& json);

/// These parse replies, and ignore unknown keys.
[[nodiscard]] Result<std::vector<contract::Row>> rows_from_json(const Json& json);
[[nodiscard]] Result<std::vector<Event>> events_from_json(const Json& json);
[[nodiscard]] Result<Receipt> receipt_from_json(const Json& json);
[[nodiscard]] std::optional<Problem> problem_from_json(const Json& json);

}  // namespace ledger
