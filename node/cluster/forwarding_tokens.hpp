#pragma once

#include <sodium.h>

#include <span>

#include "ledger/base/keys.hpp"
#include "node/core/address_policy.hpp"

namespace node {

/// Tokens by which one member proves to another which client it is forwarding for, or that a naming was
/// accepted. Only holders of the log key can make one, so the address that it comes from does not matter.
class ForwardingTokens {
 public:
  explicit ForwardingTokens(const ledger::SigningKey& log_key)
      : secret_(contract::sha256({"lifeledger vouchers\n", log_key.to_pem()})) {}

  [[nodiscard]] std::string write(const IpAddress& client) const {
    return client.text() + ' ' + code_of(client.bytes);
  }

  [[nodiscard]] std::optional<IpAddress> read(std::string_view forwarding_token) const {
    const std::optional<IpAddress> client =
        IpAddress::parse(forwarding_token.substr(0, forwarding_token.find(' ')));
    return client && is_same_code(forwarding_token, write(*client)) ? client : std::nullopt;
  }

  // A hash is longer than an address, so neither kind of forwarding token can pass for the other.
  [[nodiscard]] std::string write_for_naming(std::string_view json) const {
    return code_of(contract::sha256({json}).bytes);
  }

  [[nodiscard]] bool is_for_naming(std::string_view json, std::string_view forwarding_token) const {
    return is_same_code(forwarding_token, write_for_naming(json));
  }

 private:
  static bool is_same_code(std::string_view given, std::string_view right) {
    return given.size() == right.size() && sodium_memcmp(given.data(), right.data(), right.size()) == 0;
  }

  [[nodiscard]] std::string code_of(std::span<const std::uint8_t> message) const {
    contract::Hash code;
    crypto_auth_hmacsha256(code.bytes.data(), message.data(), message.size(), secret_.bytes.data());
    return code.hex();
  }

  contract::Hash secret_;
};

}  // namespace node
