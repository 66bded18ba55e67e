#pragma once

#include <span>

#include "ledger/base/keys.hpp"
#include "node/core/address_policy.hpp"

namespace node {

/// Tokens by which one member proves to another which client it is forwarding for, or that a naming was
/// accepted. Only holders of the log key can make one, so the address that it comes from does not matter.
class ForwardingTokens {
 public:
  explicit ForwardingTokens(const ledger::SigningKey& log_key);

  [[nodiscard]] std::string write(const IpAddress& client) const;
  [[nodiscard]] std::optional<IpAddress> read(std::string_view forwarding_token) const;

  [[nodiscard]] std::string write_for_naming(std::string_view json) const;
  [[nodiscard]] bool is_for_naming(std::string_view json, std::string_view forwarding_token) const;

 private:
  [[nodiscard]] std::string code_of(std::span<const std::uint8_t> message) const;

  contract::Hash secret_;
};

}  // namespace node
