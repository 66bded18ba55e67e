#pragma once

// For scripted servers in front of the terminal client, which sends several reads in one `/v1/proofs`.

#include "ledger/base/json.hpp"
#include "tests/support/socket.hpp"

namespace support {

/// The targets of a request's `?read=`.
[[nodiscard]] std::vector<std::string> reads_in(const Message& request);

/// Also shows the script each `?read=` as a request of its own, and puts its reply in place of the node's.
[[nodiscard]] ScriptedServer::Script each_read(ScriptedServer::Script script);

/// Like `relay`, but first passes any proofs in the reply to `edit`.
[[nodiscard]] std::string relay_editing_proofs(const std::string& url, const Message& request,
                                               const std::function<void(ledger::Json& proofs)>& edit);

}  // namespace support
