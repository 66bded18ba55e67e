#include "tests/support/proof_scripts.hpp"

#include <nlohmann/json.hpp>

#include "ledger/base/text.hpp"

namespace support {
namespace {

using ledger::Json;

Message message_in(const std::string& bytes) {
  const std::size_t body = bytes.find("\r\n\r\n") + 4;
  return {bytes.substr(0, body), bytes.substr(body)};
}

bool is_success(const std::string& reply) { return reply.starts_with("HTTP/1.1 200"); }

}  // namespace

std::vector<std::string> reads_in(const Message& request) {
  std::vector<std::string> reads;
  for (const std::string target = request.target();
       const std::string_view pair : ledger::split(target, '&')) {
    if (!pair.starts_with("read=")) continue;
    std::string& read = reads.emplace_back(pair.substr(pair.find('=') + 1));
    for (std::size_t at = read.find('%'); at != std::string::npos; at = read.find('%', at + 1))
      read.replace(at, 3, 1, static_cast<char>(std::stoi(read.substr(at + 1, 2), nullptr, 16)));
  }
  return reads;
}

ScriptedServer::Script each_read(ScriptedServer::Script script) {
  return [script = std::move(script)](const Message& request) {
    // The reads come first, as in a node, so that the checkpoint is at least as new.
    Json replies = Json::object();
    for (const std::string& read : reads_in(request)) {
      const std::string bytes = script({"GET " + read + " HTTP/1.1\r\n\r\n"});
      if (bytes.empty()) return bytes;
      const Message reply = message_in(bytes);
      replies[read] = {{"status", reply.status()}, {"body", Json::parse(reply.body)}};
    }
    std::string reply = script(request);
    if (replies.empty() || !is_success(reply)) return reply;
    Json proofs = Json::parse(message_in(reply).body);
    proofs["replies"] = replies;
    return http_reply(200, proofs.dump());
  };
}

std::string relay_editing_proofs(const std::string& url, const Message& request,
                                 const std::function<void(Json&)>& edit) {
  std::string reply = relay(url, request);
  if (!is_success(reply) || request.target().find("seen=") == std::string::npos) return reply;
  Json json = Json::parse(message_in(reply).body);
  edit(json.contains("proofs") ? json["proofs"] : json);
  return http_reply(200, json.dump());
}

}  // namespace support
