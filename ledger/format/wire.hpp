#pragma once

// The protocol's JSON. Readers refuse with `malformed`.

#include <span>

#include "ledger/base/json.hpp"
#include "ledger/format/entry.hpp"
#include "ledger/format/problem.hpp"

namespace ledger {

/// The header in which a move comes with the newest checkpoint that its sender has seen, in base64.
inline constexpr const char* checkpoint_header = "lifeledger-checkpoint";

[[nodiscard]] Json to_json(GameId game);
/// Numbers where every row of such a board fits a double, and strings otherwise.
[[nodiscard]] Json to_json(const life::Board& board);
[[nodiscard]] Json to_json(std::span<const Call> calls);
[[nodiscard]] Json to_json(const SignedTransaction& transaction);
[[nodiscard]] Json to_json(const Event& event);
[[nodiscard]] Json to_json(const Receipt& receipt);
[[nodiscard]] Json to_json(const Entry& entry);
/// An RFC 9457 problem.
[[nodiscard]] Json to_json(const Problem& problem);

/// `dump(to_json(receipt))` without the tree in between, which costs more than the evolves that it reports.
[[nodiscard]] std::string json_text(const Receipt& receipt);
[[nodiscard]] std::string json_text(const life::Board& board);

struct Simulation {
  Account sender;
  std::vector<Call> calls;
};

/// What players send: unknown keys are refused.
[[nodiscard]] Result<SignedTransaction> transaction_from_json(const Json& json);
[[nodiscard]] Result<Simulation> simulation_from_json(const Json& json);

/// What nodes answer: unknown keys are passed over.
[[nodiscard]] Result<std::vector<contract::Row>> rows_from_json(const Json& json);
[[nodiscard]] Result<std::vector<Event>> events_from_json(const Json& json);
[[nodiscard]] Result<Receipt> receipt_from_json(const Json& json);
[[nodiscard]] std::optional<Problem> problem_from_json(const Json& json);

}  // namespace ledger
