#include "client/api/statement.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "client/api/balance_tracker.hpp"

namespace client {

void read_statement(Session& session, const Account& account, const ledger::StateProof& proof,
                    const std::function<void(const StatementLine&)>& visit) {
  const auto false_statement = [&](std::string_view why) {
    return Distrust(
        fmt::format("{0} gives a false statement: {1}. Do not trust this node; check it with: "
                    "lifeledger audit {0}",
                    session.http().url(), why));
  };
  StatementLine line;
  const auto take = [&](const Json& item) {
    const std::uint64_t index = number_of(item, "index");
    if (index >= proof.seal.head.size) return false;
    if (index <= line.entry.receipt.index) throw false_statement("its entries are out of order");
    const std::string text = text_of(item, "text");
    session.log().require_logged(index, text, "a line of the statement");
    line = {session.read_entry(index, text), line.after, holdings_of(field_of(item, "balance"))};

    BalanceTracker tracker(account, line.before, session.parameters());
    if (!tracker.add(line.entry.transaction.body) || !tracker.allows(line.after))
      throw false_statement(
          fmt::format("the balance after entry {} does not follow from the one before", index));
    visit(line);
    return true;
  };
  // One URL can lead to several cluster members, and a follower gets a seal slightly later than the leader.
  constexpr int tries = 5;
  const std::string path = "/v1/accounts/" + account.hex() + "/statement";
  for (int attempt = 1; attempt <= tries; ++attempt) {
    session.visit_list(path, "entries", limits::max_number, take, line.entry.receipt.index + 1);
    if (line.after == proof.holdings()) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(200 * attempt));
  }
  throw false_statement("its final balances differ from the proved record");
}

}  // namespace client
