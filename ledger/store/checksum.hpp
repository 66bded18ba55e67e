#pragma once

#include <string>

#include "ledger/store/sqlite.hpp"

namespace ledger {

/// A checksum of a row's kind, key and values, which detects a row that was changed or moved. It has no
/// secret, so it guards only against accidents. The algorithm and its inputs are part of the stored format.
class Checksum {
 public:
  template <typename... Fields>
  [[nodiscard]] static std::uint64_t of(const Fields&... fields) {
    Checksum sum;
    sum.bytes_.reserve(128);
    (sum.add(fields), ...);
    return sum.value();
  }

 private:
  void add(std::uint64_t number);
  void add(GameId game) { add(static_cast<std::uint64_t>(game)); }
  void add(std::string_view bytes);
  [[nodiscard]] std::uint64_t value() const;

  std::string bytes_;
};

}  // namespace ledger
