#include "node/cluster/etcd.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "client/api/http.hpp"
#include "ledger/base/json_build.hpp"

namespace node {
namespace {

/// Advice for the operator on each kind of etcd failure. It is empty if etcd may simply be down.
std::string_view remedy_for(const client::Http::Reply& refusal) {
  const auto says = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases,
                               [&](auto phrase) { return refusal.body.find(phrase) != std::string::npos; });
  };
  if (says({"database space exceeded", "etcdserver: no space"})) {
    return "etcd is out of space (NOSPACE); run `etcdctl compact`, `etcdctl defrag` and `etcdctl alarm "
           "disarm`, or raise its --quota-backend-bytes and disarm";
  }
  if (says({"user name is empty", "permission denied", "invalid auth token", "CommonName of client"})) {
    return "etcd demands authentication, but a member cannot log in to etcd; run `etcdctl auth disable`, "
           "and protect etcd with client certificates (--etcd-cert)";
  }
  if (refusal.status == 404) {
    return "etcd's JSON gateway is off, or that is not the client port of an etcd 3.4 or later; start it "
           "with --enable-grpc-gateway, which is off unless a config file says `enable-grpc-gateway: true`";
  }
  if (says({"HTTP request to an HTTPS server"})) return "etcd serves TLS; write https:// in --etcd";
  if (says({"bad certificate", "authentication handshake failed"})) {
    return "etcd's gateway cannot reach its own server; the server's certificate must allow use by a client "
           "too";
  }
  return "";
}

[[nodiscard]] std::string_view remedy_for(const client::NoReply& failure) {
  using enum client::NoReply::Cause;
  if (failure.cause == untrusted_certificate) {
    return "etcd's certificate is not trusted; give its CA with --etcd-ca, and use a name or address that "
           "the certificate holds";
  }
  if (failure.cause == hung_up) {
    return "etcd is unreachable: it closes the connection. If that continues, check that it is up with a "
           "quorum, that "
           "--etcd has the right one of http:// and https://, and that --etcd-cert and --etcd-key give any "
           "client certificate that it demands";
  }
  return "";
}

using ledger::object;
using ledger::to_base64;

// The gateway leaves out whatever is zero, false or empty, and writes 64-bit integers as strings.

const Json& field_in(const Json& json, const char* name) {
  static const Json absent;
  const auto found = json.find(name);
  return found == json.end() ? absent : *found;
}

std::string_view text_in(const Json& json, const char* name) {
  const Json& value = field_in(json, name);
  return value.is_string() ? std::string_view(value.get_ref<const std::string&>()) : "";
}

std::uint64_t number_in(const Json& json, const char* name) {
  const std::string_view digits = text_in(json, name);
  std::uint64_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

std::string bytes_in(const Json& json, const char* name) {
  std::optional<std::string> bytes = ledger::from_base64(text_in(json, name));
  if (!bytes) throw NoAgreement("etcd's answer is not base64");
  return std::move(*bytes);
}

struct Failure {
  std::string_view remedy;
  std::string detail;

  auto operator<=>(const Failure&) const = default;
};

tl::expected<Json, Failure> ask(client::Http& endpoint, const std::string& path,
                                const std::string& body) try {
  const client::Http::Reply reply = endpoint.post(path, body);
  Json json = ledger::parse_json(reply.body).value_or(Json());
  // A streamed answer is wrapped.
  if (json.contains("result")) json = Json(std::move(json["result"]));
  if (reply.status == 200 && json.contains("header")) return json;
  const std::string_view message =
      json.contains("message") ? text_in(json, "message") : ledger::trim(reply.body);
  return tl::make_unexpected(Failure{
      remedy_for(reply),
      fmt::format("{} answered with HTTP status {}: {:.200}", endpoint.url(), reply.status, message)});
} catch (const client::NoReply& failure) {
  return tl::make_unexpected(Failure{remedy_for(failure), failure.what()});
}

}  // namespace

Etcd::Etcd(const EtcdOptions& options, const std::stop_token& stop, std::chrono::milliseconds timeout)
    : prefix_(options.prefix) {
  for (const std::string_view url : ledger::split(options.urls, ',')) {
    endpoints_.emplace_back(std::string(url),
                            client::Http::Options{.timeout = timeout,
                                                  .ca_file = options.ca_file,
                                                  .certificate_file = options.certificate_file,
                                                  .key_file = options.key_file,
                                                  .stop = stop,
                                                  .proxy_use = client::ProxyUse::none});
  }
}

