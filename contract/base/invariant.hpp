#pragma once

#include <cstdio>
#include <cstdlib>
#include <source_location>

namespace contract {

/// Aborts unless `holds`, in release builds too. Use it for bugs, never for bad input.
inline void invariant(bool holds, const char* what,
                      std::source_location where = std::source_location::current()) {
  if (holds) [[likely]]
    return;
  std::fprintf(stderr, "%s:%u: broken invariant: %s\n", where.file_name(), where.line(), what);
  std::abort();
}

}  // namespace contract
