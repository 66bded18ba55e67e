#pragma once

// Advice for the operator on each kind of etcd failure. It is empty if etcd may simply be down.

#include <algorithm>

#include "client/api/http.hpp"

namespace node {

[[nodiscard]] inline std::string_view remedy_for(const client::Http::Reply& refusal) {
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

[[nodiscard]] inline std::string_view remedy_for(const client::NoReply& failure) {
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

}  // namespace node