Etcd::Reply Etcd::run(const Txn& txn) {
  const Json reply = call("/v3/kv/txn", to_json(txn));
  Reply answer{.succeeded = field_in(reply, "succeeded") == true,
               .revision = number_in(field_in(reply, "header"), "revision")};
  for (const Json& response : field_in(reply, "responses")) {
    if (!response.contains("response_range")) continue;
    Pairs& pairs = answer.found.emplace_back();
    for (const Json& pair : field_in(field_in(response, "response_range"), "kvs")) {
      pairs.push_back({bytes_in(pair, "key").erase(0, prefix_.size()), bytes_in(pair, "value"),
                       number_in(pair, "lease")});
    }
  }
  if (answer.found.size() != txn.reads.size()) throw NoAgreement("etcd's answer is incomplete");
  return answer;
}

Etcd::Grant Etcd::grant(std::chrono::seconds lifetime) {
  const Json reply = call("/v3/lease/grant", object("TTL", lifetime.count()));
  return {number_in(reply, "ID"), std::max(lifetime, std::chrono::seconds(number_in(reply, "TTL")))};
}

bool Etcd::renew(Lease lease) {
  const Json reply = call("/v3/lease/keepalive", object("ID", std::to_string(lease)));
  return number_in(reply, "TTL") > 0;
}

void Etcd::revoke(Lease lease) { try_once("/v3/lease/revoke", object("ID", std::to_string(lease))); }

void Etcd::compact(std::uint64_t revision) {
  try_once("/v3/kv/compaction", object("revision", std::to_string(revision)));
}

// A lease expires by itself, and the next compaction makes up for this one.
void Etcd::try_once(const std::string& path, const Json& request) {
  if (!ask(endpoints_[current_], path, ledger::dump(request))) current_ = (current_ + 1) % endpoints_.size();
}

void Etcd::watch(const Range& range, const std::function<bool(std::vector<std::string>)>& put) {
  // Each message is a line.
  std::string unread;
  const auto relay = [&](std::string_view piece) {
    unread += piece;
    if (piece.find('\n') == std::string_view::npos) return unread.size() <= limits::reply_bytes;
    ledger::Lines lines(unread);
    while (const std::optional<std::string_view> line = lines.take()) {
      const Json message = ledger::parse_json(*line).value_or(Json());
      std::vector<std::string> values;
      for (const Json& event : field_in(field_in(message, "result"), "events"))
        values.push_back(bytes_in(field_in(event, "kv"), "value"));
      if (!put(std::move(values))) return false;
    }
    unread.erase(0, unread.size() - lines.rest().size());
    return true;
  };
  Json request = to_json(range);
  request["filters"] = Json::array({"NODELETE"});
  client::Http& endpoint = endpoints_[current_];
  current_ = (current_ + 1) % endpoints_.size();
  try {
    endpoint.stream("/v3/watch", relay, ledger::dump(object("create_request", std::move(request))));
  } catch (const std::runtime_error&) {
    return;  // The usual end of a watch.
  }
}

Json Etcd::call(const std::string& path, const Json& request) {
  const std::string body = ledger::dump(request);
  // Report the greatest failure. That prefers one with a remedy, and does not depend on the order of
  // attempts.
  Failure reported;
  for (std::size_t attempt = 0; attempt < std::max<std::size_t>(endpoints_.size(), 3); ++attempt) {
    tl::expected<Json, Failure> reply = ask(endpoints_[current_], path, body);
    if (reply) return std::move(*reply);
    reported = std::max(reported, reply.error());
    current_ = (current_ + 1) % endpoints_.size();
  }
  throw NoAgreement(reported.remedy.empty() ? "etcd is unreachable, or has no quorum: " + reported.detail
                                            : fmt::format("{} ({})", reported.remedy, reported.detail));
}

std::string Etcd::encode_key(const std::string& key) const { return to_base64(prefix_ + key); }

Json Etcd::to_json(const Range& range) const {
  return object("key", encode_key(range.key), "range_end", range.end.empty() ? "" : encode_key(range.end));
}

Json Etcd::to_json(const Txn& txn) const {
  Json conditions = ledger::array_of(txn.conditions, [&](const Condition& condition) {
    const std::string key = encode_key(condition.key);
    return condition.value ? object("key", key, "target", "VALUE", "value", to_base64(*condition.value))
                           : object("key", key, "target", "CREATE", "create_revision", 0);
  });
  Json success = ledger::array_of(txn.puts, [&](const Pair& pair) {
    return object("request_put", object("key", encode_key(pair.key), "value", to_base64(pair.value), "lease",
                                        std::to_string(pair.lease)));
  });
  for (const Range& range : txn.deletions) success.push_back(object("request_delete_range", to_json(range)));
  Json reads = ledger::array_of(txn.reads, [&](const Range& range) {
    Json read = to_json(range);
    read["limit"] = range.limit;
    return object("request_range", std::move(read));
  });
  for (const Json& read : reads) success.push_back(read);
  return object("compare", std::move(conditions), "success", std::move(success), "failure", std::move(reads));
}

}  // namespace node
