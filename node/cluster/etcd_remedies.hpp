#pragma once

// Advice for the operator on each kind of etcd failure. It is empty if etcd may simply be down.

#include "client/api/http.hpp"

namespace node {

[[nodiscard]] std::string_view remedy_for(const client::Http::Reply& refusal);
[[nodiscard]] std::string_view remedy_for(const client::NoReply& failure);

}  // namespace node
