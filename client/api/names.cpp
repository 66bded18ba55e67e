#include "client/api/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <thread>

#include "ledger/format/naming.hpp"

namespace client {
namespace {

std::string valid_name_or_empty(const Json& name) {
  return name.is_string() && ledger::check_name(name.get<std::string>()) ? name.get<std::string>() : "";
}

Answer<Json> post_naming(Session& session, ledger::Naming naming, const ledger::SigningKey& key) {
  naming.signature = key.sign(naming.text());
  const std::string body = ledger::dump(ledger::to_json(naming));

  // Posting the same naming twice is harmless, so it can be retried.
  const auto deadline = std::chrono::steady_clock::now() + session.options().timeout;
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(500))) {
    const bool is_last_try = std::chrono::steady_clock::now() > deadline;
    try {
      Answer<Json> reply = session.read_reply(session.http().post("/v1/names", body));
      if (reply || !reply.error().is_temporary()) return reply;
      throw IoError(reply.error().detail);
    } catch (const IoError&) {
      if (is_last_try) throw;
    }
  }
}

}  // namespace

Answer<Json> give_name(Session& session, const ledger::SigningKey& key, std::optional<std::uint64_t> game,
                       const std::string& name) {
  ledger::Naming naming{session.log().lineage().id(), key.public_key(), game, session.now_ms(), name};
  Answer<Json> reply = post_naming(session, naming, key);
  if (reply || !reply.error().is(Code::expired) || !reply.error().expected) return reply;
  // The previous naming has a later time, because the node's clock was ahead. Use the time that the node asks
  // for.
  naming.time_ms = *reply.error().expected;
  return post_naming(session, naming, key);
}

std::string name_in(const Json& object, const char* key) {
  return object.contains(key) ? valid_name_or_empty(object[key]) : "";
}

void NameBook::learn(Session& session, std::span<const ledger::Entry> entries) {
  std::vector<std::string> unknown;
  const auto want = [&](const std::string& subject) {
    if (names_.try_emplace(subject).second) unknown.push_back(subject);
  };
  for (const auto& [receipt, transaction] : entries) {
    want(transaction.body.sender.hex());
    for (const Call& call : transaction.body.calls) {
      if (const auto transfer = balance_effect_of(call).transfer) want(transfer->to.hex());
    }
    for (const Event& event : receipt.events) {
      if (event.game != GameId::infinite) want(to_string(event.game));
    }
  }

  for (std::span rest(unknown); !rest.empty();) {
    const std::span asked = rest.first(std::min(rest.size(), limits::names_per_lookup));
    rest = rest.subspan(asked.size());
    const Answer<Json> reply = session.read_reply(
        session.http().get_patiently(fmt::format("/v1/names/lookup?of={}", fmt::join(asked, ","))));
    if (!reply) return;  // The node keeps no names.
    const Json& names = field_of(*reply, "names");
    for (std::size_t i = 0; names.is_array() && i < std::min(names.size(), asked.size()); ++i)
      names_[asked[i]] = valid_name_or_empty(names[i]);
  }
}

std::string NameBook::find(const std::string& subject) const {
  const auto found = names_.find(subject);
  return found != names_.end() ? found->second : "";
}

}  // namespace client
