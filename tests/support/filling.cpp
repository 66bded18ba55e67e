#include "tests/support/filling.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "client/api/session.hpp"

namespace support {

std::string batch_text(std::span<const ledger::SignedTransaction> transactions) {
  std::string list;
  for (const auto& transaction : transactions)
    list += (list.empty() ? "" : ",") + ledger::dump(ledger::to_json(transaction));
  return R"({"transactions":[)" + list + "]}";
}

void play_all(const Node& node, Player& player, const std::vector<ledger::Call>& calls,
              std::size_t calls_per_transaction) {
  for (std::span<const ledger::Call> rest = calls; !rest.empty();) {
    std::vector<ledger::SignedTransaction> batch;
    while (!rest.empty() && batch.size() < 50) {
      const auto taken = rest.first(std::min(rest.size(), calls_per_transaction));
      batch.push_back(player.next({taken.begin(), taken.end()}));
      rest = rest.subspan(taken.size());
    }
    client::Http::Reply reply;
    std::ignore = eventually([&] {
      reply = node.post("/v1/transactions/batch", batch_text(batch));
      return reply.status != 503;
    });
    if (reply.body.find(R"("code")") != std::string::npos)
      throw std::runtime_error(reply.body.substr(0, 500));
  }
}

std::string crowd_a_generation(const Node& node, Player& player, std::size_t revivals) {
  play_all(node, player, std::vector<ledger::Call>(revivals, contract::Evolve{}));
  const int dim = node.genesis().parameters.dim;
  const life::Board board = client::board_of(node.json("/v1/games/infinite"), dim);
  std::vector<ledger::Call> calls;
  for (int cell = 0; calls.size() < revivals; ++cell) {
    if (cell == dim * dim) throw std::runtime_error("the board has too few dead cells");
    if (board.alive({cell % dim, cell / dim})) continue;
    calls.emplace_back(contract::GiveLife{calls.size() + 2, static_cast<std::uint64_t>(cell / dim),
                                          static_cast<std::uint64_t>(cell % dim)});
  }
  play_all(node, player, calls);
  return fmt::format("/v1/games/infinite/generations/{}", revivals + 1);
}

}  // namespace support
