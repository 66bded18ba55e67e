#include "node/cluster/forwarding_tokens.hpp"

#include <sodium.h>

namespace node {
namespace {

bool is_same_code(std::string_view given, std::string_view right) {
  return given.size() == right.size() && sodium_memcmp(given.data(), right.data(), right.size()) == 0;
}

}  // namespace

ForwardingTokens::ForwardingTokens(const ledger::SigningKey& log_key)
    : secret_(contract::sha256({"lifeledger vouchers\n", log_key.to_pem()})) {}

std::string ForwardingTokens::code_of(std::span<const std::uint8_t> message) const {
  contract::Hash code;
  crypto_auth_hmacsha256(code.bytes.data(), message.data(), message.size(), secret_.bytes.data());
  return code.hex();
}

std::string ForwardingTokens::write(const IpAddress& client) const {
  return client.text() + ' ' + code_of(client.bytes);
}

std::optional<IpAddress> ForwardingTokens::read(std::string_view forwarding_token) const {
  const std::optional<IpAddress> client =
      IpAddress::parse(forwarding_token.substr(0, forwarding_token.find(' ')));
  return client && is_same_code(forwarding_token, write(*client)) ? client : std::nullopt;
}

// A hash is longer than an address, so neither kind of forwarding token can pass for the other.
std::string ForwardingTokens::write_for_naming(std::string_view json) const {
  return code_of(contract::sha256({json}).bytes);
}

bool ForwardingTokens::is_for_naming(std::string_view json, std::string_view forwarding_token) const {
  return is_same_code(forwarding_token, write_for_naming(json));
}

}  // namespace node
