#include "node/cluster/vouchers.hpp"

#include <sodium.h>

namespace node {

Vouchers::Vouchers(const ledger::SigningKey& log_key)
    : secret_(contract::sha256({"lifeledger vouchers\n", log_key.to_pem()})) {}

std::string Vouchers::write(const Address& client) const {
  contract::Hash code;
  crypto_auth_hmacsha256(code.bytes.data(), client.bytes.data(), client.bytes.size(), secret_.bytes.data());
  return client.text() + ' ' + code.hex();
}

std::optional<Address> Vouchers::read(std::string_view voucher) const {
  const std::optional<Address> client = Address::parse(voucher.substr(0, voucher.find(' ')));
  if (!client) return std::nullopt;
  const std::string right = write(*client);
  const bool is_ours =
      voucher.size() == right.size() && sodium_memcmp(voucher.data(), right.data(), right.size()) == 0;
  return is_ours ? client : std::nullopt;
}

}  // namespace node
