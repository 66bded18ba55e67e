// What the fuzz targets share. Each stops the process, by `invariant`, when a promise is broken.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "contract/base/invariant.hpp"

using contract::invariant;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

inline std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}
