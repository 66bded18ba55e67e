#pragma once

#include "ledger/base/keys.hpp"
#include "node/core/address.hpp"

namespace node {

/// How a member tells the sequencer whom it forwards for. Only holders of the log key can write a voucher, so
/// it does not matter what address it comes from.
class Vouchers {
 public:
  explicit Vouchers(const ledger::SigningKey& log_key);

  [[nodiscard]] std::string write(const Address& client) const;
  [[nodiscard]] std::optional<Address> read(std::string_view voucher) const;

 private:
  contract::Hash secret_;
};

}  // namespace node
