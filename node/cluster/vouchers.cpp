#include "node/cluster/vouchers.hpp"

#include <sodium.h>

namespace node {
namespace {

bool is_same_code(std::string_view given, std::string_view right) {
  return given.size() == right.size() && sodium_memcmp(given.data(), right.data(), right.size()) == 0;
}

}  // namespace

Vouchers::Vouchers(const ledger::SigningKey& log_key)
    : secret_(contract::sha256({"lifeledger vouchers\n", log_key.to_pem()})) {}

std::string Vouchers::code_of(std::span<const std::uint8_t> message) const {
  contract::Hash code;
  crypto_auth_hmacsha256(code.bytes.data(), message.data(), message.size(), secret_.bytes.data());
  return code.hex();
}

std::string Vouchers::write(const Address& client) const {
  return client.text() + ' ' + code_of(client.bytes);
}

std::optional<Address> Vouchers::read(std::string_view voucher) const {
  const std::optional<Address> client = Address::parse(voucher.substr(0, voucher.find(' ')));
  return client && is_same_code(voucher, write(*client)) ? client : std::nullopt;
}

// A hash is longer than an address, so neither kind of voucher can pass for the other.
std::string Vouchers::write_for_naming(std::string_view json) const {
  return code_of(contract::sha256({json}).bytes);
}

bool Vouchers::is_for_naming(std::string_view json, std::string_view voucher) const {
  return is_same_code(voucher, write_for_naming(json));
}

}  // namespace node
