#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/support/node.hpp"
#include "tests/support/player.hpp"
#include "tests/support/socket.hpp"

namespace support {

/// Asks from a loopback address, in a batch, to evolve Infinite under a pace of an hour that has just begun.
/// Gives the number of the turn that the player is told to expect.
[[nodiscard]] inline int turn_given(const Node& node, const Player& player, const std::string& from,
                                    const std::string& headers = {}) {
  const std::string body = fmt::format(R"({{"transactions":[{}]}})",
                                       ledger::dump(ledger::to_json(player.sign({contract::Evolve{}}))));
  Socket socket(node.port(), from);
  socket.send(fmt::format("POST /v1/transactions/batch HTTP/1.1\r\n{}Content-Length: {}\r\n\r\n{}", headers,
                          body.size(), body));
  const ledger::Json reply = ledger::parse_json(socket.read_message().body).value();
  return reply.at("turn_in_ms").get<int>() / 3'600'001 + 1;
}

}  // namespace support
