#pragma once

// What an operator should do about each way in which etcd fails to answer. Empty where it may just be down.

#include "client/api/http.hpp"

namespace node {

[[nodiscard]] std::string_view remedy_for(const client::Http::Reply& refusal);
[[nodiscard]] std::string_view remedy_for(const client::NoReply& silence);

}  // namespace node
