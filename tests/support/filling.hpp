#pragma once

// Large ledgers, made through a real node.

#include "tests/support/node.hpp"
#include "tests/support/player.hpp"

namespace support {

[[nodiscard]] std::string batch_text(std::span<const ledger::SignedTransaction> transactions);

/// Makes the calls, so many to a transaction. Throws unless all land.
void play_all(const Node& node, Player& player, const std::vector<ledger::Call>& calls,
              std::size_t calls_per_transaction = 64);

/// Evolves Infinite from its start that often, and spends every token on the last generation, whose path it
/// gives.
std::string crowd_a_generation(const Node& node, Player& player, std::size_t revivals);

}  // namespace support
