#pragma once

#include <source_location>

namespace contract {

[[noreturn]] void invariant_broken(const char* what, std::source_location where);

/// Aborts unless `holds`, in release builds too. Use it for bugs, never for bad input.
inline void invariant(bool holds, const char* what,
                      std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]]
    invariant_broken(what, where);
}

}  // namespace contract
